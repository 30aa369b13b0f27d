#include "szz/trace.h"

#include "base/date.h"
#include "base/text.h"
#include "git/tree.h"
#include "szz/candidates.h"
#include "szz/declared.h"
#include "szz/ranker.h"

/* The lines from which a fix is traced. */

/* What a fix does, before any line is left out. */
typedef struct {
    size_t removed, added;
} FixSize;

/* The block around an addition may be a whole class or table, which says nothing of the bug. */
#define MAX_BLOCK_LINES 400

typedef struct {
    Chains *chains;
    const StartRules *rules;
    CommitEdits *undoing; /* the fix in reverse: links lead from removed lines to added ones */
    Linker *linker;
} Finder;

/* Comments that tools obey. */
static bool is_directive(Slice line)
{
    return slice_starts(line, "#!") || slice_starts(line, "//go:");
}

static bool is_wanted(const StartRules *rules, Side *parent, uint32_t line)
{
    return (!rules->only_code || source_line_has_code(side_source(parent), line) ||
            is_directive(blob_line(parent->blob, line))) &&
           (!rules->no_imports || !source_line_is_import(side_source(parent), line));
}

/* @edit is NULL if the rules leave no line out. */
static bool add_removed(Finder *finder, const FileVersion *file, Edit *edit, const Hunk *hunk,
                        GError **error)
{
    for (uint32_t line = hunk->old_start; line < hunk->old_start + hunk->old_count; line++) {
        Link link = { 0 };
        if (edit && !is_wanted(finder->rules, &edit->new, line))
            continue;
        if (edit &&
            (!job_check(finder->undoing->job, error) ||
             !linker_link(finder->linker, edit, line, finder->rules->cosmetic, &link, error)))
            return false;
        if (!link_kind_reason(link.kind))
            chains_add(finder->chains, &(SourceLine){ *file, line }, false);
    }
    return true;
}

static void add_blocks(Finder *finder, Edit *edit, const Hunks *hunks)
{
    Side *parent = &edit->new;
    g_autofree bool *is_near = g_new0(bool, parent->blob->line_count + 1);
    for (uint32_t i = 0; i < hunks->count; i++) {
        const Hunk *hunk = &hunks->items[i];
        uint32_t first, last;
        if (hunk->old_count == 0 && side_has_code(&edit->old, hunk->new_start, hunk->new_count) &&
            source_block_around(side_source(parent), hunk->old_start, &first, &last) &&
            last - first < MAX_BLOCK_LINES)
            for (uint32_t line = first; line <= MIN(last, parent->blob->line_count); line++)
                is_near[line] = true;
    }

    for (uint32_t line = 1; line <= parent->blob->line_count; line++)
        if (is_near[line] && !hunks_removing(hunks, line) && is_wanted(finder->rules, parent, line))
            chains_add(finder->chains, &(SourceLine){ parent->file, line }, true);
}

static bool add_file(Finder *finder, const Change *change, FixSize *size, GError **error)
{
    CommitEdits *undoing = finder->undoing;
    size->added += !change->old_path;
    if (!change->old_path)
        return true;

    const Hunks *hunks =
        hunks_between(undoing->repo, &change->old_blob, &change->new_blob, DIFF_EXACT, error);
    if (!hunks || hunks->is_binary)
        return hunks != NULL;

    const StartRules *rules = finder->rules;
    FileVersion file = { *commit_parent(&undoing->commit, 0), change->old_path, change->old_blob };
    bool needs_text = rules->cosmetic || rules->only_code || rules->no_imports || rules->blocks;
    Edit *edit = needs_text ? commit_edits_of_file(undoing, &file, error) : NULL;
    if (needs_text && !edit)
        return false;

    for (uint32_t i = 0; i < hunks->count; i++) {
        size->removed += hunks->items[i].old_count;
        size->added += hunks->items[i].new_count;
        if (!add_removed(finder, &file, edit, &hunks->items[i], error))
            return false;
    }
    if (rules->blocks)
        add_blocks(finder, edit, hunks);
    return true;
}

/* Adds a chain, with no steps yet, for each line of @fix's parent that @rules trace. */
static bool start_chains(Chains *chains, Repo *repo, const Oid *fix, const StartRules *rules,
                         FixSize *size, Job *job, GError **error)
{
    g_autoptr(CommitEdits) undoing = commit_edits_new_reversed(repo, fix, job, error);
    const GArray *changes = undoing ? commit_edits_changes(undoing, error) : NULL;
    if (!changes)
        return false;

    g_autoptr(Linker) linker = linker_new(undoing);
    Finder finder = { chains, rules, undoing, linker };
    for (unsigned i = 0; i < changes->len; i++)
        if (!job_check(job, error) ||
            !add_file(&finder, &g_array_index(changes, Change, i), size, error))
            return false;
    return true;
}

/* The trace itself. */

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
            algorithm->starts.cosmetic ? ", imports, or lines that it reformats or refactors"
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
    if (!start_chains(trace->chains, repo, &trace->fix, &algorithm->starts, size, job, error))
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
    Commit fix = { 0 };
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
