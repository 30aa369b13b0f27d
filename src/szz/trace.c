#include "szz/trace.h"

#include "base/date.h"
#include "base/text.h"
#include "szz/candidates.h"
#include "szz/declared.h"
#include "szz/ranker.h"
#include "szz/starts.h"

#define REVERT_PHRASE "This reverts commit "

void trace_free(Trace *trace)
{
    g_array_unref(trace->chains);
    g_array_unref(trace->candidates);
    g_clear_pointer(&trace->declared, g_array_unref);
    g_hash_table_unref(trace->commits);
    g_free(trace->remark);
    g_free(trace);
}

void trace_add_remark(Trace *trace, char *remark)
{
    g_autofree char *earlier = trace->remark;
    trace->remark = earlier ? g_strconcat(earlier, "; ", remark, NULL) : g_strdup(remark);
    g_free(remark);
}

/* Why SZZ cannot start from @fix, or NULL if it can. */
static char *obstacle(const Commit *fix)
{
    if (fix->is_boundary)
        return g_strdup("this shallow clone lacks the fix's parent; run git fetch --unshallow");
    if (fix->parent_count == 0)
        return g_strdup("the fix is a root commit, so nothing came before it");
    if (fix->parent_count > 1)
        return g_strdup_printf("the fix is a merge; trace the commit that made the change, "
                               "on the branch that ends at %s",
                               oid_short(commit_parent(fix, 1)).text);
    return NULL;
}

static char *why_empty(const Trace *trace, FixSize size)
{
    const Algorithm *algorithm = trace->options.algorithm;
    if (algorithm->weighs)
        return g_strdup("the fix changes no line of text in a file that was there before");
    if (trace->chains->len && trace->options.depth > 0)
        return g_strdup_printf("no line's chain has %d steps", trace->options.depth);
    if (trace->chains->len)
        return g_strdup_printf("every line was first written by a commit that %s skips; "
                               "--algorithm b names it",
                               algorithm->name);
    if (size.removed)
        return g_strdup_printf(
            "the fix removes only comments%s, which %s leaves out; --algorithm b blames them",
            algorithm->starts.cosmetic ? ", imports, or lines that it lays out or refactors"
                                       : " or blank lines",
            algorithm->name);
    if (!size.added)
        return g_strdup("the fix changes no line of text");
    if (algorithm->starts.blocks)
        return g_strdup("the fix removes no line, and adds none within a block of code");
    return g_strdup("the fix removes no line, so there is none to blame; "
                    "--algorithm a blames the block around the added ones");
}

static bool walk_variant(Trace *trace, Repo *repo, FixSize *size, unsigned *too_late, Job *job,
                         GError **error)
{
    const Algorithm *algorithm = trace->options.algorithm;
    if (!starts_find(trace->chains, repo, &trace->fix, &algorithm->starts, size, job, error))
        return false;
    for (unsigned i = 0; i < trace->chains->len; i++)
        trace->changed += !chains_at(trace->chains, i)->is_near;

    unsigned length = algorithm->follows_chains ? CHAIN_WHOLE : 1;
    return chains_walk(trace->chains, repo, &algorithm->skips, length, job, error) &&
           chains_add_commits(trace->chains, repo, trace->commits, job, error) &&
           candidates_rank(trace, repo, too_late, job, error);
}

static bool find_origins(Trace *trace, Repo *repo, Job *job, GError **error)
{
    g_auto(Commit) fix = { 0 };
    if (!commit_load(repo, &trace->fix, &fix, error))
        return false;
    trace->remark = obstacle(&fix);
    if (trace->remark)
        return true;

    const Algorithm *algorithm = trace->options.algorithm;

    FixSize size = { 0 };
    unsigned too_late = 0;
    if (algorithm->weighs ? !ranker_weigh(trace, repo, &too_late, job, error)
                          : !walk_variant(trace, repo, &size, &too_late, job, error))
        return false;

    if (too_late)
        trace_add_remark(trace, g_strdup_printf("left out: %u commit%s written after %s", too_late,
                                                text_plural(too_late),
                                                date_moment(trace->options.before).text));
    else if (!trace->candidates->len)
        trace_add_remark(trace, why_empty(trace, size));
    return true;
}

/* Blame cannot find a commit that only removed lines, even when the fix is its revert. */
static void declare_reverted(Trace *trace, Repo *repo, const char *message)
{
    const char *phrase = strstr(message, REVERT_PHRASE);
    g_autofree char *hash = phrase ? g_strndup(phrase + strlen(REVERT_PHRASE), OID_HEX_SIZE) : NULL;
    Oid reverted;
    if (hash && oid_parse(slice_of(hash), &reverted) && repo_resolve(repo, hash, &reverted, NULL)) {
        oids_add_once(trace->declared, &reverted);
        trace_add_remark(trace, g_strdup_printf("by its message, the fix reverts %s",
                                                oid_short(&reverted).text));
    }
}

Trace *trace_fix(Repo *repo, const Oid *fix, const TraceOptions *options, Job *job, GError **error)
{
    g_autoptr(Trace) trace = g_new0(Trace, 1);
    trace->fix = *fix;
    trace->options = *options;
    trace->chains = chains_new();
    trace->candidates = candidates_new();
    trace->commits = commit_book_new();

    if (!commit_book_add(trace->commits, repo, fix, error) ||
        !find_origins(trace, repo, job, error)) {
        g_prefix_error(error, "cannot trace %s: ", oid_short(fix).text);
        return NULL;
    }

    const char *message = commit_book_get(trace->commits, fix)->message;
    trace->declared = declared_origins(repo, message);
    declare_reverted(trace, repo, message);
    for (unsigned i = 0; i < trace->declared->len; i++)
        if (!commit_book_add(trace->commits, repo, &g_array_index(trace->declared, Oid, i), error))
            return NULL;
    return g_steal_pointer(&trace);
}
