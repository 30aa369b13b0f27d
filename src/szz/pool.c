#include "szz/pool.h"

#include "git/work_tree.h"
#include "szz/digest.h"

static void lead_free(void *data)
{
    Lead *lead = data;
    for (LineRole role = 0; role < LINE_ROLE_COUNT; role++)
        g_clear_pointer(&lead->lines[role], g_array_unref);
    g_clear_pointer(&lead->hits, g_array_unref);
    g_clear_pointer(&lead->searched, g_ptr_array_unref);
    g_free(lead);
}

void pool_free(Pool *pool)
{
    stems_clear(&pool->stems);
    g_hash_table_unref(pool->by_commit);
    g_ptr_array_unref(pool->leads);
    g_free(pool);
}

Lead *pool_lead(Pool *pool, const Oid *commit, GError **error)
{
    Lead *lead = g_hash_table_lookup(pool->by_commit, commit);
    const Gist *gist = lead ? NULL : gist_of(pool->repo, commit, error);
    if (gist) {
        lead = g_new0(Lead, 1);
        lead->commit = *commit;
        lead->gist = gist;
        g_ptr_array_add(pool->leads, lead);
        g_hash_table_insert(pool->by_commit, &lead->commit, lead);
    }
    return lead;
}

static bool is_such(const Pool *pool, const Hit *hit, unsigned roles, bool of_lines, bool is_gained)
{
    const Clue *clue = clues_at(pool->clues, hit->clue);
    return clue->roles & roles && print_is_line(clue->print) == of_lines &&
           hit->is_gained == is_gained;
}

double lead_clue_weight(const Pool *pool, const Lead *lead, unsigned roles, bool of_lines,
                        bool is_gained)
{
    double sum = 0;
    for (unsigned i = 0; lead->hits && i < lead->hits->len; i++) {
        const Hit *hit = &g_array_index(lead->hits, Hit, i);
        if (is_such(pool, hit, roles, of_lines, is_gained))
            sum += 1.0 / clues_at(pool->clues, hit->clue)->commits;
    }
    return sum;
}

const Hit *lead_rarest_hit(const Pool *pool, const Lead *lead, unsigned roles, bool of_lines,
                           bool is_gained)
{
    const Hit *rarest = NULL;
    for (unsigned i = 0; lead->hits && i < lead->hits->len; i++) {
        const Hit *hit = &g_array_index(lead->hits, Hit, i);
        if (is_such(pool, hit, roles, of_lines, is_gained) &&
            (!rarest || clues_at(pool->clues, hit->clue)->commits <
                            clues_at(pool->clues, rarest->clue)->commits))
            rarest = hit;
    }
    return rarest;
}

typedef double (*PromiseFunc)(const Pool *pool, const Lead *lead);

static double by_turn(unsigned turn)
{
    return turn ? 1.0 / turn : 0;
}

static double by_lines(const Pool *pool G_GNUC_UNUSED, const Lead *lead)
{
    return lead->closeness + (lead->origins > 0);
}

static double by_function(const Pool *pool G_GNUC_UNUSED, const Lead *lead)
{
    return lead->wrote[LINE_FUNCTION] + lead->wrote[LINE_BLOCK];
}

static double by_other_functions(const Pool *pool G_GNUC_UNUSED, const Lead *lead)
{
    return 3.0 * lead->wrote[LINE_NAMED] + lead->wrote[LINE_CALLED] +
           10.0 * lead->wrote[LINE_ASIDE];
}

static double by_hunk_turn(const Pool *pool G_GNUC_UNUSED, const Lead *lead)
{
    return by_turn(lead->hunk_turn);
}

static double by_function_turn(const Pool *pool G_GNUC_UNUSED, const Lead *lead)
{
    return by_turn(lead->function_turn);
}

static double by_file_turn(const Pool *pool G_GNUC_UNUSED, const Lead *lead)
{
    return by_turn(lead->file_turn);
}

static double by_history_turn(const Pool *pool G_GNUC_UNUSED, const Lead *lead)
{
    return by_turn(lead->history_turn);
}

static double by_names(const Pool *pool, const Lead *lead)
{
    unsigned roles = CLUES_CHANGED | CLUES(MESSAGE);
    return lead_clue_weight(pool, lead, roles, false, true) +
           lead_clue_weight(pool, lead, roles, false, false);
}

static double by_whole_lines(const Pool *pool, const Lead *lead)
{
    return lead_clue_weight(pool, lead, CLUES(GAINED), true, false) +
           lead_clue_weight(pool, lead, CLUES(LOST) | CLUES(GAINED), true, true);
}

static double by_words(const Pool *pool G_GNUC_UNUSED, const Lead *lead)
{
    return lead->words * (lead->file_turn ? 1.5 : 1);
}

static double by_citations(const Pool *pool G_GNUC_UNUSED, const Lead *lead)
{
    return lead->citations;
}

/* The ways into the pool, and how many each lets in. */
static const struct {
    PromiseFunc promise;
    unsigned most;
} doors[] = {
    { by_lines, 20 },         { by_function, 10 }, { by_other_functions, 4 }, { by_hunk_turn, 6 },
    { by_function_turn, 10 }, { by_file_turn, 5 }, { by_history_turn, 2 },    { by_names, 8 },
    { by_whole_lines, 4 },    { by_words, 6 },     { by_citations, 3 },
};

typedef struct {
    Lead *lead;
    double promise;
} Applicant;

static int most_promising_first(const void *left, const void *right)
{
    return COMPARE(((const Applicant *)right)->promise, ((const Applicant *)left)->promise);
}

/* A merge, or a commit that blame is told to ignore, answers only for lines that it made. */
static bool is_eligible(const Pool *pool, const Lead *lead, int64_t before)
{
    bool is_sweep = oid_is_set(&lead->gist->merged) || work_tree_ignores(pool->repo, &lead->commit);
    return lead->gist->author_time <= before && (!is_sweep || lead->origins);
}

static void choose(Pool *pool, int64_t before)
{
    g_autoptr(GArray) queue = g_array_new(false, false, sizeof(Applicant));
    for (size_t door = 0; door < G_N_ELEMENTS(doors); door++) {
        g_array_set_size(queue, 0);
        for (unsigned i = 0; i < pool->leads->len; i++) {
            Applicant applicant = { pool_at(pool, i), doors[door].promise(pool, pool_at(pool, i)) };
            if (applicant.promise > 0 && is_eligible(pool, applicant.lead, before))
                g_array_append_val(queue, applicant);
        }
        g_array_sort(queue, most_promising_first);
        for (unsigned i = 0; i < MIN(queue->len, doors[door].most); i++)
            g_array_index(queue, Applicant, i).lead->is_chosen = true;
    }
}

Pool *pool_gather(Repo *repo, Clues *clues, Trace *trace, Job *job, GError **error)
{
    g_autoptr(Pool) pool = g_new(Pool, 1);
    *pool = (Pool){ repo,
                    job,
                    clues,
                    gist_of(repo, &trace->fix, error),
                    g_ptr_array_new_with_free_func(lead_free),
                    oid_table_new(NULL, NULL) };
    if (!pool->fix || !pool_blame(pool, error) || !pool_follow_chains(pool, trace, error) ||
        !pool_read_histories(pool, error) || !pool_read_recent(pool, error))
        return NULL;

    pool_compare_words(pool);
    choose(pool, trace->options.before);

    for (unsigned i = 0; i < pool->leads->len; i++)
        if (pool_at(pool, i)->is_chosen && !pool_read_whole(pool, pool_at(pool, i), error))
            return NULL;
    return g_steal_pointer(&pool);
}
