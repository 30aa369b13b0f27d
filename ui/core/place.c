#include "ui/core/place.h"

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

Place place_of_line(const SourceLine *line)
{
    return (Place){ .commit = line->file.commit, .path = line->file.path, .line = line->line };
}

Anchor place_anchor(const Place *place, OidText *hash)
{
    *hash = oid_hex(&place->commit);
    return (Anchor){
        .commit =
            oid_is_set(&place->commit) && !oid_is_uncommitted(&place->commit) ? hash->text : NULL,
        .path = place->log ? place->log : place->path,
        .function = place->function,
        .digest = place->digest,
        .first_line = place->is_removed ? 0 : place->line,
        .last_line = place->is_removed ? 0 : MAX(place->line, place->last_line),
    };
}

Place anchor_place(const Anchor *anchor)
{
    Place place = { .function = anchor->function,
                    .digest = anchor->digest,
                    .line = anchor->first_line,
                    .last_line = anchor->last_line };
    *(anchor->digest ? &place.log : &place.path) = anchor->path;
    if (anchor->commit)
        oid_parse(slice_of(anchor->commit), &place.commit);
    return place;
}
