#include "investigation/commits.h"

#include "base/text.h"
#include "investigation/ballot.h"
#include "szz/candidates.h"

#include <math.h>

/*
 * A commit's weight is e to the sum of these, each times its measure in weight_of(). The first four
 * were fitted to real regressions. Those had no case for the rest, which are set by hand.
 */
#define LINES_WEIGHT 1.85
#define AGE_WEIGHT (-1.0)
#define WORDS_WEIGHT 3.6
#define FILES_WEIGHT 1.2
#define TEST_FILE_WEIGHT 1.0
#define NAMES_WEIGHT 5.0
#define BUILD_FILE_WEIGHT                                                                          \
    1.5 /* where there are no stacks, so that the build itself may have failed */

/* The vote that a commit has without writing any suspect line, and the age that the latest has. */
#define LEAST_VOTE 0.02
#define LEAST_AGE 5

#define WORDS_WORTH_TELLING 0.3

/* Reading every file of every commit would take minutes, so only so many of the best are. */
#define CHECKED_COMMITS 100

const SkipRules skip_cosmetic = {
    .changes = LINKS(WHITE_SPACE) | LINKS(COMMENT) | LINKS(MOVED) | LINKS_BY_TOKENS,
    .ignored_commits = true,
};

static void entrant_free(void *data)
{
    Entrant *entrant = data;
    g_clear_pointer(&entrant->written, g_array_unref);
    g_free(entrant->name);
    g_free(entrant->shared_words);
    g_free(entrant);
}

static void ballot_clear(Ballot *ballot)
{
    g_hash_table_unref(ballot->by_commit);
    g_ptr_array_unref(ballot->entrants);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Ballot, ballot_clear)

static bool enter(const Commit *commit, void *data, GError **error)
{
    Ballot *ballot = data;
    const Gist *gist = gist_of(ballot->repo, &commit->oid, error);
    if (!gist)
        return false;

    const Entrant *last =
        ballot->entrants->len ? ballot->entrants->pdata[ballot->entrants->len - 1] : NULL;
    Entrant *entrant = g_new(Entrant, 1);
    *entrant =
        (Entrant){ commit->oid, gist, last ? last->place + !oid_is_set(&last->gist->merged) : 0 };
    g_ptr_array_add(ballot->entrants, entrant);
    g_hash_table_insert(ballot->by_commit, &entrant->commit, entrant);
    return true;
}

static double weight_of(const Ballot *ballot, const Entrant *entrant)
{
    return exp(LINES_WEIGHT * log(entrant->lines + LEAST_VOTE) +
               AGE_WEIGHT * log(entrant->place + LEAST_AGE) + WORDS_WEIGHT * entrant->words +
               FILES_WEIGHT * sqrt(entrant->files) +
               TEST_FILE_WEIGHT * (entrant->test_file != NULL) +
               NAMES_WEIGHT * fmin(entrant->names, 1) +
               BUILD_FILE_WEIGHT * (entrant->build_file && ballot->question->log));
}

static void tell_lines(const Ballot *ballot, const Entrant *entrant, GArray *reasons)
{
    const Vote *vote = entrant->best;
    g_autofree char *place =
        vote->line ? g_strdup_printf("at %s:%u, which the log names", vote->path, vote->line)
                   : g_strdup_printf(
                         "of %s, suspect %zu", vote->function,
                         (size_t)(vote - &g_array_index(ballot->question->votes, Vote, 0)) + 1);
    GArray *lines = reasons_add(reasons, "%s %u of the %u line%s %s",
                                entrant->only_moved ? "moved" : "wrote", entrant->best_lines,
                                entrant->best_size, text_plural(entrant->best_size), place);
    g_array_append_vals(lines, entrant->written->data, entrant->written->len);
}

static GArray *reasons_for(const Ballot *ballot, const Entrant *entrant)
{
    GArray *reasons = reasons_new();
    if (entrant->name)
        g_array_append_val(reasons_add(reasons, "%s %s, which the log names",
                                       entrant->has_added_name ? "added" : "removed",
                                       entrant->name),
                           entrant->name_at);
    if (entrant->best)
        tell_lines(ballot, entrant, reasons);
    else if (entrant->voted_file)
        reasons_add(reasons, "changed %s, which the failure points to", entrant->voted_file);
    if (entrant->test_file)
        reasons_add(reasons, "changed the failing test's file %s", entrant->test_file);
    if (entrant->build_file && (ballot->question->log || !reasons->len))
        reasons_add(reasons, "changed the build file %s", entrant->build_file);
    if (entrant->shared_words && entrant->words >= WORDS_WORTH_TELLING)
        reasons_add(reasons, "its message and a failing test's name say: %s",
                    entrant->shared_words);

    if (oid_is_uncommitted(&entrant->commit))
        reasons_add(reasons, "it is not committed yet");
    else if (!entrant->place)
        reasons_add(reasons, "it is the latest commit");
    else if (!reasons->len)
        reasons_add(reasons, "it is %u commit%s before the latest", entrant->place,
                    text_plural(entrant->place));
    return reasons;
}

static void suspect_commit_clear(void *data)
{
    g_array_unref(((SuspectCommit *)data)->reasons);
}

SuspectCommits *suspect_commits_new(const CommitRange *range)
{
    SuspectCommits *commits = g_new(SuspectCommits, 1);
    *commits = (SuspectCommits){ *range, g_array_new(false, false, sizeof(SuspectCommit)), 0,
                                 commit_book_new(), g_ptr_array_new_with_free_func(g_free) };
    g_array_set_clear_func(commits->ranked, suspect_commit_clear);
    return commits;
}

int suspect_commit_order(const void *left, const void *right)
{
    return COMPARE(((const SuspectCommit *)right)->score, ((const SuspectCommit *)left)->score);
}

static bool add_ranked(SuspectCommits *commits, const Ballot *ballot, GError **error)
{
    const GArray *ruled_out = ballot->question->ruled_out;
    for (unsigned i = 0; i < ballot->entrants->len; i++) {
        const Entrant *entrant = ballot->entrants->pdata[i];
        if ((oid_is_set(&entrant->gist->merged) && entrant->lines <= 0) ||
            (ruled_out && oids_contain(ruled_out, &entrant->commit)))
            continue;
        if (!job_check(ballot->job, error) ||
            !commit_book_add(commits->commits, ballot->repo, &entrant->commit, error))
            return false;

        SuspectCommit suspect = { entrant->commit, weight_of(ballot, entrant),
                                  reasons_for(ballot, entrant) };
        if (commit_book_get(commits->commits, &entrant->commit)->is_boundary) {
            reasons_add(suspect.reasons, "history stops here, so it stands for all that is older");
            g_ptr_array_add(
                commits->remarks,
                g_strdup_printf("this shallow clone stops at %s; run git fetch --unshallow",
                                oid_short(&entrant->commit).text));
        }
        g_array_append_val(commits->ranked, suspect);
    }
    g_array_sort(commits->ranked, suspect_commit_order);
    return true;
}

static bool drop_cosmetic(SuspectCommits *commits, const Ballot *ballot, GError **error)
{
    for (unsigned i = 0; i < MIN(commits->ranked->len, CHECKED_COMMITS);) {
        bool is_cosmetic;
        if (!commit_is_cosmetic(ballot->repo, &suspect_commit_at(commits, i)->commit, &is_cosmetic,
                                ballot->job, error))
            return false;
        if (is_cosmetic)
            g_array_remove_index(commits->ranked, i);
        commits->cosmetic += is_cosmetic;
        i += !is_cosmetic;
    }
    return true;
}

static void share_out(GArray *ranked)
{
    double total = 0;
    for (unsigned i = 0; i < ranked->len; i++)
        total += g_array_index(ranked, SuspectCommit, i).score;
    for (unsigned i = 0; i < ranked->len; i++)
        g_array_index(ranked, SuspectCommit, i).score /= total;
}

static void check_related(SuspectCommits *commits, const Ballot *ballot)
{
    const CommitQuestion *question = ballot->question;
    const char *path =
        question->votes->len ? g_array_index(question->votes, Vote, 0).path : question->stray;
    if (!path || ballot->absent < question->votes->len)
        return;

    g_ptr_array_add(
        commits->remarks,
        g_strdup_printf("%s has none of the files that the failure points to, such as %s",
                        oid_short(&question->range.tip).text, path));

    /* A crash within a library may still name something that the best commit changed. */
    const Entrant *best =
        commits->ranked->len
            ? g_hash_table_lookup(ballot->by_commit, &suspect_commit_at(commits, 0)->commit)
            : NULL;
    commits->is_unrelated = !best || !(best->name || best->voted_file || best->test_file);
}

SuspectCommits *commits_rank(Repo *repo, const CommitQuestion *question, Job *job, GError **error)
{
    g_autoptr(SuspectCommits) commits = suspect_commits_new(&question->range);
    g_auto(Ballot) ballot = { repo, question, job, g_ptr_array_new_with_free_func(entrant_free),
                              oid_table_new(NULL, NULL) };
    if (!walk_commits(repo, &question->range, enter, &ballot, job, error) ||
        !ballot_count_lines(&ballot, error) || !ballot_count_changes(&ballot, error))
        return NULL;
    ballot_count_words(&ballot);
    if (!add_ranked(commits, &ballot, error) || !drop_cosmetic(commits, &ballot, error))
        return NULL;

    share_out(commits->ranked);
    check_related(commits, &ballot);
    return g_steal_pointer(&commits);
}

void suspect_commits_free(SuspectCommits *commits)
{
    g_array_unref(commits->ranked);
    g_hash_table_unref(commits->commits);
    g_ptr_array_unref(commits->remarks);
    g_free(commits);
}
