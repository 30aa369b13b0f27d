/* "log" and "templates", which read their logs alike. */
#include "app/commands/commands.h"
#include "app/evidence.h"
#include "base/decode.h"
#include "logs/early_errors.h"
#include "logs/log_reader.h"
#include "report/log_report.h"

static void log_options_clear(LogOptions *options)
{
    g_clear_pointer(&options->thread, pattern_free);
    g_ptr_array_unref(options->masks);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LogOptions, log_options_clear)

/* The request has already checked its patterns. */
static LogOptions log_options_of(const Request *request)
{
    const char *thread = request_text(request, OPTION_THREAD);
    const GPtrArray *masks = request->values[OPTION_MASK];
    LogOptions options = { thread ? pattern_builtin(thread) : NULL,
                           g_ptr_array_new_with_free_func((GDestroyNotify)pattern_free) };
    for (unsigned i = 0; i < masks->len; i++)
        g_ptr_array_add(options.masks, pattern_builtin(masks->pdata[i]));
    return options;
}

/* The evidence keeps the unpacked text. */
static bool add_logs(LogReader *reader, Run *run, EvidenceKind kind, Job *job, GError **error)
{
    for (unsigned i = 0; i < run->evidence->len; i++) {
        Evidence *evidence = run_evidence(run, i);
        if (evidence->kind != kind)
            continue;

        g_autoptr(Input) packed = evidence->input;
        Input *plain = decode_to_plain(packed, job, error);
        evidence->input = plain ? plain : input_ref(packed);
        if (!plain || !log_reader_add(reader, plain, kind == EVIDENCE_FAILED_LOG,
                                      !evidence->continues, job, error))
            return false;
    }
    return true;
}

static LogSet *read_logs(const Request *request, Run *run, Job *job, GError **error)
{
    g_auto(LogOptions) options = log_options_of(request);
    g_autoptr(LogReader) reader = log_reader_new(&options);
    if ((command_takes(request->command, OPTION_PASSED) &&
         !add_logs(reader, run, EVIDENCE_PASSED_LOG, job, error)) ||
        !add_logs(reader, run, EVIDENCE_FAILED_LOG, job, error))
        return NULL;
    return job_step(job, "Putting lines in order", 0, 0, error)
               ? log_reader_finish(g_steal_pointer(&reader))
               : NULL;
}

/* Saving a big log takes a while, and someone who stops that still wants to see its ranking. */
static bool keep(App *app, const Request *request, Answer *answer, Job *job, GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (evidence_keep(app, request, answer, job, &cause))
        return true;
    if (!error_is(cause, ERROR_CANCELLED) || !job_is_watched(job, &log_partial))
        return error_pass(error, &cause);
    job_notice(job, "stopped while saving, so this ranking is whole but not in the session");
    return true;
}

bool command_log(App *app, const Request *given, Answer *answer, Job *job, GError **error)
{
    Run *run = answer->run =
        evidence_gather(app, given, given->operands, EVIDENCE_FAILED_LOG, job, error);
    if (!run ||
        !evidence_add(app, run, given->values[OPTION_PASSED], EVIDENCE_PASSED_LOG, job, error))
        return false;
    g_autoptr(Request) request = evidence_inherit(app, given, run);

    LogSet *set = read_logs(request, run, job, error);
    if (!set)
        return false;

    const LogOrder *order = log_order_find(request_text(request, OPTION_ORDER));
    answer->log = log_ranking_new(set, order, job, error);
    if (!answer->log)
        return false;

    answer->json = log_ranking_to_json(answer->log, evidence_rows(app, request));
    return keep(app, request, answer, job, error);
}

bool command_templates(App *app, const Request *given, Answer *answer, Job *job, GError **error)
{
    answer->run = evidence_gather(app, given, given->operands, EVIDENCE_FAILED_LOG, job, error);
    if (!answer->run)
        return false;

    g_autoptr(Request) request = evidence_inherit(app, given, answer->run);
    g_autoptr(LogSet) set = read_logs(request, answer->run, job, error);
    if (!set)
        return false;

    /* The lines name every template, so the list is whole unless the user asks for less. */
    size_t top = request_has(request, OPTION_TOP) ? request_top(request) : SIZE_MAX;
    answer->json = templates_to_json(set, top);
    return true;
}
