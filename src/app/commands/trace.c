#include "app/batch.h"
#include "app/commands/commands.h"
#include "app/environment.h"
#include "app/evidence.h"
#include "app/request.h"
#include "base/chat.h"
#include "base/http.h"
#include "git/snapshot.h"
#include "git/tags.h"
#include "investigation/added.h"
#include "report/fixes_report.h"
#include "report/trace_report.h"

/* What holds for every fix of a request. Any thread may read it. */
typedef struct {
    const Request *request;
    TraceOptions options;
    TraceDetail detail;
    Chat *chat; /* NULL without --assist */
    bool is_batch;
} TraceSettings;

#define URL_VARIABLE "CULPRIT_MODEL_URL"
#define MODEL_VARIABLE "CULPRIT_MODEL"
#define KEY_VARIABLE "CULPRIT_MODEL_KEY"

/* A model on the user's own processor can take this long to read one prompt. */
#define DEFAULT_TIMEOUT_SECONDS 120

static const char *setting(const Request *request, Option option, const char *name)
{
    return request_has(request, option) ? request_text(request, option) : environment_get(name);
}

static bool refuse_stray_options(const Request *request, GError **error)
{
    static const Option options[] = { OPTION_ENDPOINT, OPTION_MODEL, OPTION_DRY_RUN,
                                      OPTION_TIMEOUT };
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
        if (request_has(request, options[i]))
            return error_set(error, ERROR_USAGE, "--%s goes with --assist",
                             option_spec(options[i])->name);
    return true;
}

/* Sets *@chat, which is the caller's even after a failure, only if @request itself has --assist. */
static bool assist_open_chat(const Request *request, Chat **chat, GError **error)
{
    if (!request_has(request, OPTION_ASSIST))
        return refuse_stray_options(request, error);

    const char *url = setting(request, OPTION_ENDPOINT, URL_VARIABLE);
    if (!url)
        return error_set(error, ERROR_USAGE,
                         "--assist has no default host; give --endpoint URL or set " URL_VARIABLE
                         " to an OpenAI-compatible API");

    const char *key;
    if (!environment_get_secret(KEY_VARIABLE, &key, error))
        return false;

    int seconds = request_number(request, OPTION_TIMEOUT, DEFAULT_TIMEOUT_SECONDS);
    *chat = chat_new(url, setting(request, OPTION_MODEL, MODEL_VARIABLE), key, (unsigned)seconds,
                     error);
    if (!*chat) {
        g_prefix_error(error,
                       "%s: ", request_has(request, OPTION_ENDPOINT) ? "--endpoint" : URL_VARIABLE);
        return false;
    }
    return request_has(request, OPTION_DRY_RUN) || http_check_available(error);
}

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

/* The fixes on the command line, then those in files; or else those of an earlier run. */
static bool gather_fixes(App *app, const Request *request, Answer *answer, Job *job, GError **error)
{
    GPtrArray *fixes = answer->traced = fix_list_new();
    bool is_uncommitted = request_has(request, OPTION_UNCOMMITTED);
    for (unsigned i = 0; i < request->operands->len; i++)
        fix_list_add(fixes, slice_of(request->operands->pdata[i]));
    if (is_uncommitted && !request_has(request, OPTION_RUN))
        fix_list_add(fixes, slice_of(""))->is_uncommitted = true;

    const GPtrArray *files = request->values[OPTION_FIXES];
    Run *run = answer->run = fixes->len && !files->len
                                 ? run_new()
                                 : evidence_gather(app, request, files, EVIDENCE_FIXES, job, error);
    if (!run)
        return false;
    for (unsigned i = 0; i < run->evidence->len; i++) {
        if (run_evidence(run, i)->kind != EVIDENCE_FIXES)
            continue;
        GPtrArray *listed = fix_list_read(run_evidence(run, i)->input, error);
        if (!listed)
            return false;
        g_ptr_array_extend_and_steal(fixes, listed);
    }
    if (is_uncommitted && !(fixes->len && ((ListedFix *)fixes->pdata[0])->is_uncommitted))
        return error_set(error, ERROR_USAGE, "give either --uncommitted or --run");
    return true;
}

/* Makes the list, with whole hashes, the run's evidence: HEAD moves on, and the run must not. */
static bool pin_evidence(App *app, const Request *request, GPtrArray *fixes, Run *run,
                         GError **error)
{
    Repo *repo = batch_has_many_repos(app, request, fixes) ? NULL : app_repo(app, NULL);
    for (unsigned i = 0; repo && i < fixes->len; i++)
        listed_fix_resolve(fixes->pdata[i], repo, NULL);

    g_autofree char *text = fix_list_to_text(fixes);
    g_autoptr(Input) list = input_new_scratch("the list of fixes", error);
    if (!list || !input_append(list, slice_of(text), error))
        return false;
    g_array_set_size(run->evidence, 0);
    run_add_evidence(run, EVIDENCE_FIXES, g_steal_pointer(&list));
    run->id = 0;
    return true;
}

/* An answer is worth more than its release, so tags that cannot be read only cost a notice. */
static bool find_first_tag(Repo *repo, ListedFix *fix, Job *job, GError **error)
{
    g_autoptr(GError) cause = NULL;
    const char *tag;
    fix->knows_tag = tags_first_containing(repo, &fix->origin, &tag, job, &cause);
    if (fix->knows_tag)
        fix->first_tag = g_strdup(tag);
    else if (!job_is_cancelled(job))
        job_notice(job, "cannot tell which release has the origin: %s", cause->message);
    return job_check(job, error);
}

/* The model's part of the answer. It is made at once, before the user's candidates join. */
static json_t *consult_model(const TraceSettings *settings, Trace *trace, Repo *repo, Job *job,
                             GError **error)
{
    bool is_dry_run = request_has(settings->request, OPTION_DRY_RUN);
    g_autoptr(Consultation) consultation =
        assist_trace(trace, repo, is_dry_run ? NULL : settings->chat, job, error);
    if (!consultation)
        return NULL;
    return is_dry_run ? dry_run_to_json(consultation, settings->chat)
                      : consultation_to_json(consultation, settings->chat, trace);
}

/* Traces @commit, and fills in @fix, which asked for it. */
static Trace *trace_listed(const TraceSettings *settings, Repo *repo, const Oid *commit,
                           ListedFix *fix, Job *job, GError **error)
{
    const Request *request = settings->request;
    TraceOptions options = settings->options;
    if (!listed_fix_date_limit(fix, request_text(request, OPTION_BEFORE), &options.before, error))
        return NULL;

    g_autoptr(Trace) trace = trace_fix(repo, commit, &options, job, error);
    if (!trace)
        return NULL;
    g_autoptr(json_t) assist =
        settings->chat ? consult_model(settings, trace, repo, job, error) : NULL;
    if ((settings->chat && !assist) ||
        !added_join_trace(request->values[OPTION_CANDIDATE], repo, trace, error))
        return NULL;

    fix->subject = g_strdup(commit_book_get(trace->commits, &trace->fix)->subject);
    for (unsigned place = 0; place < trace->candidates->len && !oid_is_set(&fix->origin); place++)
        if (trace_candidate(trace, place)->is_answer)
            fix->origin = trace_candidate(trace, place)->commit;

    /* A candidate that only the model found is no answer, even where it is the first. */
    bool has_answer = trace->candidates->len && trace_candidate(trace, 0)->is_answer;
    if (has_answer && !find_first_tag(repo, fix, job, error))
        return NULL;
    g_autofree char *trailer = NULL;
    if (has_answer && !settings->is_batch)
        trailer =
            fixes_line(repo, &fix->origin, commit_book_get(trace->commits, &fix->origin)->subject);
    fix->answer = trace_to_json(fix, trace, settings->detail, assist, trailer);
    return g_steal_pointer(&trace);
}

static bool trace_in_batch(Repo *repo, ListedFix *fix, size_t place G_GNUC_UNUSED, void *settings,
                           Job *job, GError **error)
{
    g_autoptr(Trace) trace = trace_listed(settings, repo, &fix->commit, fix, job, error);
    return trace != NULL;
}

/* One fix does not wait for the index. */
static bool trace_one(App *app, const TraceSettings *settings, Answer *answer, Job *job,
                      GError **error)
{
    g_assert(answer->traced->len == 1);
    ListedFix *fix = answer->traced->pdata[0];
    Repo *repo = app_repo(app, error);
    Oid snapshot;
    if (!repo || !(fix->is_uncommitted ? snapshot_take(repo, &snapshot, job, error)
                                       : listed_fix_resolve(fix, repo, error)))
        return false;

    repo_notice_rewrites(repo, job);
    answer->trace = trace_listed(settings, repo, fix->is_uncommitted ? &snapshot : &fix->commit,
                                 fix, job, error);
    return answer->trace != NULL;
}

bool command_trace(App *app, const Request *request, Answer *answer, Job *job, GError **error)
{
    g_autoptr(Chat) chat = NULL;
    TraceOptions options = { 0 };
    if (!check_uncommitted(request, error) || !read_options(request, &options, error) ||
        !assist_open_chat(request, &chat, error) || !gather_fixes(app, request, answer, job, error))
        return false;

    GPtrArray *fixes = answer->traced;
    bool is_sharded = request_has(request, OPTION_SHARD);
    bool is_batch = fixes->len != 1 || request_has(request, OPTION_FIXES) || is_sharded ||
                    batch_has_many_repos(app, request, fixes);
    if (is_batch && request_has(request, OPTION_CANDIDATE))
        return error_set(error, ERROR_USAGE, "--candidate goes with one fix, not with a batch");
    batch_shard(request, fixes);
    if ((!answer->run->id || is_sharded) && app_keeps_session(app) &&
        !pin_evidence(app, request, fixes, answer->run, error))
        return false;

    TraceDetail detail = { evidence_rows(app, request), request_has(request, OPTION_FEATURES) };
    TraceSettings settings = { request, options, detail, chat, is_batch };
    if (is_batch ? !batch_run(app, request, fixes, trace_in_batch, &settings, job, error)
                 : !trace_one(app, &settings, answer, job, error))
        return false;

    answer->json = traces_to_json(fixes);
    answer->failure = batch_describe_failures(fixes);
    return request_has(request, OPTION_DRY_RUN) || evidence_keep(app, request, answer, job, error);
}
