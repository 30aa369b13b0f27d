#include "logs/early_errors.h"

#include "logs/cause.h"

#define MOST_ERRORS 1000

struct ErrorWatch {
    const LogSet *set;
    const Log *log;
    Job *job;
    LineId next;
    IdMap *listed; /* the templates of @lines */
    GArray *lines;
};

void early_errors_free(EarlyErrors *errors)
{
    input_unref(errors->input);
    g_array_unref(errors->lines);
    g_free(errors);
}

const PartialKind log_partial = { (GDestroyNotify)early_errors_free };

ErrorWatch *error_watch_new(const LogSet *set, const Log *log, Job *job)
{
    if (!job_is_watched(job, &log_partial))
        return NULL;

    ErrorWatch watch = { set,        log,         job,
                         log->first, idmap_new(), g_array_new(false, false, sizeof(uint32_t)) };
    return g_memdup2(&watch, sizeof watch);
}

void error_watch_free(ErrorWatch *watch)
{
    idmap_free(watch->listed);
    g_array_unref(watch->lines);
    g_free(watch);
}

static void catch_up(ErrorWatch *watch)
{
    for (; watch->next < watch->log->end && watch->lines->len < MOST_ERRORS; watch->next++) {
        uint32_t template = log_set_template(watch->set, watch->next);
        uint32_t line = watch->next - watch->log->first;
        if (cause_is_new_alarm(watch->set, watch->next) &&
            idmap_get(watch->listed, template) == ID_NONE) {
            idmap_set(watch->listed, template, 0);
            g_array_append_val(watch->lines, line);
        }
    }
}

void error_watch_post(ErrorWatch *watch, bool is_last)
{
    if (!is_last && !job_wants_partial(watch->job, &log_partial))
        return;

    catch_up(watch);
    EarlyErrors errors = { input_ref(watch->log->input), g_array_copy(watch->lines) };
    job_post_partial(watch->job, g_memdup2(&errors, sizeof errors));
}
