/*
 * All chains advance together, in rounds: one blame for every line still being followed, then a
 * link for each. Lines that share history so share the work.
 */
#include "szz/chain.h"

#include "git/blame.h"
#include "git/ignore_revs.h"

#define SKIPPED_LARGE "large commit"

typedef struct {
    Repo *repo;
    const SkipRules *rules;
    unsigned length;
    Job *job;
} Walk;

const SkipRules skip_nothing = { 0 };
const SkipRules skip_as_git_blame = { .as_git_blame = true };

static void step_clear(void *data)
{
    g_free(((Step *)data)->text);
}

static void chain_clear(void *data)
{
    g_array_unref(((Chain *)data)->steps);
}

Chains *chains_new(void)
{
    Chains *chains = g_array_new(false, false, sizeof(Chain));
    g_array_set_clear_func(chains, chain_clear);
    return chains;
}

void chains_add(Chains *chains, const SourceLine *start, bool is_near)
{
    Chain chain = { *start, is_near, g_array_sized_new(false, false, sizeof(Step), 1) };
    g_array_set_clear_func(chain.steps, step_clear);
    g_array_append_val(chains, chain);
}

static Step *last_step(const Chain *chain)
{
    return &g_array_index(chain->steps, Step, chain->steps->len - 1);
}

static bool add_steps(const Walk *walk, const GPtrArray *open, GError **error)
{
    g_autofree SourceLine *lines = g_new(SourceLine, open->len);
    for (unsigned i = 0; i < open->len; i++) {
        const Chain *chain = open->pdata[i];
        lines[i] = chain->steps->len ? last_step(chain)->link.from : chain->start;
    }
    bool is_blamed = walk->rules->as_git_blame
                         ? blame_lines_past_ignored(walk->repo, lines, open->len, walk->job, error)
                         : blame_lines(walk->repo, lines, open->len, walk->job, error);
    if (!is_blamed)
        return false;

    for (unsigned i = 0; i < open->len; i++) {
        Step step = { .at = lines[i] };
        g_array_append_val(((Chain *)open->pdata[i])->steps, step);
    }
    return true;
}

static int by_last_commit(const void *a, const void *b)
{
    return oid_compare(&last_step(*(Chain *const *)a)->at.file.commit,
                       &last_step(*(Chain *const *)b)->at.file.commit);
}

/* Why @rules skip the commit whatever it did to a line, or NULL. */
static bool find_sweep(CommitEdits *edits, const SkipRules *rules, const char **reason,
                       GError **error)
{
    const Commit *commit = &edits->commit;
    *reason = NULL;
    if (rules->ignored_commits && ignore_revs_listed(edits->repo, &commit->oid))
        *reason = "ignored";
    else if (commit->parent_count > 1 && rules->merges)
        *reason = "merge";
    if (*reason || !rules->large_commits || commit->parent_count > 1 || commit->is_boundary)
        return true;

    const GArray *changes = commit_edits_changes(edits, error);
    if (changes && changes->len > LARGE_COMMIT_FILES)
        *reason = SKIPPED_LARGE;
    return changes != NULL;
}

unsigned chain_counted_steps(const Chain *chain)
{
    unsigned count = 0;
    for (unsigned i = 0; i < chain->steps->len; i++)
        count += !chain_step(chain, i)->skipped;
    return count;
}

/* Decides whether the chain's last step is skipped, and links it if the walk is to go past it. */
static bool settle_step(const Walk *walk, Linker *linker, CommitEdits *edits, const char *sweep,
                        const Chain *chain, GError **error)
{
    Step *step = last_step(chain);
    bool is_last = chain_counted_steps(chain) == walk->length;
    if (is_last && !sweep && !walk->rules->changes)
        return true;

    Edit *edit = commit_edits_of_file(edits, &step->at.file, error);
    if (!edit ||
        !linker_link(linker, edit, step->at.line, walk->rules->changes, &step->link, error))
        return false;
    step->skipped = link_kind_reason(step->link.kind);

    if (!step->skipped && (sweep || !is_last)) {
        LinkKinds kinds = LINKS_SURE | (sweep ? LINKS(GUESSED) : 0);
        if (!linker_link(linker, edit, step->at.line, kinds, &step->link, error))
            return false;

        /* As in pyszz, a line that such a commit made anew stays its own, unless it is large. */
        if (sweep && (step->link.from.line || g_str_equal(sweep, SKIPPED_LARGE)))
            step->skipped = sweep;
    }
    if (is_last && !step->skipped)
        step->link = (Link){ 0 };
    else
        step->text = slice_dup(blob_line(edit->new.blob, step->at.line));
    return true;
}

/* Settles the @count chains whose last steps are in one commit. */
static bool settle_commit(const Walk *walk, Chain *const *chains, unsigned count, GError **error)
{
    g_autoptr(CommitEdits) edits =
        commit_edits_new(walk->repo, &last_step(chains[0])->at.file.commit, walk->job, error);
    const char *sweep;
    if (!edits || !find_sweep(edits, walk->rules, &sweep, error))
        return false;

    g_autoptr(Linker) linker = linker_new(edits);
    for (unsigned i = 0; i < count; i++)
        if (!job_check(walk->job, error) ||
            !settle_step(walk, linker, edits, sweep, chains[i], error))
            return false;
    return true;
}

/* Settles the last step of each open chain, and closes the chains that end there. */
static bool settle_steps(const Walk *walk, GPtrArray *open, GError **error)
{
    g_ptr_array_sort(open, by_last_commit);
    Chain **chains = (Chain **)open->pdata;
    for (unsigned first = 0, end = 0; first < open->len; first = end) {
        while (end < open->len && by_last_commit(&chains[first], &chains[end]) == 0)
            end++;
        if (!settle_commit(walk, chains + first, end - first, error))
            return false;
    }

    unsigned kept = 0;
    for (unsigned i = 0; i < open->len; i++)
        if (last_step(chains[i])->link.from.line)
            chains[kept++] = chains[i];
    g_ptr_array_set_size(open, (int)kept);
    return true;
}

bool chains_walk(Chains *chains, Repo *repo, const SkipRules *rules, unsigned length, Job *job,
                 GError **error)
{
    Walk walk = { repo, rules, length, job };
    g_autoptr(GPtrArray) open = g_ptr_array_sized_new(chains->len);
    for (unsigned i = 0; i < chains->len; i++)
        g_ptr_array_add(open, &g_array_index(chains, Chain, i));

    while (open->len)
        if (!add_steps(&walk, open, error) || !settle_steps(&walk, open, error))
            return false;
    return true;
}

bool chains_have_commit(const Chains *chains, const Oid *commit)
{
    for (unsigned i = 0; i < chains->len; i++)
        for (unsigned step = 0; step < chains_at(chains, i)->steps->len; step++)
            if (oid_equal(&chain_step(chains_at(chains, i), step)->at.file.commit, commit))
                return true;
    return false;
}

bool chains_add_commits(const Chains *chains, Repo *repo, CommitBook *book, Job *job,
                        GError **error)
{
    for (unsigned i = 0; i < chains->len; i++) {
        const Chain *chain = chains_at(chains, i);
        for (unsigned step = 0; step < chain->steps->len; step++) {
            const Oid *oid = &chain_step(chain, step)->at.file.commit;
            if (!commit_book_add(book, repo, oid, error))
                return false;
            if (commit_book_get(book, oid)->is_boundary)
                job_notice(job,
                           "this shallow clone's history stops at %s, so lines blamed on it may be "
                           "older; run git fetch --unshallow",
                           oid_short(oid).text);
        }
    }
    return true;
}

char *step_describe(const Step *step)
{
    const SourceLine *from = &step->link.from;
    switch (step->link.kind) {
    case LINK_BORN:
        return g_strdup("line first written here");
    case LINK_BOUNDARY:
        return g_strdup("history stops here; git fetch --unshallow goes further");
    case LINK_WHITE_SPACE:
        return g_strdup("white space only");
    case LINK_COMMENT:
        return g_strdup("only its comment changed");
    case LINK_LINE_BREAKS:
        return g_strdup("only line breaks changed");
    case LINK_QUOTES:
        return g_strdup("only its quotes changed");
    case LINK_RENAMED:
        return g_strdup("only names changed");
    case LINK_REFACTORED:
        return g_strdup_printf("extracted or inlined from %s:%u", from->file.path, from->line);
    case LINK_MOVED:
    case LINK_COPIED:
        return g_strdup_printf("%s from %s:%u", link_kind_name(step->link.kind), from->file.path,
                               from->line);
    case LINK_GUESSED:
        return g_strdup_printf("perhaps made from %s:%u", from->file.path, from->line);
    default:
        return g_strdup(link_kind_name(step->link.kind));
    }
}
