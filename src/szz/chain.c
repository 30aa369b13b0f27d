/*
 * All chains advance together, in rounds: one blame for every line still being followed, then a
 * link for each. Lines that share history so share the work.
 */
#include "szz/chain.h"

#include "git/blame.h"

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

void chains_add(Chains *chains, const SourceLine *start)
{
    Chain chain = { *start, g_array_sized_new(false, false, sizeof(Step), 1) };
    g_array_set_clear_func(chain.steps, step_clear);
    g_array_append_val(chains, chain);
}

static Step *last_step(const Chain *chain)
{
    return &g_array_index(chain->steps, Step, chain->steps->len - 1);
}

static bool add_steps(const GPtrArray *open, Repo *repo, Job *job, GError **error)
{
    g_autofree SourceLine *lines = g_new(SourceLine, open->len);
    for (unsigned i = 0; i < open->len; i++) {
        const Chain *chain = open->pdata[i];
        lines[i] = chain->steps->len ? last_step(chain)->link.from : chain->start;
    }
    if (!blame_lines(repo, lines, open->len, job, error))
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

/* Links the last step of each open chain, and closes the chains that end there. */
static bool link_steps(GPtrArray *open, Repo *repo, Job *job, GError **error)
{
    g_ptr_array_sort(open, by_last_commit);
    g_autoptr(Linker) linker = NULL;
    for (unsigned i = 0; i < open->len; i++) {
        Step *step = last_step(open->pdata[i]);
        if (i == 0 || by_last_commit(&open->pdata[i - 1], &open->pdata[i]) != 0) {
            g_clear_pointer(&linker, linker_free);
            linker = linker_new(repo, &step->at.file.commit, job, error);
        }

        Slice text;
        if (!linker || !job_check(job, error) ||
            !linker_link(linker, &step->at, &step->link, &text, error))
            return false;
        step->text = slice_dup(text);
    }

    for (unsigned i = open->len; i-- > 0;)
        if (!last_step(open->pdata[i])->link.from.line)
            g_ptr_array_remove_index_fast(open, i);
    return true;
}

bool chains_walk(Chains *chains, Repo *repo, unsigned length, Job *job, GError **error)
{
    g_autoptr(GPtrArray) open = g_ptr_array_sized_new(chains->len);
    for (unsigned i = 0; i < chains->len; i++)
        g_ptr_array_add(open, &g_array_index(chains, Chain, i));

    for (unsigned round = 1; open->len; round++) {
        if (!add_steps(open, repo, job, error))
            return false;
        if (round == length)
            break;
        if (!link_steps(open, repo, job, error))
            return false;
    }
    return true;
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
                           "this shallow clone's history stops at %s, so what it is said to have "
                           "written may be older; run git fetch --unshallow",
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
    case LINK_MOVED:
        return g_strdup_printf("moved from %s:%u", from->file.path, from->line);
    default:
        return g_strdup(link_kind_name(step->link.kind));
    }
}
