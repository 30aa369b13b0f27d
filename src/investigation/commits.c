#include "investigation/commits.h"

#include "base/text.h"
#include "investigation/links.h"
#include "investigation/message_words.h"
#include "investigation/suspect_places.h"
#include "szz/candidates.h"

#include <math.h>

/*
 * The shares from which the first of each list is likely, with a good commit and with none. From
 * there on, at least four in five were right in projects that were left out of the fit.
 */
typedef struct {
    double commit, function, hunk;
} Thresholds;

static const Thresholds likely_shares = { 0.7, 0.7, 0.8 },
                        likely_shares_cold = { 0.9, 0.7, INFINITY };

/* The vote that a commit has without writing any suspect line, and the age that the latest has. */
#define LEAST_VOTE 0.02
#define LEAST_AGE 5

/*
 * Reading every change of a long history would take minutes. The latest commits are read, and those
 * that wrote most of the suspect lines, each until so many bytes of source have been.
 */
#define READ_COMMITS 300
#define READ_COMMITS_COLD 100
#define READ_WRITERS 60
#define READ_BYTES (12 << 20)

#define LISTED_HUNKS 20

/* One commit of the range. */
typedef struct {
    Oid commit;
    const Gist *gist;
    unsigned place;         /* from the latest, which is 0 */
    const LineVotes *votes; /* may be NULL */
    unsigned first, end;    /* of its parts */
} Entry;

typedef struct {
    Repo *repo;
    const CommitQuestion *question;
    Scoring *scoring;
    Job *job;
    bool is_cold;       /* no good commit is known */
    GArray *entries;    /* the latest first */
    GHashTable *votes;  /* of LineVotes */
    GHashTable *branch; /* the commits that the trunk lacks; empty if that is not known */
    unsigned absent;    /* votes for files that the bad commit lacks */
} Ranking;

static void ranking_clear(Ranking *ranking)
{
    g_array_unref(ranking->entries);
    g_clear_pointer(&ranking->votes, g_hash_table_unref);
    g_hash_table_unref(ranking->branch);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Ranking, ranking_clear)

static Entry *entry_at(const Ranking *ranking, unsigned index)
{
    return &g_array_index(ranking->entries, Entry, index);
}

/* The range. */

static bool add_entry(const Commit *commit, void *data, GError **error)
{
    Ranking *ranking = data;
    Entry entry = { commit->oid, gist_of(ranking->repo, &commit->oid, error),
                    .votes = g_hash_table_lookup(ranking->votes, &commit->oid) };
    if (!entry.gist)
        return false;

    const Entry *last = ranking->entries->len ? entry_at(ranking, ranking->entries->len - 1) : NULL;
    entry.place = last ? last->place + !oid_is_set(&last->gist->merged) : 0;
    g_array_append_val(ranking->entries, entry);
    return true;
}

static bool add_to_branch(const Commit *commit, void *data, GError **error G_GNUC_UNUSED)
{
    g_hash_table_add(data, g_memdup2(&commit->oid, sizeof commit->oid));
    return true;
}

static bool find_branch(Ranking *ranking, GError **error)
{
    CommitRange range = { .tip = ranking->question->range.tip };
    const char *trunk = ranking->question->trunk;
    if (!ranking->is_cold || !trunk || !repo_resolve(ranking->repo, trunk, &range.base, NULL))
        return true;
    if (!walk_commits(ranking->repo, &range, add_to_branch, ranking->branch, ranking->job, error))
        return false;
    if (g_hash_table_size(ranking->branch) == 1 && oid_is_uncommitted(&range.tip))
        g_hash_table_remove_all(ranking->branch);
    return true;
}

/* What experiments blame @entry for, or NULL. */
static const Cause *cause_of(const Ranking *ranking, const Entry *entry)
{
    return causes_find(ranking->question->causes, &entry->commit);
}

static bool is_candidate(const Ranking *ranking, const Entry *entry)
{
    return (!oid_is_set(&entry->gist->merged) || entry->votes || cause_of(ranking, entry)) &&
           !oids_contain(ranking->question->ruled_out, &entry->commit);
}

/* Reading the changes. */

static int greatest_first(const void *left, const void *right)
{
    return COMPARE(*(const double *)right, *(const double *)left);
}

static double least_read_vote(const Ranking *ranking)
{
    g_autoptr(GArray) shares = g_array_new(false, false, sizeof(double));
    for (unsigned i = 0; i < ranking->entries->len; i++)
        if (entry_at(ranking, i)->votes)
            g_array_append_vals(shares, &entry_at(ranking, i)->votes->share, 1);
    g_array_sort(shares, greatest_first);
    return shares->len > READ_WRITERS ? g_array_index(shares, double, READ_WRITERS - 1) : 0;
}

static bool read_changes(Ranking *ranking, GError **error)
{
    Scoring *scoring = ranking->scoring;
    unsigned latest = ranking->is_cold ? READ_COMMITS_COLD : READ_COMMITS;
    double least_vote = least_read_vote(ranking);
    for (unsigned i = 0; i < ranking->entries->len; i++) {
        Entry *entry = entry_at(ranking, i);
        if (!is_candidate(ranking, entry))
            continue;
        size_t budgets_spent = scoring_bytes_read(scoring) / READ_BYTES;
        bool is_recent = entry->place < latest && !budgets_spent;
        bool is_writer = entry->votes && entry->votes->share >= least_vote && budgets_spent < 2;
        bool is_read = (is_recent || is_writer || cause_of(ranking, entry) ||
                        oids_contain(ranking->question->confirmed, &entry->commit)) &&
                       !oid_is_set(&entry->gist->merged);
        if (!job_step(ranking->job, "Reading commits", i, ranking->entries->len, error))
            return false;

        g_autoptr(GArray) changes =
            is_read ? gist_changes(ranking->repo, &entry->commit, ranking->job, error) : NULL;
        entry->first = scoring_parts(scoring)->len;
        if ((is_read && !changes) ||
            !scoring_add(scoring, &entry->commit, &entry->gist->parent, changes,
                         is_recent || cause_of(ranking, entry) ? READ_CODE : READ_POINTED_TO,
                         ranking->job, error))
            return false;
        entry->end = scoring_parts(scoring)->len;
    }
    return true;
}

/* What is measured of a commit as a whole. */

static void set_for_commit(const Ranking *ranking, const Entry *entry, ChangeMeasure measure,
                           double value, const char *detail)
{
    for (unsigned i = entry->first; i < entry->end; i++)
        scoring_set(ranking->scoring, scoring_part(ranking->scoring, i), measure, value, detail);
}

/* @cold is the measure that adds to @measure where no good commit is known. */
static void set_with_cold(const Ranking *ranking, const Entry *entry, ChangeMeasure measure,
                          ChangeMeasure cold, double value, const char *detail)
{
    set_for_commit(ranking, entry, measure, value, detail);
    set_for_commit(ranking, entry, cold, ranking->is_cold ? value : 0, detail);
}

/* The file of a failing test that @entry changed, or NULL. */
static const char *changed_test_file(const Ranking *ranking, const Entry *entry)
{
    GPtrArray *files = scoring_clues(ranking->scoring)->symptoms->test_files;
    for (unsigned i = entry->first; i < entry->end; i++) {
        const ScoredPart *part = scoring_part(ranking->scoring, i);
        if (part->measures.values[MEASURE_FAILING_TEST_FILE] > 0 &&
            g_ptr_array_find(files, part->path, NULL))
            return part->path;
    }
    return NULL;
}

static GArray *compare_messages(const Ranking *ranking)
{
    g_autoptr(GPtrArray) gists = g_ptr_array_new();
    for (unsigned i = 0; i < ranking->entries->len; i++)
        g_ptr_array_add(gists, (Gist *)entry_at(ranking, i)->gist);
    return message_words_compare(gists,
                                 slice_of_string(scoring_clues(ranking->scoring)->symptoms->tests));
}

static void measure_hunk_marks(const Ranking *ranking, const Entry *entry)
{
    for (unsigned i = entry->first; ranking->question->marks && i < entry->end; i++) {
        ScoredPart *part = scoring_part(ranking->scoring, i);
        if (!part->has_hunk)
            continue;
        MarkKind mark = marks_find_hunk(ranking->question->marks, oid_hex(&entry->commit).text,
                                        change_path(&part->change), part->hunk.new_start);
        scoring_set(ranking->scoring, part, MEASURE_CONFIRMED, mark == MARK_CONFIRMED, "the hunk");
        scoring_set(ranking->scoring, part, MEASURE_RULED_OUT, mark == MARK_RULED_OUT, "the hunk");
    }
}

static bool is_first(const Entry *entry)
{
    return !oid_is_set(&entry->gist->parent) && !oid_is_uncommitted(&entry->commit);
}

static bool is_product(const Ranking *ranking, const char *path)
{
    return symptoms_file_kind(scoring_clues(ranking->scoring)->symptoms, path) == FILE_SOURCE;
}

static bool product_votes(const Ranking *ranking)
{
    const GArray *votes = ranking->question->votes;
    for (unsigned i = 0; i < votes->len; i++)
        if (is_product(ranking, g_array_index(votes, Vote, i).path))
            return true;
    return false;
}

/*
 * The first commit wrote all that no other has, so it is no sign that it wrote the failing test, or
 * the rule that runs it. The tests presumably passed then, unless it is a shallow clone's first
 * commit, which stands for all that are older.
 */
static void measure_first_commit(const Ranking *ranking, const Entry *entry)
{
    Commit commit = { 0 };
    bool is_root = commit_load(ranking->repo, &entry->commit, &commit, NULL) && !commit.is_boundary;
    for (unsigned i = entry->first; i < entry->end; i++) {
        ScoredPart *part = scoring_part(ranking->scoring, i);
        scoring_set(ranking->scoring, part, MEASURE_FIRST_SETUP,
                    part->path && !is_product(ranking, part->path), NULL);
        scoring_set(ranking->scoring, part, MEASURE_FIRST_COMMIT,
                    is_root && entry->place && part->measures.values[MEASURE_BEFORE_TEST] == 0,
                    NULL);
    }
}

static bool is_faulty(const Cause *cause, const ScoredPart *part)
{
    for (unsigned i = 0; part->has_hunk && i < cause->hunks->len; i++) {
        const FaultyHunk *hunk = cause_hunk(cause, i);
        bool is_same_function =
            hunk->function && part->function
                ? slice_equal(links_identifier(hunk->function), links_identifier(part->function))
                : !hunk->function && !part->function;
        if (is_same_function && g_str_equal(hunk->path, part->path))
            return true;
    }
    return false;
}

/* What has been seen to break the tests is not inert, whatever it looks like. */
static void measure_experiments(const Ranking *ranking, const Entry *entry)
{
    const Cause *cause = cause_of(ranking, entry);
    for (unsigned i = entry->first; cause && i < entry->end; i++) {
        ScoredPart *part = scoring_part(ranking->scoring, i);
        const char *finding = cause->certainty == CERTAINTY_PROVEN
                                  ? "experiments proved that it is the first bad commit"
                                  : "experiments point to it, though they have not proven it";
        scoring_set(ranking->scoring, part, MEASURE_TESTED, 1, finding);
        scoring_set(ranking->scoring, part, MEASURE_TESTED_HUNK, is_faulty(cause, part),
                    part->function ? part->function : part->path);
        part->measures.values[MEASURE_INERT] = part->measures.values[MEASURE_FIRST_SETUP] = 0;
    }
}

static void measure_commits(const Ranking *ranking)
{
    g_autoptr(GArray) messages = compare_messages(ranking);
    const char *test_file = NULL;
    for (unsigned i = 0; i < ranking->entries->len; i++) {
        const Entry *entry = entry_at(ranking, i);
        const MessageWords *words = &g_array_index(messages, MessageWords, i);
        g_autofree char *age = g_strdup_printf("%u commit%s before the latest", entry->place,
                                               text_plural(entry->place));
        set_with_cold(ranking, entry, MEASURE_AGE, MEASURE_AGE_COLD,
                      log1p((double)entry->place / LEAST_AGE), age);
        set_with_cold(ranking, entry, MEASURE_WORDS, MEASURE_WORDS_COLD, words->likeness,
                      words->shared);
        set_with_cold(ranking, entry, MEASURE_UNCOMMITTED, MEASURE_UNCOMMITTED_COLD,
                      oid_is_uncommitted(&entry->commit), NULL);
        if (entry->votes && (!is_first(entry) || product_votes(ranking)))
            set_with_cold(ranking, entry, MEASURE_LINES, MEASURE_LINES_COLD,
                          log1p(entry->votes->share / LEAST_VOTE), entry->votes->reason);

        set_for_commit(ranking, entry, MEASURE_BEFORE_BRANCH,
                       g_hash_table_size(ranking->branch) &&
                           !g_hash_table_contains(ranking->branch, &entry->commit),
                       ranking->question->trunk);
        set_for_commit(ranking, entry, MEASURE_BEFORE_TEST, test_file != NULL, test_file);
        set_for_commit(ranking, entry, MEASURE_CONFIRMED,
                       oids_contain(ranking->question->confirmed, &entry->commit), "the commit");
        if (is_first(entry))
            measure_first_commit(ranking, entry);
        measure_hunk_marks(ranking, entry);
        measure_experiments(ranking, entry);

        /* A test that is still being written has passed nowhere. */
        if (ranking->is_cold && !test_file && !oid_is_uncommitted(&entry->commit))
            test_file = changed_test_file(ranking, entry);
    }
}

/* The result. */

static void suspect_commit_clear(void *data)
{
    g_array_unref(((SuspectCommit *)data)->reasons);
}

static void suspect_hunk_clear(void *data)
{
    SuspectHunk *hunk = data;
    g_free(hunk->function);
    g_free(hunk->diff);
    g_array_unref(hunk->reasons);
}

GArray *suspect_hunks_new(void)
{
    GArray *hunks = g_array_new(false, false, sizeof(SuspectHunk));
    g_array_set_clear_func(hunks, suspect_hunk_clear);
    return hunks;
}

static void suspect_function_clear(void *data)
{
    g_free(((SuspectFunction *)data)->name);
    g_array_unref(((SuspectFunction *)data)->reasons);
}

SuspectCommits *suspect_commits_new(const CommitRange *range)
{
    SuspectCommits *commits = g_atomic_rc_box_new(SuspectCommits);
    *commits = (SuspectCommits){ .range = *range,
                                 .ranked = g_array_new(false, false, sizeof(SuspectCommit)),
                                 .commits = commit_book_new(),
                                 .remarks = g_ptr_array_new_with_free_func(g_free),
                                 .hunks = suspect_hunks_new(),
                                 .functions = g_array_new(false, false, sizeof(SuspectFunction)) };
    g_array_set_clear_func(commits->ranked, suspect_commit_clear);
    g_array_set_clear_func(commits->functions, suspect_function_clear);
    return commits;
}

static void suspect_commits_clear(void *data)
{
    SuspectCommits *commits = data;
    g_array_unref(commits->ranked);
    g_array_unref(commits->hunks);
    g_array_unref(commits->functions);
    g_hash_table_unref(commits->commits);
    g_ptr_array_unref(commits->remarks);
    g_clear_pointer(&commits->scoring, scoring_free);
}

void suspect_commits_free(SuspectCommits *commits)
{
    g_atomic_rc_box_release_full(commits, suspect_commits_clear);
}

int suspect_commit_order(const void *left, const void *right)
{
    return COMPARE(((const SuspectCommit *)right)->score, ((const SuspectCommit *)left)->score);
}

static bool is_cosmetic(const Ranking *ranking, const Entry *entry)
{
    for (unsigned i = entry->first; i < entry->end; i++) {
        const ScoredPart *part = scoring_part(ranking->scoring, i);
        if (!part->is_layout || part->measures.values[MEASURE_INERT] == 0 ||
            part->change.old_path != part->change.new_path)
            return false;
    }
    return true;
}

/* Returns its heaviest part. */
static const ScoredPart *weigh_commit(const Ranking *ranking, const Entry *entry, double *weight)
{
    const ScoredPart *best = scoring_part(ranking->scoring, entry->first);
    *weight = 0;
    for (unsigned i = entry->first; i < entry->end; i++) {
        const ScoredPart *part = scoring_part(ranking->scoring, i);
        *weight += part->weight;
        if (part->weight > best->weight)
            best = part;
    }
    return best;
}

static void note_boundary(SuspectCommits *commits, const SuspectCommit *suspect)
{
    if (!commit_book_get(commits->commits, &suspect->commit)->is_boundary)
        return;
    reasons_add(suspect->reasons,
                "the clone's history stops here, so the cause may be any older commit");
    g_ptr_array_add(commits->remarks,
                    g_strdup_printf("this shallow clone stops at %s; run git fetch --unshallow",
                                    oid_short(&suspect->commit).text));
}

/* Sets *@leader to the heaviest part of the heaviest commit. */
static bool add_ranked(SuspectCommits *commits, const Ranking *ranking, const ScoredPart **leader,
                       GError **error)
{
    double total = 0, most = 0;
    for (unsigned i = 0; i < ranking->entries->len; i++) {
        const Entry *entry = entry_at(ranking, i);
        commits->ruled_out += oids_contain(ranking->question->ruled_out, &entry->commit);
        if (entry->first == entry->end)
            continue;
        if (is_cosmetic(ranking, entry)) {
            commits->cosmetic++;
            continue;
        }
        if (!job_check(ranking->job, error) ||
            !commit_book_add(commits->commits, ranking->repo, &entry->commit, error))
            return false;

        SuspectCommit suspect = { entry->commit };
        const ScoredPart *best = weigh_commit(ranking, entry, &suspect.score);
        suspect.reasons = part_reasons(best);
        if (!entry->place && !oid_is_uncommitted(&entry->commit))
            reasons_add(suspect.reasons, "it is the latest commit");
        note_boundary(commits, &suspect);
        g_array_append_val(commits->ranked, suspect);
        total += suspect.score;
        if (suspect.score > most) {
            most = suspect.score;
            *leader = best;
        }
    }

    for (unsigned i = 0; i < commits->ranked->len; i++)
        g_array_index(commits->ranked, SuspectCommit, i).score /= total;
    g_array_sort(commits->ranked, suspect_commit_order);
    return true;
}

static void check_related(SuspectCommits *commits, const Ranking *ranking)
{
    const GArray *votes = ranking->question->votes;
    const char *path = votes->len ? g_array_index(votes, Vote, 0).path
                                  : scoring_clues(ranking->scoring)->symptoms->stray;
    if (!path || ranking->absent < votes->len)
        return;

    g_ptr_array_add(
        commits->remarks,
        g_strdup_printf("%s has none of the files that the failure points to, such as %s",
                        oid_short(&commits->range.tip).text, path));
    commits->is_unrelated = true;
}

/* A crash within a library may still name something that the best commit changed. */
static bool is_named(const ScoredPart *part)
{
    const float *values = part->measures.values;
    return measures_are_named(&part->measures) || values[MEASURE_NAMED_FILE] > 0 ||
           values[MEASURE_FAILING_TEST_FILE] > 0 || values[MEASURE_STOPPED] > 0;
}

static Certainty certainty_of(double share, double threshold)
{
    return share >= threshold ? CERTAINTY_LIKELY : CERTAINTY_GUESS;
}

/* A share says how a commit stands against the others, which is nothing if none is tied to the
 * failure. */
static void judge(SuspectCommits *commits, const ScoredPart *leader)
{
    commits->is_unrelated &= !leader || !is_named(leader);
    commits->has_signal = leader && measures_point(&leader->measures) && !commits->is_unrelated;
    if (!commits->has_signal || leader->measures.values[MEASURE_RULED_OUT] > 0)
        return;

    const Thresholds *likely =
        oid_is_set(&commits->range.base) ? &likely_shares : &likely_shares_cold;

    /* The first commit of all, or of a shallow clone, is no change to anything. */
    if (oid_is_set(&leader->parent))
        commits->commit_certainty =
            certainty_of(suspect_commit_at(commits, 0)->score, likely->commit);
    if (commits->functions->len && (oid_is_set(&leader->parent) || commits->ranked->len == 1))
        commits->function_certainty =
            certainty_of(suspect_function_at(commits, 0)->score, likely->function);
    if (commits->hunks->len && oid_is_set(&leader->parent))
        commits->hunk_certainty =
            certainty_of(suspect_hunk_at(commits->hunks, 0)->score, likely->hunk);
}

SuspectCommits *commits_rank(Repo *repo, const CommitQuestion *question, Clues *clues, Job *job,
                             GError **error)
{
    g_autoptr(SuspectCommits) commits = suspect_commits_new(&question->range);
    commits->scoring = scoring_new(repo, clues);
    commits->heeds_marks = question->marks;
    g_auto(Ranking) ranking = { repo,
                                question,
                                commits->scoring,
                                job,
                                .is_cold = !oid_is_set(&question->range.base),
                                .entries = g_array_new(false, false, sizeof(Entry)),
                                .branch = oid_table_new(g_free, NULL) };
    ranking.votes =
        line_votes_count(repo, &question->range.tip, question->votes, &ranking.absent, job, error);
    if (!ranking.votes || !walk_commits(repo, &question->range, add_entry, &ranking, job, error) ||
        !find_branch(&ranking, error) || !read_changes(&ranking, error))
        return NULL;
    measure_commits(&ranking);
    scoring_finish(commits->scoring);

    const ScoredPart *leader = NULL;
    if (!add_ranked(commits, &ranking, &leader, error) ||
        !suspect_hunks_list(commits->scoring, repo, LISTED_HUNKS, false, commits->hunks, job,
                            error))
        return NULL;
    suspect_functions_list(commits->scoring, repo,
                           (FunctionEvidence){ !ranking.is_cold, question->has_passing_tests },
                           commits->functions);
    check_related(commits, &ranking);
    judge(commits, leader);
    return g_steal_pointer(&commits);
}

GArray *suspect_hunks_among(const SuspectCommits *commits, Repo *repo, const Oid *commit,
                            const Oid *parent, const GArray *changes, Job *job, GError **error)
{
    g_assert(commits->scoring);
    g_autoptr(Scoring) scoring = scoring_new_beside(repo, commits->scoring);
    g_autoptr(GArray) hunks = suspect_hunks_new();
    if (!scoring_add(scoring, commit, parent, changes, READ_ALL, job, error))
        return NULL;
    scoring_finish(scoring);
    if (!suspect_hunks_list(scoring, repo, SIZE_MAX, true, hunks, job, error))
        return NULL;
    return g_steal_pointer(&hunks);
}

GArray *suspect_hunks_of(const SuspectCommits *commits, Repo *repo, const Oid *commit, Job *job,
                         GError **error)
{
    const Gist *gist = gist_of(repo, commit, error);
    g_autoptr(GArray) changes = gist ? gist_changes(repo, commit, job, error) : NULL;
    return changes ? suspect_hunks_among(commits, repo, commit, &gist->parent, changes, job, error)
                   : NULL;
}
