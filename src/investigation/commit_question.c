#include "investigation/commit_question.h"

#include "git/index.h"
#include "git/snapshot.h"
#include "git/work_tree.h"
#include "investigation/added.h"

#define VOTING_SUSPECTS 30
#define VOTING_LINES 10
#define VOTING_PLACES 5

/* What the failure says. The votes borrow their strings from it. */
typedef struct {
    GArray *votes;
    GStringChunk *strings;
    GString *tests, *log;
    GPtrArray *remarks;
    const char *stray;
} Facts;

static void facts_clear(Facts *facts)
{
    g_array_unref(facts->votes);
    g_string_chunk_free(facts->strings);
    g_string_free(facts->tests, true);
    g_string_free(facts->log, true);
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

static void hear_suspects(Facts *facts, const Suspects *suspects)
{
    for (size_t i = 0; i < MIN(suspects->ranked->len, VOTING_SUSPECTS); i++) {
        Vote vote =
            vote_for(facts, suspects_at(suspects, i)->name, suspects_at(suspects, i)->score);
        if (vote.function && vote.weight > 0)
            g_array_append_val(facts->votes, vote);
    }
    for (unsigned i = 0; i < suspects->failing->len; i++)
        g_string_append_printf(facts->tests, "%s\n",
                               ((const Test *)suspects->failing->pdata[i])->name);
}

/* A log names files as the build saw them, from its own folder or from the top of the disk. */
static void hear_place(const Project *project, Facts *facts, const Oid *bad, const char *path,
                       uint32_t line, double weight)
{
    g_autoptr(SourceFile) source = source_file_open(project, bad, path, NULL);
    if (source)
        g_array_append_val(facts->votes, ((Vote){ source->file.path, NULL, line, weight }));
    else if (!facts->stray)
        facts->stray = g_string_chunk_insert(facts->strings, path);
}

static void hear_log(const Project *project, Facts *facts, const Oid *bad, const Highlights *log)
{
    const TopCrash *crash = highlights_crash(log, 0);
    g_string_append_printf(facts->log, "%s\n", crash ? crash->cause : "");
    for (size_t i = 0; crash && i < MIN(crash->places->len, VOTING_PLACES); i++) {
        const CodePlace *place = &g_array_index(crash->places, CodePlace, i);
        hear_place(project, facts, bad, place->path, place->line, 1.0 / (double)(i + 1));
    }

    for (size_t i = 0; i < MIN(log->lines->len, VOTING_LINES); i++) {
        const TopLine *line = highlights_line(log, i);
        if (i && !line->stands_out)
            continue;
        g_string_append_printf(facts->log, "%s\n", line->message);

        Slice path;
        uint32_t number;
        g_autofree char *named =
            crash_find_place(slice_of(line->message), &path, &number) ? slice_dup(path) : NULL;
        if (named)
            hear_place(project, facts, bad, named, number, 1.0 / (double)(i + 2));
    }
}

G_GNUC_PRINTF(2, 3)
static void remark(Facts *facts, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_ptr_array_add(facts->remarks, g_strdup_vprintf(format, args));
    va_end(args);
}

static void hear_evidence(const CommitEvidence *evidence, Facts *facts, const Oid *bad)
{
    if (evidence->suspects)
        hear_suspects(facts, evidence->suspects);
    const Failures *failures = evidence->failures;
    for (unsigned i = 0;
         failures && failures_has_tests(failures) && i < MIN(failures->all->len, VOTING_SUSPECTS);
         i++)
        g_string_append_printf(facts->tests, "%s\n", failures_at(failures, i)->name);
    if (evidence->log) {
        hear_log(evidence->project, facts, bad, evidence->log);
        remark(facts, "no failing test has stacks, so the log's files, lines and names vote");
    } else if (!evidence->suspects) {
        remark(facts, "no failure is recorded, so only age ranks; culprit run records one");
    }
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

static bool find_good(Repo *repo, const char *named, const GArray *greens, Facts *facts,
                      const Oid *bad, Oid *good, GError **error)
{
    if (named && !repo_resolve(repo, named, good, error))
        return false;
    if (named && !commit_reaches(repo, bad, good, NULL))
        remark(facts, "%s is no ancestor of %s, so the range starts where they part", named,
               oid_short(bad).text);

    for (unsigned i = 0; greens && i < greens->len && !oid_is_set(good); i++)
        if (commit_reaches(repo, bad, &g_array_index(greens, Oid, i), NULL))
            *good = g_array_index(greens, Oid, i);
    if (!oid_is_set(good))
        remark(facts,
               "no good commit is known, so the whole history is ranked; --good REV narrows it");
    return true;
}

/* A confirmed function has the whole vote, whether it is among the suspects or not. */
static void heed_mark(Facts *facts, const Mark *mark, bool *has_confirmed, GArray *ruled_out)
{
    Oid commit;
    if (g_str_equal(mark->subject, MARK_ON_COMMIT) && mark->kind == MARK_RULED_OUT &&
        oid_parse(slice_of(mark->name), &commit))
        g_array_append_val(ruled_out, commit);
    Vote marked = vote_for(facts, mark->name, 1);
    if (!g_str_equal(mark->subject, MARK_ON_FUNCTION) || !marked.function)
        return;

    bool is_confirmed = mark->kind == MARK_CONFIRMED;
    for (unsigned i = facts->votes->len; i-- > 0;) {
        const Vote *vote = &g_array_index(facts->votes, Vote, i);
        if ((is_confirmed && !*has_confirmed) || (g_str_equal(vote->path, marked.path) &&
                                                  g_strcmp0(vote->function, marked.function) == 0))
            g_array_remove_index(facts->votes, i);
    }
    if (is_confirmed)
        g_array_append_val(facts->votes, marked);
    *has_confirmed |= is_confirmed;
}

SuspectCommits *commits_rank_for(const CommitEvidence *evidence, const CommitOptions *options,
                                 Job *job, GError **error)
{
    g_auto(Facts)
        facts = { g_array_new(false, false, sizeof(Vote)), g_string_chunk_new(1024),
                  g_string_new(NULL), g_string_new(NULL), g_ptr_array_new_with_free_func(g_free) };
    CommitRange range = { 0 };
    Oid committed;
    Repo *repo = evidence->project->repo;
    if (!find_bad(repo, options->bad, evidence->run, &facts, &committed, &range.tip, job, error) ||
        !find_good(repo, options->good, evidence->greens, &facts, &committed, &range.base, error) ||
        !index_ensure(repo, &committed, job, error))
        return NULL;
    hear_evidence(evidence, &facts, &committed);

    g_autoptr(GArray) ruled_out = g_array_new(false, false, sizeof(Oid));
    bool has_confirmed = false;
    for (unsigned i = 0; evidence->marks && i < evidence->marks->all->len; i++)
        heed_mark(&facts, marks_at(evidence->marks, i), &has_confirmed, ruled_out);

    CommitQuestion question = {
        range,     facts.votes, facts.tests->str, facts.log->len ? facts.log->str : NULL,
        ruled_out, facts.stray
    };
    g_autoptr(SuspectCommits) commits = commits_rank(repo, &question, job, error);
    if (!commits)
        return NULL;
    if (oid_equal(&range.base, &range.tip))
        remark(&facts,
               "%s is the good commit too, so look for a flaky test or a change of the machine",
               oid_short(&range.tip).text);
    for (unsigned i = 0; i < facts.remarks->len; i++)
        g_ptr_array_add(commits->remarks, g_strdup(facts.remarks->pdata[i]));
    return added_join_commits(options->candidates, repo, commits, error) ? g_steal_pointer(&commits)
                                                                         : NULL;
}
