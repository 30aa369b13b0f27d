#include "ui/related.h"

static bool is_same_text(const char *one, const char *other)
{
    return one && other && *one && g_str_equal(one, other);
}

static bool share_log_lines(const Place *one, const Place *other)
{
    bool is_same_log = one->digest && other->digest ? is_same_text(one->digest, other->digest)
                                                    : is_same_text(one->log, other->log);
    return is_same_log && one->line <= MAX(other->line, other->last_line) &&
           other->line <= MAX(one->line, one->last_line);
}

bool places_are_related(const Place *one, const Place *other)
{
    if (one->log || other->log)
        return share_log_lines(one, other);

    bool is_same_file = is_same_text(one->path, other->path);
    if (one->function && other->function)
        return is_same_text(one->function, other->function) &&
               (is_same_file || !one->path || !other->path);

    /* A function's commit only says which version of it is meant. */
    bool is_same_commit = !one->function && !other->function && oid_is_set(&one->commit) &&
                          oid_equal(&one->commit, &other->commit);
    return is_same_commit || is_same_file;
}
