/* "log" and "templates", which read their logs alike. */
#include "app/commands/commands.h"
#include "app/evidence.h"
#include "logs/early_errors.h"
#include "report/log_report.h"

/* A copy of @request that reads @run's logs as they were read before, unless it says otherwise. */
static Request *inherit(App *app, const Request *request, const Run *run)
{
    static const Option inherited[] = { OPTION_THREAD, OPTION_MASK, OPTION_FIELD };
    Request *merged = request_copy(request);
    g_autoptr(Request) saved = evidence_request_about(app, "log", run->source);
    for (size_t i = 0; i < G_N_ELEMENTS(inherited); i++) {
        const GPtrArray *values = saved->values[inherited[i]];
        for (unsigned at = 0; at < values->len && !request_has(request, inherited[i]); at++)
            request_add(merged, inherited[i], values->pdata[at], NULL);
    }
    return merged;
}

static LogRankOptions options_of(const Request *request)
{
    return (LogRankOptions){ request_text(request, OPTION_ORDER),
                             request_text(request, OPTION_THREAD), request->values[OPTION_MASK],
                             request->values[OPTION_FIELD] };
}

static void warn_of_unused_fields(const LogSet *set, Job *job)
{
    for (unsigned i = 0; i < NAMED_COUNT; i++)
        if (set->fields.keys[i] && !(set->fields.found & 1u << i))
            job_notice(job, "--field: no JSON or logfmt record has the key '%s'",
                       set->fields.keys[i]);
}

static void warn_of_order(const LogSet *set, Job *job)
{
    for (unsigned i = 0; i < set->time_doubts->len; i++) {
        const TimeDoubt *doubt = &g_array_index(set->time_doubts, TimeDoubt, i);
        job_notice(job, "the order of lines across the logs is not certain: %s %s",
                   doubt->log->input->name, doubt->why);
    }
}

/* Saving a big log takes a while, and someone who stops that still wants to see its ranking. */
static bool keep(App *app, const Request *request, Answer *answer, Job *job, GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (evidence_keep(app, request, answer, job, &cause))
        return true;
    if (!error_is(cause, ERROR_CANCELLED) || !job_is_watched(job, &log_partial))
        return error_pass(error, &cause);
    job_notice(job,
               "stopped while saving, so this ranking is complete but not saved in the session");
    return true;
}

bool command_log(App *app, const Request *given, Answer *answer, Job *job, GError **error)
{
    if (!evidence_open(app, given, EVIDENCE_FAILED_LOG, answer, job, error))
        return false;

    g_autoptr(Request) request = inherit(app, given, answer->run);
    LogRankOptions options = options_of(request);
    answer->log = investigation_rank_log(answer->investigation, &options, job, error);
    if (!answer->log)
        return false;

    warn_of_unused_fields(answer->log->set, job);
    warn_of_order(answer->log->set, job);
    answer->json = log_ranking_to_json(answer->log, evidence_rows(app, request));
    if (request_has(request, OPTION_FEATURES))
        log_ranking_add_features(answer->log, answer->json);
    return keep(app, request, answer, job, error);
}

bool command_templates(App *app, const Request *given, Answer *answer, Job *job, GError **error)
{
    if (!evidence_open(app, given, EVIDENCE_FAILED_LOG, answer, job, error))
        return false;

    g_autoptr(Request) request = inherit(app, given, answer->run);
    LogRankOptions options = options_of(request);
    g_autoptr(LogSet) set =
        investigation_read_failed_logs(answer->investigation, &options, job, error);
    if (!set)
        return false;

    warn_of_unused_fields(set, job);

    /* The lines name every template, so the list is whole unless the user asks for less. */
    size_t top = request_has(request, OPTION_TOP) ? request_top(request) : SIZE_MAX;
    answer->json = templates_to_json(set, top);
    return true;
}
