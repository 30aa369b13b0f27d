#include "investigation/verdict.h"

#include "investigation/run_choice.h"
#include "investigation/stale.h"
#include "investigation/standing_causes.h"
#include "investigation/verdict_code.h"
#include "szz/sentences.h"

/* The log may name another of the first few suspects, which is worth as much to know. */
#define NEAR_SUSPECTS 5

/* So many of the latest green runs are searched for one at a commit that others have. */
#define SHARED_GREENS 20

void verdict_free(Verdict *verdict)
{
    g_clear_pointer(&verdict->run, run_free);
    g_clear_pointer(&verdict->stacks, run_free);
    g_clear_pointer(&verdict->log, run_free);
    g_ptr_array_unref(verdict->machine);
    g_clear_pointer(&verdict->marks, marks_free);
    g_clear_pointer(&verdict->notes, notes_free);
    g_clear_pointer(&verdict->failures, failures_free);
    g_hash_table_unref(verdict->files);
    g_clear_pointer(&verdict->causes, causes_free);
    g_clear_pointer(&verdict->book, g_hash_table_unref);
    g_clear_pointer(&verdict->suspects, suspects_free);
    g_clear_pointer(&verdict->commits, suspect_commits_free);
    g_clear_pointer(&verdict->highlights, highlights_free);
    g_clear_pointer(&verdict->similar, similar_free);
    for (Engine engine = 0; engine < ENGINE_COUNT; engine++)
        g_clear_error(&verdict->best[engine].error);
    g_clear_pointer(&verdict->commit_hunks, g_array_unref);
    g_free(verdict->function.name);
    g_clear_pointer(&verdict->function.writers, suspect_commits_free);
    g_clear_pointer(&verdict->sharing.forge, forge_free);
    g_free(verdict);
}

const char *verdict_bug_key(const Bug *bug)
{
    if (bug->url && *bug->url)
        return bug->url;
    return bug->fix_commit ? bug->fix_commit : "";
}

const Failure *verdict_crashed(const Verdict *verdict)
{
    for (unsigned i = 0; verdict->failures && i < verdict->failures->all->len; i++) {
        const Failure *failure = failures_at(verdict->failures, i);
        if (failure->has_crashed && !failure_is_leak(failure))
            return failure;
    }
    return NULL;
}

const char *verdict_file_of(const Verdict *verdict, const Failure *failure)
{
    return g_hash_table_lookup(verdict->files, failure);
}

/* A runner may give only the end of a path, and a message may only look as if it had one. */
static void find_files(Verdict *verdict, const Project *project)
{
    Oid tested = run_tested_commit(verdict->run);
    const Failure *crashed = verdict_crashed(verdict);
    bool has_first[VERDICT_GROUPS + 1] = { false };
    for (unsigned i = 0; verdict->failures && i < verdict->failures->all->len; i++) {
        Failure *failure = failures_at(verdict->failures, i);
        bool is_first = failure->group <= VERDICT_GROUPS && !has_first[failure->group];
        if (is_first)
            has_first[failure->group] = true;
        if (!failure->path || (!is_first && failure != crashed))
            continue;
        g_autoptr(SourceFile) file = source_file_open(project, &tested, failure->path, NULL);
        if (file || !project->repo)
            g_hash_table_insert(verdict->files, failure,
                                file ? (char *)file->file.path : failure->path);
    }
}

/* What the verdict asks of a row of any engine. */
typedef struct {
    MarkKind mark;
    bool is_weak;
} Standing;

/* With a good commit, the range itself is evidence. Without, the ranking would be by age alone. */
static bool is_unrelated(const SuspectCommits *commits)
{
    return commits->is_unrelated && !oid_is_set(&commits->range.base);
}

static bool lacks_signal(const SuspectCommits *commits)
{
    return !commits->has_signal && !oid_is_set(&commits->range.base);
}

static Standing standing_of_suspect(const Verdict *verdict, size_t place)
{
    const Suspect *suspect = suspects_at(verdict->suspects, place);
    return (Standing){ marks_find(verdict->marks, MARK_ON_FUNCTION, suspect->name),
                       !suspect->counts.ef };
}

static Standing standing_of_commit(const Verdict *verdict, size_t place)
{
    const Oid *commit = &suspect_commit_at(verdict->commits, place)->commit;
    return (Standing){ marks_find(verdict->marks, MARK_ON_COMMIT, oid_hex(commit).text),
                       is_unrelated(verdict->commits) || lacks_signal(verdict->commits) };
}

static Standing standing_of_line(const Verdict *verdict, size_t place)
{
    const TopLine *line = highlights_line(verdict->highlights, place);
    const char *digest = run_log_digest(verdict->log, line->log);
    g_autofree char *name = g_strdup_printf("%s:%u", digest ? digest : "", line->line);
    MarkKind mark = marks_find(verdict->marks, MARK_ON_LINE, name);
    bool tells = line->stands_out && links_is_of_failure(line->message, verdict->failures);
    return (Standing){ mark, !tells && mark != MARK_CONFIRMED };
}

/* The history is searched whole, so most of its commits fix nothing. */
static bool is_other_fix(const Verdict *verdict, const Bug *bug)
{
    Oid fix = { 0 };
    if (bug->fix_commit && oid_parse(slice_of(bug->fix_commit), &fix) &&
        oid_equal(&fix, &verdict->commit))
        return false;
    return bug->is_commit ? sentences_tell_of_fix(slice_of(bug->title)) : bug->state != BUG_OPEN;
}

static Standing standing_of_match(const Verdict *verdict, size_t place)
{
    const Match *match = verdict->similar->matches->pdata[place];
    MarkKind mark = marks_find(verdict->marks, MARK_ON_BUG, verdict_bug_key(match->bug));
    bool is_close = is_other_fix(verdict, match->bug) && verdict_likeness(verdict, match);
    return (Standing){ mark, !is_close && mark != MARK_CONFIRMED };
}

/* A confirmed row comes first, and one that is ruled out or too weak is passed over. */
static void pick_row(Verdict *verdict, Engine engine, size_t rows,
                     Standing (*standing_of)(const Verdict *verdict, size_t place))
{
    size_t first[MARK_PINNED + 1] = { 0 };
    for (size_t place = rows; place-- > 0;) {
        Standing standing = standing_of(verdict, place);
        if (!standing.is_weak)
            first[standing.mark] = place + 1;
    }

    BestRow *pick = &verdict->best[engine];
    pick->is_confirmed = first[MARK_CONFIRMED];
    pick->rank = first[pick->is_confirmed ? MARK_CONFIRMED : MARK_NONE];
    if (!pick->rank)
        pick->lack = first[MARK_RULED_OUT] ? LACK_RULED_OUT : LACK_WEAK;
}

static void note_lack(BestRow *pick, const void *result)
{
    if (!result)
        pick->lack = pick->error ? LACK_FAILED : LACK_EVIDENCE;
}

/* An engine that cannot answer hides no other. */
static void ask_engines(Verdict *verdict, Investigation *chosen, Investigation *stacks,
                        Investigation *log, Job *job)
{
    BestRow *best = verdict->best;
    if (stacks)
        verdict->suspects = investigation_suspects(stacks, job, &best[ENGINE_SUSPECTS].error);
    if (investigation_project(chosen)->repo)
        verdict->commits =
            investigation_commits(stacks ? stacks : chosen, job, &best[ENGINE_COMMITS].error);
    else
        project_check_repo(investigation_project(chosen), &best[ENGINE_COMMITS].error);
    if (log)
        verdict->highlights = investigation_highlights(log, job, &best[ENGINE_LOG].error);
    note_lack(&best[ENGINE_SUSPECTS], verdict->suspects);
    note_lack(&best[ENGINE_COMMITS], verdict->commits);
    note_lack(&best[ENGINE_LOG], verdict->highlights);

    if (verdict->suspects)
        pick_row(verdict, ENGINE_SUSPECTS, verdict->suspects->ranked->len, standing_of_suspect);
    if (verdict->commits)
        pick_row(verdict, ENGINE_COMMITS, verdict->commits->ranked->len, standing_of_commit);
    if (verdict->commits && verdict->commits->ruled_out && !verdict->commits->ranked->len)
        best[ENGINE_COMMITS].lack = LACK_RULED_OUT;
    if (verdict->commits && lacks_signal(verdict->commits))
        best[ENGINE_COMMITS].lack = LACK_SIGNAL;
    if (verdict->commits && is_unrelated(verdict->commits))
        best[ENGINE_COMMITS].lack = LACK_UNRELATED;
    if (verdict->highlights)
        pick_row(verdict, ENGINE_LOG, verdict->highlights->lines->len, standing_of_line);
}

static void pick_similar(Verdict *verdict, Investigation *log, Job *job)
{
    BestRow *pick = &verdict->best[ENGINE_SIMILAR];
    verdict->similar = log ? investigation_similar(log, job, &pick->error) : NULL;
    note_lack(pick, verdict->similar);
    if (verdict->similar)
        pick_row(verdict, ENGINE_SIMILAR, verdict->similar->matches->len, standing_of_match);
}

/* One that was confirmed for an earlier failure lies outside this run's range. */
static bool is_in_range(const Verdict *verdict, Repo *repo, const Oid *commit, Job *job)
{
    const Oid *good = &verdict->commits->range.base;
    Oid bad;
    return repo_resolve(repo, verdict->run->commit ? verdict->run->commit : "HEAD", &bad, NULL) &&
           commit_reaches(repo, &bad, commit, job) &&
           !(oid_is_set(good) && commit_reaches(repo, good, commit, job));
}

static void find_confirmed(Verdict *verdict, Repo *repo, Job *job)
{
    Confirmation *found = &verdict->confirmed;
    for (size_t i = verdict->marks->all->len; i-- > 0;) {
        const Mark *mark = marks_at(verdict->marks, i);
        bool is_other = mark->command && g_strcmp0(mark->command, verdict->run->command) != 0;
        bool is_better = !oid_is_set(&found->commit) || (found->other_command && !is_other);
        Oid commit;
        if (is_better && mark->kind == MARK_CONFIRMED &&
            g_str_equal(mark->subject, MARK_ON_COMMIT) &&
            oid_parse(slice_of(mark->name), &commit) && is_in_range(verdict, repo, &commit, job))
            *found = (Confirmation){ commit, g_str_equal(mark->by, MARK_BY_BISECT),
                                     is_other ? mark->command : NULL };
    }
}

static void take_causes(Verdict *verdict, Investigation *chosen, const GPtrArray *runs, Repo *repo)
{
    verdict->causes = standing_causes(chosen, verdict_doubts_code(verdict) ? NULL : runs,
                                      verdict->marks, verdict->failures);
    const Cause *cause;
    for (size_t i = 0; (cause = causes_at(verdict->causes, i)); i++)
        if (oid_is_set(&cause->commit) && !oid_is_uncommitted(&cause->commit))
            commit_book_add(verdict->book, repo, &cause->commit, NULL);
}

static size_t rank_of(const Verdict *verdict, const Oid *commit)
{
    for (size_t i = 0; i < verdict->commits->ranked->len; i++)
        if (commit_is_same(&suspect_commit_at(verdict->commits, i)->commit, commit))
            return i + 1;
    return 0;
}

/* A guess must be among the commits that experiments have left. */
static void guess_among_candidates(Verdict *verdict)
{
    BestRow *pick = &verdict->best[ENGINE_COMMITS];
    const GArray *candidates = verdict->causes->candidates;
    for (unsigned i = 0; i < candidates->len && !pick->lack; i++) {
        size_t rank = rank_of(verdict, &g_array_index(candidates, Oid, i));
        if (rank && standing_of_commit(verdict, rank - 1).mark != MARK_RULED_OUT) {
            pick->rank = rank;
            return;
        }
    }
}

static void pick_commit(Verdict *verdict, Repo *repo, Job *job)
{
    BestRow *pick = &verdict->best[ENGINE_COMMITS];
    const Cause *cause = causes_at(verdict->causes, 0);
    if (cause ||
        (verdict->causes && (verdict->causes->is_outside || verdict->causes->is_shallow))) {
        verdict->commit = cause ? cause->commit : (Oid){ 0 };
        *pick = (BestRow){ rank_of(verdict, &verdict->commit), .lack = LACK_SETTLED };
        return;
    }

    if (verdict->marks)
        find_confirmed(verdict, repo, job);
    if (oid_is_set(&verdict->confirmed.commit)) {
        verdict->commit = verdict->confirmed.commit;
        verdict->commit_certainty = CERTAINTY_LIKELY;
        *pick = (BestRow){ rank_of(verdict, &verdict->commit), .is_confirmed = true };
        return;
    }
    if (verdict->causes)
        guess_among_candidates(verdict);
    if (pick->rank)
        verdict->commit = suspect_commit_at(verdict->commits, pick->rank - 1)->commit;
    if (pick->rank == 1 && !verdict_doubts_code(verdict))
        verdict->commit_certainty = verdict->commits->commit_certainty;
}

static void find_mention(Verdict *verdict)
{
    size_t first = verdict->best[ENGINE_SUSPECTS].rank - 1;
    size_t end = MIN(verdict->suspects->ranked->len, first + NEAR_SUSPECTS);
    for (size_t place = first; place < end && !verdict->mentioned; place++) {
        g_autoptr(GArray) mentions =
            links_mentions(verdict->highlights, suspects_at(verdict->suspects, place)->name);
        if (mentions->len && standing_of_suspect(verdict, place).mark != MARK_RULED_OUT) {
            verdict->mentioned = place + 1;
            verdict->mention = g_array_index(mentions, Mention, 0);
        }
    }
}

static void link_line(Verdict *verdict, const Project *project)
{
    const TopLine *line = highlights_line(verdict->highlights, verdict->best[ENGINE_LOG].rank - 1);
    const TopCrash *crash;
    for (size_t i = 0; (crash = highlights_crash(verdict->highlights, i)); i++) {
        if (crash->line != line->line || !g_str_equal(crash->log, line->log) || !crash->places->len)
            continue;

        const CodePlace *place = &g_array_index(crash->places, CodePlace, 0);
        Oid tested = run_tested_commit(verdict->run);
        g_autoptr(SourceFile) file = source_file_open(project, &tested, place->path, NULL);
        if (file)
            verdict->crash = (ProjectPlace){ file->file.path, place->line };
        return;
    }
}

static NextStep step_after_experiments(const Verdict *verdict)
{
    if (verdict->causes->is_stopped)
        return NEXT_RESUME;
    if (verdict->causes->is_tried)
        return NEXT_PROVE;
    if (verdict->causes->is_shallow)
        return NEXT_UNSHALLOW;
    if (!verdict->causes->all->len || !oid_is_set(&verdict->commit))
        return NEXT_OPEN;
    return oid_is_uncommitted(&verdict->commit) ? NEXT_SHOW_CHANGES : NEXT_SHOW_COMMIT;
}

static NextStep next_step(const Verdict *verdict, Repo *repo)
{
    const MachineFault *fault = verdict->machine->len ? verdict->machine->pdata[0] : NULL;
    if (verdict->causes)
        return step_after_experiments(verdict);
    if (verdict->best[ENGINE_COMMITS].is_confirmed && !verdict->confirmed.is_bisected)
        return NEXT_SHOW_COMMIT;
    if (verdict->run->outcome == RUN_INTERRUPTED ||
        (verdict->run->command && fault && machine_fault_comes_first(fault)))
        return NEXT_RETRY;
    if (verdict->run->command && verdict->run->id && verdict->commits)
        return NEXT_PROVE;
    if (oid_is_uncommitted(&verdict->commit))
        return NEXT_SHOW_CHANGES;
    bool lacks_history =
        verdict->commits && !oid_is_set(&verdict->commits->range.base) && repo_is_shallow(repo);
    return lacks_history ? NEXT_UNSHALLOW : NEXT_OPEN;
}

/* Only the newest failure is joined with another run of files. */
static Investigation *open_beside(Investigation *chosen, const GPtrArray *runs, EvidenceKind kind,
                                  Job *job)
{
    int64_t id = investigation_run(chosen)->id;
    if (run_has(investigation_run(chosen), kind))
        return investigation_other(chosen, id, job, NULL);

    int64_t other = id ? run_id(runs_beside(runs, id, kind)) : 0;
    bool joins = other && id == run_id(runs_latest(runs, LATEST_FAILURE)) &&
                 !investigation_is_narrowed(chosen);
    return joins ? investigation_other(chosen, other, job, NULL) : NULL;
}

/* Where stacks and a log came as files, the log says more of each test, if it names any. */
static Failures *find_failures(Investigation *stacks, Investigation *log, Job *job)
{
    g_autoptr(Failures) logged = log ? investigation_failures(log, job, NULL) : NULL;
    if (!stacks || stacks == log || (logged && failures_has_tests(logged)))
        return g_steal_pointer(&logged);
    return investigation_failures(stacks, job, NULL);
}

static bool is_cloned(Repo *repo, const Oid *commit, Job *job)
{
    return commit_spread(repo, commit, job) == SPREAD_CLONES;
}

/* A CI job tests a pull request as a merge that it made for the purpose. */
static void find_sharing(Verdict *verdict, Repo *repo, const GPtrArray *runs, Job *job)
{
    Sharing *sharing = &verdict->sharing;
    g_autoptr(GArray) greens = runs_green_commits(runs, verdict->run);
    for (unsigned i = 0; i < MIN(greens->len, SHARED_GREENS) && !oid_is_set(&sharing->green); i++)
        if (is_cloned(repo, &g_array_index(greens, Oid, i), job))
            sharing->green = g_array_index(greens, Oid, i);

    Oid oid;
    Commit tested = { 0 };
    if (!verdict->run->commit || !oid_parse(slice_of(verdict->run->commit), &oid) ||
        !commit_load(repo, &oid, &tested, NULL))
        return;
    Spread spread = commit_spread(repo, &oid, job);
    sharing->is_cloned = spread == SPREAD_CLONES;
    if (!sharing->is_cloned && tested.parent_count == 2 &&
        is_cloned(repo, commit_parent(&tested, 0), job)) {
        sharing->merged[0] = *commit_parent(&tested, 0);
        sharing->merged[1] = *commit_parent(&tested, 1);
        sharing->is_cloned = is_cloned(repo, &sharing->merged[1], job);
    }

    sharing->forge = forge_of_repo(repo);
    sharing->shows_tested = sharing->forge && spread != SPREAD_LOCAL && !verdict->run->is_dirty;
    sharing->shows_blamed = sharing->forge && commit_book_get(verdict->book, &verdict->commit) &&
                            commit_spread(repo, &verdict->commit, job) != SPREAD_LOCAL;
}

static void examine_failure(Verdict *verdict, Investigation *chosen, Investigation *log,
                            const GPtrArray *runs, Job *job)
{
    const Project *project = investigation_project(chosen);
    g_autoptr(Investigation) stacks = open_beside(chosen, runs, EVIDENCE_STACKS, job);
    verdict->stacks = stacks ? run_ref(investigation_run(stacks)) : NULL;
    verdict->log = log ? run_ref(investigation_run(log)) : NULL;

    g_autoptr(GError) cause = NULL;
    if (!machine_examine(log ? verdict->log : verdict->run, verdict->machine, job, &cause))
        job_notice(job, "cannot check the log for machine problems: %s", cause->message);
    machine_find_flaky(chosen, runs, verdict->machine, job);
    machine_find_outside(chosen, runs, verdict->machine);

    verdict->failures = find_failures(stacks, log, job);
    find_files(verdict, project);
    ask_engines(verdict, chosen, stacks, log, job);
    if (verdict->commits) {
        take_causes(verdict, chosen, runs, project->repo);
        pick_commit(verdict, project->repo, job);
    }
    if (oid_is_set(&verdict->commit) && !oid_is_uncommitted(&verdict->commit))
        commit_book_add(verdict->book, project->repo, &verdict->commit, NULL);
    verdict_pick_code(verdict, stacks ? stacks : chosen, job);
    if (verdict->best[ENGINE_SUSPECTS].rank)
        find_mention(verdict);
    if (verdict->best[ENGINE_LOG].rank)
        link_line(verdict, project);
    verdict->next = next_step(verdict, project->repo);
}

static GPtrArray *list_runs(const Investigation *chosen, GError **error)
{
    Session *session = investigation_session(chosen);
    return session ? session_list_runs(session, error) : g_ptr_array_new();
}

static bool examine_run(Verdict *verdict, Investigation *chosen, Job *job, GError **error)
{
    const Run *run = verdict->run = run_ref(investigation_run(chosen));
    if (run->outcome == RUN_OF_FILES && !run_has(run, EVIDENCE_STACKS) &&
        !run_has(run, EVIDENCE_FAILED_LOG))
        return error_set(error, ERROR_NOT_FOUND,
                         "run %" G_GINT64_FORMAT " has neither stacks nor a failed log; "
                         "culprit session runs lists the others",
                         run->id);

    g_autoptr(GPtrArray) runs = list_runs(chosen, error);
    if (!runs)
        return false;
    if (run->outcome == RUN_GREEN) {
        verdict->older_red = run_id(runs_red_before(runs, run));
        verdict->next = verdict->older_red ? NEXT_OLDER_RED : NEXT_KEEP_RUNNING;
    } else {
        g_autoptr(Investigation) log = open_beside(chosen, runs, EVIDENCE_FAILED_LOG, job);
        examine_failure(verdict, chosen, log, runs, job);
        verdict_find_writers(verdict, investigation_project(chosen), job);
        pick_similar(verdict, log, job);
    }
    if (investigation_project(chosen)->repo)
        find_sharing(verdict, investigation_project(chosen)->repo, runs, job);
    return job_check(job, error);
}

static Verdict *verdict_new(void)
{
    Verdict *verdict = g_new0(Verdict, 1);
    verdict->machine = g_ptr_array_new_with_free_func((GDestroyNotify)machine_fault_free);
    verdict->book = commit_book_new();
    verdict->files = g_hash_table_new(NULL, NULL);
    verdict->sharing.is_cloned = true;
    return verdict;
}

Verdict *verdict_reach_blame(Investigation *investigation, Job *job, GError **error)
{
    g_autoptr(Verdict) verdict = verdict_new();
    Session *session = investigation_session(investigation);
    g_autoptr(GPtrArray) runs = list_runs(investigation, error);
    if (!runs || (session && !(verdict->marks = session_load_marks(session, error))))
        return NULL;
    verdict->run = run_ref(investigation_run(investigation));
    examine_failure(verdict, investigation, investigation, runs, job);
    return job_check(job, error) ? g_steal_pointer(&verdict) : NULL;
}

Verdict *verdict_reach(const Project *project, Session *session, Investigation *investigation,
                       Job *job, GError **error)
{
    g_autoptr(Verdict) verdict = verdict_new();
    if (session) {
        verdict->notes = session_load_notes(session, error);
        verdict->marks = verdict->notes ? session_load_marks(session, error) : NULL;
        if (!verdict->marks || !stale_check(project, session, verdict->notes, job, error))
            return NULL;
    }
    if (investigation && !examine_run(verdict, investigation, job, error))
        return NULL;
    return g_steal_pointer(&verdict);
}
