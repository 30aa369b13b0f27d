#include "app/added.h"
#include "app/assist.h"
#include "app/batch.h"
#include "app/commands/commands.h"
#include "app/evidence.h"
#include "git/snapshot.h"
#include "git/tags.h"
#include "report/fixes_report.h"
#include "report/trace_report.h"
#include "szz/fix_list.h"

typedef struct {
    const Request *request;
    TraceOptions options;
    size_t top;
    const Assistant *assistant;
} Question;

static bool read_options(const Request *request, TraceOptions *options, GError **error)
{
    options->depth = request_number(request, OPTION_DEPTH, 0);
    bool implies_tc = options->depth && !request_has(request, OPTION_ALGORITHM);
    options->algorithm =
        algorithm_find(implies_tc ? "tc" : request_text(request, OPTION_ALGORITHM));
    return !options->depth || options->algorithm->follows_chains ||
           error_set(error, ERROR_USAGE, "--depth goes with --algorithm tc, not %s",
                     options->algorithm->name);
}

static bool check_uncommitted(const Request *request, GError **error)
{
    static const Option rivals[] = { OPTION_FIXES, OPTION_SHARD, OPTION_REPOS };
    if (!request_has(request, OPTION_UNCOMMITTED))
        return true;
    if (request->operands->len)
        return error_set(error, ERROR_USAGE, "give either --uncommitted or a FIX");
    for (size_t i = 0; i < G_N_ELEMENTS(rivals); i++)
        if (request_has(request, rivals[i]))
            return error_set(error, ERROR_USAGE, "give either --uncommitted or --%s",
                             option_spec(rivals[i])->name);
    return true;
}

static bool add_listed(json_t *entries, const Run *run, GError **error)
{
    for (unsigned i = 0; i < run->evidence->len; i++) {
        if (run_evidence(run, i)->kind != EVIDENCE_FIXES)
            continue;
        g_autoptr(json_t) listed = fix_list_read(run_evidence(run, i)->input, error);
        if (!listed)
            return false;
        json_array_extend(entries, listed);
    }
    return true;
}

/* The fixes on the command line, then those in files; or else those of an earlier run. */
static json_t *gather_entries(App *app, const Request *request, Answer *answer, Job *job,
                              GError **error)
{
    g_autoptr(json_t) entries = json_array();
    for (unsigned i = 0; i < request->operands->len; i++)
        json_array_append_new(entries,
                              json_pack("{s:o}", FIX_KEY, json_text(request->operands->pdata[i])));

    if (request_has(request, OPTION_UNCOMMITTED) && !request_has(request, OPTION_RUN))
        json_array_append_new(entries, json_pack("{s:n, s:b}", FIX_KEY, UNCOMMITTED_KEY, true));

    const GPtrArray *files = request->values[OPTION_FIXES];
    answer->run = json_array_size(entries) && !files->len
                      ? run_new()
                      : evidence_gather(app, request, files, EVIDENCE_FIXES, job, error);
    if (!answer->run || !add_listed(entries, answer->run, error))
        return NULL;
    if (request_has(request, OPTION_UNCOMMITTED) &&
        !trace_is_uncommitted(json_array_get(entries, 0))) {
        error_set(error, ERROR_USAGE, "give either --uncommitted or --run");
        return NULL;
    }
    return g_steal_pointer(&entries);
}

/* Makes the list, with its hashes whole, the run's evidence: HEAD moves on, and the run must not.
 */
static bool pin_evidence(App *app, const Request *request, json_t *entries, Run *run,
                         GError **error)
{
    Repo *repo = batch_has_many_repos(app, request, entries) ? NULL : app_repo(app, NULL);
    Oid fix;
    for (size_t i = 0; repo && i < json_array_size(entries); i++)
        batch_pin(repo, json_array_get(entries, i), &fix, NULL);

    g_autofree char *text = json_to_line(entries);
    g_autoptr(Input) list = input_new_scratch("the list of fixes", error);
    if (!list || !input_append(list, slice_of(text), error))
        return false;
    g_array_set_size(run->evidence, 0);
    run_add_evidence(run, EVIDENCE_FIXES, g_steal_pointer(&list));
    run->id = 0;
    return true;
}

/* A candidate that only the model found is no answer, even where it is the first. */
static bool has_answer(const Trace *trace)
{
    return trace->candidates->len && trace_candidate(trace, 0)->is_answer;
}

/* An answer is worth more than its release, so tags that cannot be read only cost a notice. */
static bool add_first_tag(Repo *repo, const Trace *trace, json_t *entry, Job *job, GError **error)
{
    if (!has_answer(trace))
        return true;

    g_autoptr(GError) cause = NULL;
    const char *tag;
    if (tags_first_containing(repo, &trace_candidate(trace, 0)->commit, &tag, job, &cause))
        json_object_set_new(entry, FIRST_TAG_KEY, json_text(tag));
    else if (!job_is_cancelled(job))
        job_notice(job, "cannot tell which release has the origin: %s", cause->message);
    return job_check(job, error);
}

static void add_fixes_line(Repo *repo, const Trace *trace, json_t *entry)
{
    if (!has_answer(trace))
        return;

    const Oid *origin = &trace_candidate(trace, 0)->commit;
    g_autofree char *line =
        fixes_line(repo, origin, commit_book_get(trace->commits, origin)->subject);
    json_object_set_new(entry, FIXES_LINE_KEY, json_text(line));
}

static Trace *trace_entry(const Question *question, Repo *repo, const Oid *fix, json_t *entry,
                          Job *job, GError **error)
{
    TraceOptions options = question->options;
    if (!batch_date_limit(question->request, entry, &options.before, error))
        return NULL;

    g_autoptr(Trace) trace = trace_fix(repo, fix, &options, job, error);
    if (!trace || !assistant_help(question->assistant, trace, repo, entry, job, error) ||
        !added_join_trace(question->request, repo, trace, error))
        return NULL;
    trace_add_to_json(trace, question->top, entry);
    if (request_has(question->request, OPTION_FEATURES) && options.algorithm->weighs)
        trace_add_features(trace, entry);
    return add_first_tag(repo, trace, entry, job, error) ? g_steal_pointer(&trace) : NULL;
}

static bool answer_entry(Repo *repo, const Oid *fix, json_t *entry, size_t index G_GNUC_UNUSED,
                         void *question, Job *job, GError **error)
{
    g_autoptr(Trace) trace = trace_entry(question, repo, fix, entry, job, error);
    return trace != NULL;
}

/* One fix does not wait for the index. */
static bool answer_one(App *app, const Question *question, Answer *answer, Job *job, GError **error)
{
    json_t *entry = json_array_get(answer->json, 0);
    Repo *repo = app_repo(app, error);
    Oid fix;
    if (!repo || !(trace_is_uncommitted(entry) ? snapshot_take(repo, &fix, job, error)
                                               : batch_pin(repo, entry, &fix, error)))
        return false;

    repo_notice_rewrites(repo, job);
    answer->trace = trace_entry(question, repo, &fix, entry, job, error);
    if (answer->trace)
        add_fixes_line(repo, answer->trace, entry);
    return answer->trace != NULL;
}

bool command_trace(App *app, const Request *request, Answer *answer, Job *job, GError **error)
{
    g_auto(Assistant) assistant = { 0 };
    Question question = { .request = request,
                          .top = evidence_rows(app, request),
                          .assistant = &assistant };
    if (!check_uncommitted(request, error) || !read_options(request, &question.options, error) ||
        !assistant_init(&assistant, request, error))
        return false;
    json_t *entries = answer->json = gather_entries(app, request, answer, job, error);
    if (!entries)
        return false;

    bool is_sharded = request_has(request, OPTION_SHARD);
    bool is_batch = json_array_size(entries) != 1 || request_has(request, OPTION_FIXES) ||
                    is_sharded || batch_has_many_repos(app, request, entries);
    if (is_batch && request_has(request, OPTION_CANDIDATE))
        return error_set(error, ERROR_USAGE, "--candidate goes with one fix, not with a batch");
    batch_shard(request, entries);
    if ((!answer->run->id || is_sharded) && app_keeps_session(app) &&
        !pin_evidence(app, request, entries, answer->run, error))
        return false;

    for (size_t i = 0; i < json_array_size(entries); i++)
        trace_clear_json(json_array_get(entries, i));
    if (is_batch ? !batch_run(app, request, entries, answer_entry, &question, job, error)
                 : !answer_one(app, &question, answer, job, error))
        return false;

    answer->failure = batch_describe_failures(entries);
    return assistant.is_dry_run || evidence_keep(app, request, answer, job, error);
}
