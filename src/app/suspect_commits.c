#include "app/suspect_commits.h"

#include "app/evidence.h"
#include "app/failure.h"
#include "app/source_file.h"
#include "crash/crash.h"
#include "git/index.h"
#include "git/snapshot.h"
#include "git/work_tree.h"
#include "session/marks.h"
#include "session/recordings.h"
#include "spectrum/load.h"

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

static void hear_suspects(Facts *facts, const json_t *answer)
{
    const json_t *ranked = json_object_get(answer, "suspects");
    for (size_t i = 0; i < MIN(json_array_size(ranked), VOTING_SUSPECTS); i++) {
        const json_t *suspect = json_array_get(ranked, i);
        Vote vote =
            vote_for(facts, json_get_text(suspect, "name"), json_get_number(suspect, "score"));
        if (vote.function && vote.weight > 0)
            g_array_append_val(facts->votes, vote);
    }

    const json_t *tests = json_object_get(answer, "failing_tests");
    for (size_t i = 0; i < json_array_size(tests); i++)
        g_string_append_printf(facts->tests, "%s\n", json_string_value(json_array_get(tests, i)));
}

/* A log names files as the build saw them, from its own folder or from the top of the disk. */
static void hear_place(App *app, Facts *facts, const Oid *bad, const char *path, uint32_t line,
                       double weight)
{
    g_autoptr(SourceFile) source = source_file_open(app, bad, path, NULL);
    if (source)
        g_array_append_val(facts->votes, ((Vote){ source->file.path, NULL, line, weight }));
    else if (!facts->stray)
        facts->stray = g_string_chunk_insert(facts->strings, path);
}

static void hear_log(App *app, Facts *facts, const Oid *bad, const json_t *answer)
{
    const json_t *crash = json_array_get(json_object_get(answer, "crashes"), 0);
    const json_t *places = json_object_get(crash, "places");
    g_string_append_printf(facts->log, "%s\n", json_get_text(crash, "cause"));
    for (size_t i = 0; i < MIN(json_array_size(places), VOTING_PLACES); i++) {
        const json_t *place = json_array_get(places, i);
        hear_place(app, facts, bad, json_get_text(place, "path"),
                   (uint32_t)json_get_integer(place, "line"), 1.0 / (double)(i + 1));
    }

    const json_t *lines = json_object_get(answer, "lines");
    for (size_t i = 0; i < MIN(json_array_size(lines), VOTING_LINES); i++) {
        const json_t *line = json_array_get(lines, i);
        if (i && !json_is_true(json_object_get(line, "stands_out")))
            continue;
        const char *message = json_get_text(line, "message");
        g_string_append_printf(facts->log, "%s\n", message);

        Slice path;
        uint32_t number;
        g_autofree char *named =
            crash_find_place(slice_of(message), &path, &number) ? slice_dup(path) : NULL;
        if (named)
            hear_place(app, facts, bad, named, number, 1.0 / (double)(i + 2));
    }
}

/* The answer of @command on @paths, or on the stored @run; NULL if it has none. */
static json_t *ask(App *app, const char *command, const GPtrArray *paths, const Run *run, Job *job,
                   GError **error)
{
    if (!paths->len)
        return run ? failure_result(app, command, run->source, NULL, job, error) : NULL;

    g_autoptr(Request) request = request_new(command_find(command));
    for (unsigned i = 0; i < paths->len; i++)
        request_add_operand(request, paths->pdata[i]);
    request_set(request, OPTION_NO_SESSION, "");
    request_set(request, OPTION_TOP, G_STRINGIFY(VOTING_SUSPECTS));
    g_autoptr(Answer) answer = command_run(app, request, job, error);
    return answer ? json_incref(answer->json) : NULL;
}

static bool hear_evidence(App *app, Facts *facts, const GPtrArray *paths, const Run *run,
                          const Oid *bad, Job *job, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(json_t) suspects =
        run && run_has(run, EVIDENCE_STACKS) ? ask(app, "suspects", paths, run, job, &cause) : NULL;
    hear_suspects(facts, suspects);
    g_autoptr(json_t) log = !cause && !facts->votes->len && run && run_has(run, EVIDENCE_FAILED_LOG)
                                ? ask(app, "log", paths, run, job, &cause)
                                : NULL;
    if (cause)
        return error_pass(error, &cause);

    if (log) {
        hear_log(app, facts, bad, log);
        g_ptr_array_add(
            facts->remarks,
            g_strdup("no failing test has stacks, so the log's files, lines and names vote"));
    } else if (!suspects) {
        g_ptr_array_add(
            facts->remarks,
            g_strdup("no failure is recorded, so only age ranks; culprit run records one"));
    }
    return true;
}

/* A file that no reader of spectra knows is taken for a log. */
static Run *run_of_files(App *app, const GPtrArray *paths, Job *job, GError **error)
{
    g_autoptr(Run) run = run_new();
    bool is_folder = g_file_test(paths->pdata[0], G_FILE_TEST_IS_DIR);
    g_autoptr(Input) first = is_folder ? NULL : input_open(paths->pdata[0], job, error);
    if (!is_folder && !first)
        return NULL;
    if (first && g_str_equal(paths->pdata[0], "-"))
        app_keep_piped(app, first);

    EvidenceKind kind = !first || spectrum_knows(first) ? EVIDENCE_STACKS : EVIDENCE_FAILED_LOG;
    return evidence_add(app, run, paths, kind, job, error) ? g_steal_pointer(&run) : NULL;
}

/* Sets *@id to the failure that is meant when none is named, or to 0. */
static bool choose_run(Session *session, bool needs_green, int64_t *id, GError **error)
{
    int64_t regression = 0, with_log = 0, with_stacks = 0;
    if ((needs_green && !session_newest_regression(session, &regression, error)) ||
        !session_newest_run(session, EVIDENCE_FAILED_LOG, &with_log, error) ||
        !session_newest_run(session, EVIDENCE_STACKS, &with_stacks, error))
        return false;
    *id = regression ? regression : MAX(with_log, with_stacks);
    return true;
}

static bool find_run(App *app, const Request *request, const GPtrArray *paths, GoodNeed need,
                     Run **run, Job *job, GError **error)
{
    if (paths->len)
        return (*run = run_of_files(app, paths, job, error));

    Session *session = app_session(app, SESSION_EXISTING, NULL);
    int64_t id = request_number(request, OPTION_RUN, 0);
    bool needs_green = need == GOOD_IS_NEEDED && !request_has(request, OPTION_GOOD);
    if (session && !id && !choose_run(session, needs_green, &id, error))
        return false;
    if (!id)
        return true;

    session = app_session(app, SESSION_EXISTING, error);
    *run = session ? session_load_run(session, id, job, error) : NULL;
    if (*run)
        (*run)->source = id;
    if (*run && !request_has(request, OPTION_RUN) && !request_has(request, OPTION_QUIET))
        job_notice(job, "using run %" G_GINT64_FORMAT ": %s", id, (*run)->command);
    return *run != NULL;
}

/* The work tree counts as the bad end only while it is still the one that failed. */
static bool find_bad(Repo *repo, const Request *request, const Run *run, Facts *facts, Oid *base,
                     Oid *bad, Job *job, GError **error)
{
    const char *named = request_text(request, OPTION_BAD);
    const char *recorded = run ? run->commit : NULL;
    Oid head;
    if (!repo_resolve(repo, named ? named : recorded ? recorded : "HEAD", base, error))
        return false;
    *bad = *base;
    if (named || (recorded && !run->is_dirty))
        return true;

    if (repo_resolve(repo, "HEAD", &head, NULL) && oid_equal(&head, base) &&
        work_tree_is_dirty(repo))
        return snapshot_take(repo, bad, job, NULL) || job_check(job, error);
    if (recorded)
        g_ptr_array_add(
            facts->remarks,
            g_strdup("the run had uncommitted changes that are gone, and they may be the culprit"));
    return true;
}

static bool find_good(App *app, Repo *repo, const Request *request, const Run *run, Facts *facts,
                      const Oid *bad, Oid *good, GError **error)
{
    const char *named = request_text(request, OPTION_GOOD);
    if (named && !repo_resolve(repo, named, good, error))
        return false;
    if (named && !commit_reaches(repo, bad, good, NULL))
        g_ptr_array_add(
            facts->remarks,
            g_strdup_printf("%s is no ancestor of %s, so the range starts where they part", named,
                            oid_short(bad).text));

    Session *session =
        !named && run && run->source ? app_session(app, SESSION_EXISTING, NULL) : NULL;
    g_autoptr(GPtrArray) greens =
        session ? session_green_commits(session, run->source, NULL) : NULL;
    for (unsigned i = 0; greens && i < greens->len && !oid_is_set(good); i++)
        if (!repo_resolve(repo, greens->pdata[i], good, NULL) ||
            !commit_reaches(repo, bad, good, NULL))
            *good = (Oid){ 0 };
    if (!oid_is_set(good))
        g_ptr_array_add(
            facts->remarks,
            g_strdup(
                "no good commit is known, so the whole history is ranked; --good REV narrows it"));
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

static bool heed_marks(App *app, Facts *facts, GArray *ruled_out, GError **error)
{
    Session *session = app_session(app, SESSION_EXISTING, error);
    g_autoptr(Marks) marks = session ? session_load_marks(session, error) : NULL;
    bool has_confirmed = false;
    for (unsigned i = 0; marks && i < marks->all->len; i++)
        heed_mark(facts, marks_at(marks, i), &has_confirmed, ruled_out);
    return marks != NULL;
}

SuspectCommits *suspect_commits_ask(App *app, const Request *request, const GPtrArray *paths,
                                    GoodNeed need, Run **run, Job *job, GError **error)
{
    g_auto(Facts)
        facts = { g_array_new(false, false, sizeof(Vote)), g_string_chunk_new(1024),
                  g_string_new(NULL), g_string_new(NULL), g_ptr_array_new_with_free_func(g_free) };
    CommitRange range = { 0 };
    Oid committed;
    Repo *repo = app_repo(app, error);
    if (!repo || !find_run(app, request, paths, need, run, job, error) ||
        !find_bad(repo, request, *run, &facts, &committed, &range.tip, job, error) ||
        !find_good(app, repo, request, *run, &facts, &committed, &range.base, error) ||
        !hear_evidence(app, &facts, paths, *run, &committed, job, error) ||
        !index_ensure(repo, &committed, job, error))
        return NULL;

    g_autoptr(GArray) ruled_out = g_array_new(false, false, sizeof(Oid));
    if (request_has(request, OPTION_MARKS) && !heed_marks(app, &facts, ruled_out, error))
        return NULL;

    CommitQuestion question = {
        range,     facts.votes, facts.tests->str, facts.log->len ? facts.log->str : NULL,
        ruled_out, facts.stray
    };
    SuspectCommits *commits = commits_rank(repo, &question, job, error);
    if (commits && oid_equal(&range.base, &range.tip))
        g_ptr_array_add(
            facts.remarks,
            g_strdup_printf(
                "%s is the good commit too, so look for a flaky test or a change of the machine",
                oid_short(&range.tip).text));
    for (unsigned i = 0; commits && i < facts.remarks->len; i++)
        g_ptr_array_add(commits->remarks, g_strdup(facts.remarks->pdata[i]));
    return commits;
}
