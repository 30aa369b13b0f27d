#include "investigation/commit_question.h"

#include "git/index.h"
#include "git/snapshot.h"
#include "git/work_tree.h"
#include "investigation/added.h"

#define VOTING_SUSPECTS 30
#define VOTING_PLACES 15

/* Where there are suspects too, the share of the votes that goes to the places in the log. */
#define PLACES_SHARE 0.3

/* The votes borrow their strings from it. */
typedef struct {
    GArray *votes;
    GStringChunk *strings;
    GArray *confirmed, *ruled_out; /* of Oid */
    GPtrArray *remarks;
} Facts;

static void facts_clear(Facts *facts)
{
    g_array_unref(facts->votes);
    g_string_chunk_free(facts->strings);
    g_array_unref(facts->confirmed);
    g_array_unref(facts->ruled_out);
    g_ptr_array_unref(facts->remarks);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Facts, facts_clear)

/* It has no function unless @name is "path:function". */
static Vote vote_for(Facts *facts, const char *name, double weight)
{
    char *path = g_string_chunk_insert(facts->strings, name);
    char *colon = strchr(path, ':');
    if (colon)
        *colon = '\0';
    return (Vote){ path, colon ? colon + 1 : NULL, 0, weight };
}

/* Has the votes from @first on weigh @share together. */
static void scale_votes(GArray *votes, unsigned first, double share)
{
    double total = 0;
    for (unsigned i = first; i < votes->len; i++)
        total += g_array_index(votes, Vote, i).weight;
    for (unsigned i = first; i < votes->len; i++)
        g_array_index(votes, Vote, i).weight *= share / total;
}

/* Where there are suspects, the line of a check says only who wrote the test. */
static void add_votes(Facts *facts, const Suspects *suspects, const Symptoms *symptoms)
{
    const GArray *places = symptoms->places;
    for (size_t i = 0; suspects && i < MIN(suspects->ranked->len, VOTING_SUSPECTS); i++) {
        Vote vote =
            vote_for(facts, suspects_at(suspects, i)->name, suspects_at(suspects, i)->score);
        if (vote.function && vote.weight > 0 &&
            !g_ptr_array_find_with_equal_func(symptoms->harnesses, vote.path, g_str_equal, NULL))
            g_array_append_val(facts->votes, vote);
    }
    scale_votes(facts->votes, 0, 1 - PLACES_SHARE);

    unsigned first = facts->votes->len;
    for (unsigned i = 0; i < places->len && facts->votes->len < first + VOTING_PLACES; i++) {
        const NamedPlace *place = &g_array_index(places, NamedPlace, i);
        if (!first || !symptoms_is_test(symptoms, place->path))
            g_array_append_val(facts->votes,
                               ((Vote){ place->path, NULL, place->line, place->weight }));
    }
    scale_votes(facts->votes, first, PLACES_SHARE);
}

G_GNUC_PRINTF(2, 3)
static void remark(Facts *facts, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_ptr_array_add(facts->remarks, g_strdup_vprintf(format, args));
    va_end(args);
}

static void remark_on_evidence(const CommitEvidence *evidence, Facts *facts)
{
    const Suspects *suspects = evidence->suspects;
    if (evidence->log &&
        !(suspects && suspects->ranked->len && suspects_at(suspects, 0)->score > 0))
        remark(facts, "no failing test has call stacks, so commits are ranked by the files, lines "
                      "and names in the log");
    else if (!suspects)
        remark(facts, "no failure is recorded, so commits are ranked only by age and kind of "
                      "change; culprit run records one");
}

/* The work tree counts as the bad end only while it is still the one that failed. */
static bool find_bad(Repo *repo, const char *named, const Run *run, Facts *facts, Oid *base,
                     Oid *bad, Job *job, GError **error)
{
    const char *recorded = run->commit;
    const char *revision = recorded ? recorded : "HEAD";
    Oid head;
    if (!repo_resolve(repo, named ? named : revision, base, error))
        return false;
    *bad = *base;
    if (named || (recorded && !run->is_dirty))
        return true;

    if (repo_resolve(repo, "HEAD", &head, NULL) && oid_equal(&head, base) &&
        work_tree_is_dirty(repo))
        return snapshot_take(repo, bad, job, NULL) || job_check(job, error);
    if (recorded)
        remark(facts, "the run had uncommitted changes that are gone, and they may be the culprit");
    return true;
}

/* Each cause has a search of its own, and a later one may have gone past the first's good end. */
static bool has_good_end(Repo *repo, const Causes *causes, const Oid *bad)
{
    if (!causes || causes->is_outside || !oid_is_set(&causes->good) ||
        !commit_reaches(repo, bad, &causes->good, NULL))
        return false;
    const Cause *cause;
    for (size_t i = 0; (cause = causes_at(causes, i)); i++)
        if (oid_is_set(&cause->commit) && !oid_is_uncommitted(&cause->commit) &&
            commit_reaches(repo, &causes->good, &cause->commit, NULL))
            return false;
    return true;
}

static bool find_good(Repo *repo, const CommitOptions *options, const GArray *greens, Facts *facts,
                      const Oid *bad, Oid *good, GError **error)
{
    const char *named = options->good;
    if (!named && has_good_end(repo, options->causes, bad))
        *good = options->causes->good;
    if (named && !repo_resolve(repo, named, good, error))
        return false;
    if (named && !commit_reaches(repo, bad, good, NULL))
        remark(facts, "%s is not an ancestor of %s, so the range starts at their merge base", named,
               oid_short(bad).text);

    for (unsigned i = 0; greens && i < greens->len && !oid_is_set(good); i++)
        if (commit_reaches(repo, bad, &g_array_index(greens, Oid, i), NULL))
            *good = g_array_index(greens, Oid, i);
    if (!oid_is_set(good))
        remark(facts,
               "no good commit is known, so the whole history is ranked; --good REV narrows it");
    return true;
}

/* What a bisection found says nothing about another command. */
static void heed_commit_mark(Facts *facts, const Mark *mark, const Run *run)
{
    Oid commit;
    if (!oid_parse(slice_of(mark->name), &commit))
        return;
    if (mark->kind == MARK_RULED_OUT)
        g_array_append_val(facts->ruled_out, commit);
    else if (!mark->command || g_strcmp0(mark->command, run->command) == 0)
        g_array_append_val(facts->confirmed, commit);
}

/* A confirmed function has the whole vote, whether it is among the suspects or not. */
static void heed_function_mark(Facts *facts, const Mark *mark, Clues *clues)
{
    Vote marked = vote_for(facts, mark->name, 1);
    if (!marked.function)
        return;

    bool is_confirmed = mark->kind == MARK_CONFIRMED;
    for (unsigned i = facts->votes->len; i-- > 0;) {
        const Vote *vote = &g_array_index(facts->votes, Vote, i);
        if ((is_confirmed && !clues->confirmed->len) ||
            (g_str_equal(vote->path, marked.path) &&
             g_strcmp0(vote->function, marked.function) == 0))
            g_array_remove_index(facts->votes, i);
    }
    if (is_confirmed)
        g_array_append_val(facts->votes, marked);
    g_ptr_array_add(is_confirmed ? clues->confirmed : clues->ruled_out, g_strdup(mark->name));
}

static Clues *gather_clues(const CommitEvidence *evidence, const Oid *bad, Facts *facts, Job *job,
                           GError **error)
{
    Symptoms *symptoms = symptoms_read(evidence->project, bad, evidence->failures, evidence->log,
                                       evidence->suspects);
    Activities *activities =
        activities_new(evidence->project->repo, bad, evidence->suspects, evidence->red,
                       evidence->green, symptoms->harnesses, job, error);
    if (!activities) {
        symptoms_free(symptoms);
        return NULL;
    }
    Clues *clues = g_new(Clues, 1);
    *clues = (Clues){ *bad, activities, symptoms, g_ptr_array_new_with_free_func(g_free),
                      g_ptr_array_new_with_free_func(g_free) };
    add_votes(facts, evidence->suspects, symptoms);
    remark_on_evidence(evidence, facts);

    for (unsigned i = 0; evidence->marks && i < evidence->marks->all->len; i++) {
        const Mark *mark = marks_at(evidence->marks, i);
        if (g_str_equal(mark->subject, MARK_ON_COMMIT))
            heed_commit_mark(facts, mark, evidence->run);
        else if (g_str_equal(mark->subject, MARK_ON_FUNCTION))
            heed_function_mark(facts, mark, clues);
    }
    return clues;
}

static bool is_ranked(const SuspectCommits *commits, const Oid *commit)
{
    for (size_t i = 0; i < commits->ranked->len; i++)
        if (commit_is_same(&suspect_commit_at(commits, i)->commit, commit))
            return true;
    return false;
}

/* Tells what experiments have found and the order of @commits does not show. */
static void remark_on_experiments(const CommitOptions *options, const SuspectCommits *commits,
                                  Facts *facts)
{
    if (options->causes && options->causes->is_outside)
        remark(facts,
               "experiments found the cause to be outside the repository; see culprit report");
    const Cause *cause;
    for (size_t i = 0; (cause = causes_at(options->causes, i)); i++)
        if (oid_is_set(&cause->commit) && !is_ranked(commits, &cause->commit))
            remark(facts, "experiments blame %s, which is not in this range",
                   oid_is_uncommitted(&cause->commit) ? "an uncommitted change"
                                                      : oid_short(&cause->commit).text);

    for (size_t i = 0; options->proofs && i < options->proofs->all->len; i++) {
        const Mark *mark = marks_at(options->proofs, i);
        Oid commit;
        if (mark->command && mark->kind == MARK_CONFIRMED &&
            g_str_equal(mark->by, MARK_BY_BISECT) && oid_parse(slice_of(mark->name), &commit) &&
            is_ranked(commits, &commit) && !causes_find(options->causes, &commit))
            remark(facts, "in another search, %s was proven to be the first bad commit for %s",
                   oid_short(&commit).text, mark->command);
    }
}

SuspectCommits *commits_rank_for(const CommitEvidence *evidence, const CommitOptions *options,
                                 Job *job, GError **error)
{
    g_auto(Facts)
        facts = { g_array_new(false, false, sizeof(Vote)), g_string_chunk_new(1024),
                  g_array_new(false, false, sizeof(Oid)), g_array_new(false, false, sizeof(Oid)),
                  g_ptr_array_new_with_free_func(g_free) };
    CommitRange range = { 0 };
    Oid committed;
    Repo *repo = evidence->project->repo;
    if (!find_bad(repo, options->bad, evidence->run, &facts, &committed, &range.tip, job, error) ||
        !find_good(repo, options, evidence->greens, &facts, &committed, &range.base, error) ||
        !index_ensure(repo, &committed, job, error))
        return NULL;

    Clues *clues = gather_clues(evidence, &range.tip, &facts, job, error);
    CommitQuestion question = {
        range,           repo_trunk(repo),
        facts.votes,     facts.confirmed,
        facts.ruled_out, evidence->suspects && evidence->suspects->spectrum->passed,
        evidence->marks, options->causes
    };
    g_autoptr(SuspectCommits) commits =
        clues ? commits_rank(repo, &question, clues, job, error) : NULL;
    if (!commits)
        return NULL;
    if (oid_equal(&range.base, &range.tip))
        remark(&facts,
               "%s is the good commit too, so look for a flaky test or a change in the environment",
               oid_short(&range.tip).text);
    remark_on_experiments(options, commits, &facts);
    for (unsigned i = 0; i < facts.remarks->len; i++)
        g_ptr_array_add(commits->remarks, g_strdup(facts.remarks->pdata[i]));
    return added_join_commits(options->candidates, repo, commits, error) ? g_steal_pointer(&commits)
                                                                         : NULL;
}
