#include "investigation/investigation.h"

#include "base/decode.h"
#include "investigation/links.h"
#include "investigation/result_cache.h"
#include "investigation/run_choice.h"
#include "investigation/run_failures.h"
#include "investigation/saved.h"
#include "logs/log_reader.h"
#include "spectrum/load.h"

#include <stdatomic.h>

#define COMPARED_SUSPECTS 20

struct Investigations {
    GMutex lock;
    GPtrArray *open; /* of Investigation */
    atomic_uint counts[ENGINE_COUNT];
};

struct Investigation {
    Investigations *all;
    const Project *project;
    Session *session;
    Run *run;
    ResultCache *results;
    Investigation *whole; /* if this one is narrowed to some tests */
    Causes *causes;       /* under the lock of all */
};

const char *engine_command(Engine engine)
{
    static const char *const commands[ENGINE_COUNT] = { "suspects", "commits", "log", "similar" };
    return commands[engine];
}

Investigations *investigations_new(void)
{
    Investigations *all = g_new0(Investigations, 1);
    g_mutex_init(&all->lock);
    all->open = g_ptr_array_new_with_free_func((GDestroyNotify)investigation_free);
    return all;
}

void investigations_free(Investigations *all)
{
    g_ptr_array_unref(all->open);
    g_mutex_clear(&all->lock);
    g_free(all);
}

void investigations_forget(Investigations *all)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&all->lock);
    g_ptr_array_set_size(all->open, 0);
}

unsigned investigations_count(Investigations *all, Engine engine)
{
    return all->counts[engine];
}

Investigation *investigation_new(Investigations *all, const Project *project, Session *session,
                                 Run *run)
{
    Investigation *investigation = g_atomic_rc_box_new(Investigation);
    *investigation = (Investigation){ all, project, session, run_ref(run), result_cache_new() };
    return investigation;
}

static void investigation_clear(void *investigation)
{
    result_cache_free(((Investigation *)investigation)->results);
    run_free(((Investigation *)investigation)->run);
    g_clear_pointer(&((Investigation *)investigation)->causes, causes_free);
    g_clear_pointer(&((Investigation *)investigation)->whole, investigation_free);
}

void investigation_free(Investigation *investigation)
{
    g_atomic_rc_box_release_full(investigation, investigation_clear);
}

/* A reference to the newest that is open for run @id. If there is none, @fresh becomes it. */
static Investigation *find_or_add(Investigations *all, int64_t id, Investigation *fresh)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&all->lock);
    for (unsigned i = all->open->len; i-- > 0;)
        if (((Investigation *)all->open->pdata[i])->run->id == id)
            return g_atomic_rc_box_acquire(all->open->pdata[i]);
    if (fresh)
        g_ptr_array_add(all->open, g_atomic_rc_box_acquire(fresh));
    return fresh ? g_atomic_rc_box_acquire(fresh) : NULL;
}

Investigation *investigation_open(Investigations *all, const Project *project, Session *session,
                                  int64_t id, Job *job, GError **error)
{
    Investigation *known = find_or_add(all, id, NULL);
    g_autoptr(Run) run = known ? NULL : session_load_run(session, id, job, error);
    g_autoptr(Investigation) fresh = run ? investigation_new(all, project, session, run) : NULL;
    return fresh ? find_or_add(all, id, fresh) : known;
}

void investigation_share(Investigation *investigation, Session *session)
{
    g_assert(investigation->run->id);
    investigation->session = session;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&investigation->all->lock);
    g_ptr_array_add(investigation->all->open, g_atomic_rc_box_acquire(investigation));
}

Investigation *investigation_other(const Investigation *investigation, int64_t id, Job *job,
                                   GError **error)
{
    if (id == investigation->run->id)
        return g_atomic_rc_box_acquire((Investigation *)investigation);
    return investigation_open(investigation->all, investigation->project, investigation->session,
                              id, job, error);
}

Run *investigation_run(const Investigation *investigation)
{
    return investigation->run;
}

const Project *investigation_project(const Investigation *investigation)
{
    return investigation->project;
}

Session *investigation_session(const Investigation *investigation)
{
    return investigation->session;
}

/* Options make a key, which is the same only for the same options. */
static void key_add(GString *key, const char *value)
{
    g_string_append_printf(key, "%zu:%s", value ? strlen(value) + 1 : 0, value ? value : "");
}

static void key_add_list(GString *key, const GPtrArray *values)
{
    for (unsigned i = 0; values && i < values->len; i++)
        key_add(key, values->pdata[i]);
    key_add(key, NULL);
}

static void key_add_marks(GString *key, const Marks *marks)
{
    for (unsigned i = 0; marks && i < marks->all->len; i++) {
        key_add(key, mark_kind_name(marks_at(marks, i)->kind));
        key_add(key, marks_at(marks, i)->name);
    }
    key_add(key, NULL);
}

static void key_add_causes(GString *key, const Causes *causes)
{
    if (causes)
        key_add(key, oid_hex(&causes->good).text);
    const Cause *cause;
    for (size_t i = 0; (cause = causes_at(causes, i)); i++) {
        key_add(key, oid_hex(&cause->commit).text);
        key_add(key, certainty_name(cause->certainty));
    }
}

/* Whether @path is @ending, perhaps with folders in front. */
static bool path_ends_with(const char *path, const char *ending)
{
    ending += strspn(ending, "/");
    size_t length = strlen(path), tail = strlen(ending);
    return g_str_has_suffix(path, ending) && (length == tail || path[length - tail - 1] == '/');
}

/* A file of the same name in another folder would give its functions to these lines. */
static GString *read_tested_source(const char *path, void *data)
{
    const Investigation *self = data;
    Oid commit = run_tested_commit(self->run);
    g_autoptr(SourceFile) source = source_file_open(self->project, &commit, path, NULL);
    if (!source ||
        !(path_ends_with(source->file.path, path) || path_ends_with(path, source->file.path)))
        return NULL;
    return g_string_new_len(source->blob->text.data, (gssize)source->blob->text.len);
}

static void *load_spectrum(void *subject, const void *options G_GNUC_UNUSED, Job *job,
                           GError **error)
{
    Investigation *self = subject;
    g_autoptr(GPtrArray) inputs = run_inputs(self->run, EVIDENCE_STACKS);
    if (!inputs->len) {
        error_set(error, ERROR_NOT_FOUND, "the run has no stacks");
        return NULL;
    }
    return spectrum_load(
        inputs, &(SpectrumProject){ self->project->root, read_tested_source, self }, job, error);
}

Spectrum *investigation_spectrum(Investigation *self, Job *job, GError **error)
{
    static const ResultKind kind = { "Reading stacks", load_spectrum,
                                     (GDestroyNotify)spectrum_free };
    if (self->whole)
        return investigation_spectrum(self->whole, job, error);
    return result_cache_get(self->results, &kind, "", self, NULL, job, error);
}

static Spectrum *spectrum_if_any(Investigation *self, Job *job)
{
    return run_has(self->run, EVIDENCE_STACKS) ? investigation_spectrum(self, job, NULL) : NULL;
}

static void *read_failures(void *subject, const void *options G_GNUC_UNUSED, Job *job,
                           GError **error)
{
    Investigation *self = subject;
    g_autoptr(Spectrum) spectrum = spectrum_if_any(self, job);
    return job_check(job, error)
               ? run_failures_read(self->run, self->project->root, spectrum, job, error)
               : NULL;
}

Failures *investigation_failures(Investigation *self, Job *job, GError **error)
{
    static const ResultKind kind = { "Reading the tests' results", read_failures,
                                     (GDestroyNotify)failures_free };
    if (self->run->failures)
        return failures_ref(self->run->failures);
    return result_cache_get(self->results, &kind, "", self, NULL, job, error);
}

Investigation *investigation_narrow(Investigation *self, const GPtrArray *tests, Job *job,
                                    GError **error)
{
    g_autoptr(Failures) all = investigation_failures(self, job, error);
    g_autoptr(Spectrum) spectrum = all ? spectrum_if_any(self, job) : NULL;
    g_autoptr(Failures) chosen = all ? run_failures_choose(all, spectrum, tests, error) : NULL;
    g_autoptr(Run) run = chosen ? run_failures_narrow(self->run, chosen, error) : NULL;
    if (!run)
        return NULL;

    Investigation *narrow = investigation_new(self->all, self->project, self->session, run);
    narrow->whole = g_atomic_rc_box_acquire(self);
    return narrow;
}

bool investigation_is_narrowed(const Investigation *investigation)
{
    return investigation->whole != NULL;
}

/* The names under which @spectrum has the tests to which @self is narrowed. */
static GPtrArray *recorded_names(const Investigation *self, const Spectrum *spectrum, Job *job,
                                 GError **error)
{
    const Failures *chosen = self->run->failures;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (unsigned i = 0; i < chosen->all->len; i++)
        g_ptr_array_add(names, failures_at(chosen, i)->name);
    g_autoptr(Failures) all = investigation_failures(self->whole, job, error);
    return all ? run_failures_recorded_names(all, spectrum, names, job, error) : NULL;
}

static const Formula *formula_of(const SuspectOptions *options)
{
    return options->formula ? formula_find(options->formula) : formula_at(0);
}

static void *rank_suspects(void *subject, const void *data, Job *job, GError **error)
{
    Investigation *self = subject;
    const SuspectOptions *options = data;
    g_autoptr(Spectrum) spectrum = investigation_spectrum(self, job, error);
    if (!spectrum)
        return NULL;

    self->all->counts[ENGINE_SUSPECTS]++;
    g_autoptr(GPtrArray) own = self->whole ? recorded_names(self, spectrum, job, error) : NULL;
    if (self->whole && !own)
        return NULL;
    Suspects *suspects =
        suspects_rank_for(spectrum, formula_of(options), own ? own : options->tests, error);
    g_autoptr(GPtrArray) inputs = run_inputs(self->run, EVIDENCE_STACKS);
    if (!suspects)
        g_prefix_error(error, "%s%s: ", ((const Input *)inputs->pdata[0])->name,
                       inputs->len > 1 ? " and the other files" : "");
    return suspects;
}

Suspects *investigation_rank_suspects(Investigation *self, const SuspectOptions *options, Job *job,
                                      GError **error)
{
    static const ResultKind kind = { "Ranking functions", rank_suspects,
                                     (GDestroyNotify)suspects_free };
    g_autoptr(GString) key = g_string_new(NULL);
    key_add(key, formula_of(options)->name);
    key_add_list(key, options->tests);
    return result_cache_get(self->results, &kind, key->str, self, options, job, error);
}

static bool add_logs(LogReader *reader, const Run *run, EvidenceKind kind, Job *job, GError **error)
{
    for (unsigned i = 0; i < run->evidence->len; i++) {
        const Evidence *evidence = run_evidence(run, i);
        bool is_failed = kind == EVIDENCE_FAILED_LOG;
        if (evidence->kind != kind || (!evidence->input && !is_failed))
            continue;
        if (!evidence->input)
            return evidence_refuse_lost(run, evidence, error);

        g_autoptr(Input) plain = decode_to_plain(evidence->input, job, error);
        if (!plain || !log_reader_add(reader, plain, is_failed, !evidence->continues, job, error))
            return false;
    }
    return true;
}

static LogSet *read_logs(const Run *run, const LogRankOptions *options, bool with_passed, Job *job,
                         GError **error)
{
    g_autoptr(Pattern) thread = options->thread ? pattern_builtin(options->thread) : NULL;
    g_autoptr(GPtrArray) masks = g_ptr_array_new_with_free_func((GDestroyNotify)pattern_free);
    for (unsigned i = 0; options->masks && i < options->masks->len; i++)
        g_ptr_array_add(masks, pattern_builtin(options->masks->pdata[i]));

    LogOptions reading = { thread, masks, options->fields };
    g_autoptr(LogReader) reader = log_reader_new(&reading);
    if ((with_passed && !add_logs(reader, run, EVIDENCE_PASSED_LOG, job, error)) ||
        !add_logs(reader, run, EVIDENCE_FAILED_LOG, job, error) ||
        !job_step(job, "Putting lines in order", 0, 0, error))
        return NULL;
    return log_reader_finish(g_steal_pointer(&reader));
}

LogSet *investigation_read_failed_logs(Investigation *self, const LogRankOptions *options, Job *job,
                                       GError **error)
{
    return read_logs(self->run, options, false, job, error);
}

static const LogOrder *order_of(const LogRankOptions *options)
{
    return options->order ? log_order_find(options->order) : log_order_at(0);
}

static void *rank_log(void *subject, const void *options, Job *job, GError **error)
{
    Investigation *self = subject;
    if (!run_has(self->run, EVIDENCE_FAILED_LOG)) {
        error_set(error, ERROR_NOT_FOUND, "the run has no log");
        return NULL;
    }
    self->all->counts[ENGINE_LOG]++;
    LogSet *set = read_logs(self->run, options, true, job, error);
    return set ? log_ranking_new(set, order_of(options), job, error) : NULL;
}

LogRanking *investigation_rank_log(Investigation *self, const LogRankOptions *options, Job *job,
                                   GError **error)
{
    static const ResultKind kind = { "Ranking the log", rank_log,
                                     (GDestroyNotify)log_ranking_free };
    g_autoptr(GString) key = g_string_new(NULL);
    key_add(key, order_of(options)->name);
    key_add(key, options->thread);
    key_add_list(key, options->masks);
    key_add_list(key, options->fields);
    return result_cache_get(self->results, &kind, key->str, self, options, job, error);
}

/* Whether to go on without another engine's result. Files that were just named must be of use. */
static bool can_do_without(const Investigation *self, GError **cause, GError **error)
{
    bool is_fatal =
        !self->run->source || error_is(*cause, ERROR_CANCELLED) || error_is(*cause, ERROR_DAMAGED);
    if (*cause && is_fatal)
        return error_pass(error, cause);
    g_clear_error(cause);
    return true;
}

/* The question for the commits, with the marks as they were when it was put. */
typedef struct {
    const CommitOptions *options;
    const Marks *marks;
} CommitRequest;

/* That of the last green run of the same command, or NULL. */
static Spectrum *green_spectrum(const Investigation *self, const GPtrArray *runs, Job *job)
{
    const Run *red = runs_find(runs, self->run->source);
    const Run *run = red ? runs_green_before(runs, red) : NULL;
    g_autoptr(Investigation) green =
        run && run_has(run, EVIDENCE_STACKS) ? investigation_other(self, run->id, job, NULL) : NULL;
    return green ? spectrum_if_any(green, job) : NULL;
}

static void *rank_commits(void *subject, const void *data, Job *job, GError **error)
{
    Investigation *self = subject;
    const CommitRequest *request = data;
    const Run *run = self->run;
    g_autoptr(GError) cause = NULL;
    g_autoptr(Suspects) suspects =
        run_has(run, EVIDENCE_STACKS) ? investigation_suspects(self, job, &cause) : NULL;
    if (!can_do_without(self, &cause, error))
        return NULL;

    /* Beside stacks the log only adds, so one that cannot be read stops nothing. */
    g_autoptr(Highlights) log = run_has(run, EVIDENCE_FAILED_LOG)
                                    ? investigation_highlights(self, job, suspects ? NULL : &cause)
                                    : NULL;
    if (!can_do_without(self, &cause, error))
        return NULL;

    g_autoptr(GPtrArray) runs = run->source ? session_list_runs(self->session, NULL) : NULL;
    g_autoptr(GArray) greens = runs ? runs_green_commits(runs, run) : NULL;
    g_autoptr(Spectrum) green = runs && suspects ? green_spectrum(self, runs, job) : NULL;
    g_autoptr(Spectrum) red = suspects ? spectrum_if_any(self, job) : NULL;
    g_autoptr(Failures) failures = investigation_failures(self, job, NULL);
    CommitEvidence evidence = { self->project, run, greens,         suspects, red,
                                green,         log, request->marks, failures };
    self->all->counts[ENGINE_COMMITS]++;
    return commits_rank_for(&evidence, request->options, job, error);
}

SuspectCommits *investigation_rank_commits(Investigation *self, const CommitOptions *options,
                                           Job *job, GError **error)
{
    static const ResultKind kind = { "Ranking commits", rank_commits,
                                     (GDestroyNotify)suspect_commits_free };
    g_assert(self->project->repo && (self->session || !options->uses_marks));
    g_autoptr(Marks) marks = options->uses_marks ? session_load_marks(self->session, error) : NULL;
    if (options->uses_marks && !marks)
        return NULL;

    g_autoptr(GString) key = g_string_new(NULL);
    key_add(key, options->good);
    key_add(key, options->bad);
    key_add_list(key, options->candidates);
    key_add_marks(key, marks);
    key_add_marks(key, options->proofs);
    key_add_causes(key, options->causes);
    return result_cache_get(self->results, &kind, key->str, self,
                            &(CommitRequest){ options, marks }, job, error);
}

void bug_question_clear(BugQuestion *question)
{
    g_clear_pointer(&question->report, report_free);
    g_clear_pointer(&question->suspects, g_ptr_array_unref);
    g_free(question->origin);
}

bool investigation_as_bug(Investigation *self, BugQuestion *question, Job *job, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(Highlights) log = investigation_highlights(self, job, &cause);
    if (!can_do_without(self, &cause, error))
        return false;
    g_autoptr(Suspects) suspects = investigation_suspects(self, job, &cause);
    if (!can_do_without(self, &cause, error))
        return false;

    question->suspects = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; suspects && i < MIN(suspects->ranked->len, COMPARED_SUSPECTS); i++)
        if (suspects_at(suspects, i)->score > 0)
            g_ptr_array_add(question->suspects, g_strdup(suspects_at(suspects, i)->name));
    question->report = links_as_report(log, question->suspects);
    question->origin = g_strdup_printf("the failure of run %" G_GINT64_FORMAT, self->run->source);
    return true;
}

static void *rank_similar(void *subject, const void *data, Job *job, GError **error)
{
    Investigation *self = subject;
    const SimilarOptions *options = data;
    g_auto(BugQuestion) question = { 0 };
    if (!investigation_as_bug(self, &question, job, error))
        return NULL;

    g_autoptr(BugSearch) search =
        project_open_bugs(self->project, options->corpus, options->ranking, error);
    self->all->counts[ENGINE_SIMILAR]++;
    SimilarQuestion asked = { question.report, question.origin, .suspects = question.suspects };
    return search ? bug_search_ask(search, &asked, job, error) : NULL;
}

Similar *investigation_rank_similar(Investigation *self, const SimilarOptions *options, Job *job,
                                    GError **error)
{
    static const ResultKind kind = { "Searching bugs", rank_similar, (GDestroyNotify)similar_free };
    g_autoptr(GString) key = g_string_new(NULL);
    key_add(key, options->corpus);
    key_add(key, options->ranking ? options->ranking : similar_ranking_at(0)->name);
    return result_cache_get(self->results, &kind, key->str, self, options, job, error);
}

static bool is_stored(const Investigation *self)
{
    return self->session && self->run->source && !self->whole;
}

/*
 * A saved answer has only its first rows, and no stacks. So its question is put again, and it
 * stands in only where the stacks can no longer be read.
 */
Suspects *investigation_suspects(Investigation *self, Job *job, GError **error)
{
    g_autoptr(Suspects) saved =
        is_stored(self) ? saved_suspects(self->session, self->run->source) : NULL;
    if (!saved)
        return investigation_rank_suspects(self, &(SuspectOptions){ 0 }, job, error);

    g_autoptr(Spectrum) spectrum = spectrum_if_any(self, job);
    g_autoptr(GPtrArray) tests = g_ptr_array_new();
    for (unsigned i = 0;
         spectrum && saved->failing->len < spectrum->failed && i < saved->failing->len; i++)
        g_ptr_array_add(tests, ((const Test *)saved->failing->pdata[i])->name);
    SuspectOptions options = { saved->formula->name, tests->len ? tests : NULL };
    Suspects *whole = spectrum ? investigation_rank_suspects(self, &options, job, NULL) : NULL;
    return whole ? whole : g_steal_pointer(&saved);
}

Highlights *investigation_highlights(Investigation *self, Job *job, GError **error)
{
    Highlights *saved = is_stored(self) ? saved_highlights(self->session, self->run->source) : NULL;
    g_autoptr(LogRanking) ranking =
        saved ? NULL : investigation_rank_log(self, &(LogRankOptions){ 0 }, job, error);
    return ranking ? highlights_of(ranking) : saved;
}

/* What a search has marked needs no ranking: the verdict takes that commit as it is. */
static bool has_marks_on_code(const Investigation *self)
{
    g_autoptr(Marks) marks = self->session ? session_load_marks(self->session, NULL) : NULL;
    for (size_t i = 0; marks && i < marks->all->len; i++) {
        const Mark *mark = marks_at(marks, i);
        if (!g_str_equal(mark->by, MARK_BY_BISECT) &&
            (g_str_equal(mark->subject, MARK_ON_FUNCTION) ||
             g_str_equal(mark->subject, MARK_ON_COMMIT) ||
             g_str_equal(mark->subject, MARK_ON_HUNKS)))
            return true;
    }
    return false;
}

SuspectCommits *investigation_commits(Investigation *self, Job *job, GError **error)
{
    g_autoptr(SuspectCommits) saved =
        is_stored(self) ? saved_commits(self->session, self->run->source) : NULL;
    CommitOptions options = { .uses_marks = has_marks_on_code(self) };
    if (saved && !options.uses_marks)
        return g_steal_pointer(&saved);

    CommitRange range = saved ? saved->range : (CommitRange){ 0 };
    OidText good = oid_hex(&range.base), bad = oid_hex(&range.tip);
    options.good = oid_is_set(&range.base) ? good.text : NULL;
    options.bad = oid_is_set(&range.tip) && !oid_is_uncommitted(&range.tip) ? bad.text : NULL;
    return investigation_rank_commits(self, &options, job, error);
}

GArray *investigation_hunks(Investigation *self, const Oid *commit, Job *job, GError **error)
{
    g_autoptr(SuspectCommits) commits =
        investigation_rank_commits(self, &(CommitOptions){ 0 }, job, error);
    return commits ? suspect_hunks_of(commits, self->project->repo, commit, job, error) : NULL;
}

Similar *investigation_similar(Investigation *self, Job *job, GError **error)
{
    Similar *saved = is_stored(self) ? saved_similar(self->session, self->run->source) : NULL;
    return saved ? saved : investigation_rank_similar(self, &(SimilarOptions){ 0 }, job, error);
}

Causes *investigation_causes(Investigation *self)
{
    g_mutex_lock(&self->all->lock);
    Causes *causes = self->causes ? causes_ref(self->causes) : NULL;
    g_mutex_unlock(&self->all->lock);
    return causes || !self->session || !self->run->id ? causes
                                                      : saved_causes(self->session, self->run->id);
}

void investigation_set_causes(Investigation *self, Causes *causes)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->all->lock);
    g_clear_pointer(&self->causes, causes_free);
    self->causes = causes_ref(causes);
}
