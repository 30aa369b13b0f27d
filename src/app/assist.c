#include "app/assist.h"

#include "app/environment.h"
#include "base/http.h"
#include "report/assist_report.h"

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

bool assistant_init(Assistant *assistant, const Request *request, GError **error)
{
    if (!request_has(request, OPTION_ASSIST))
        return refuse_stray_options(request, error);

    assistant->is_dry_run = request_has(request, OPTION_DRY_RUN);
    const char *url = setting(request, OPTION_ENDPOINT, URL_VARIABLE);
    if (!url)
        return error_set(error, ERROR_USAGE,
                         "--assist has no default host; give --endpoint URL or set " URL_VARIABLE
                         " to an OpenAI-compatible API");

    const char *key;
    if (!environment_get_secret(KEY_VARIABLE, &key, error))
        return false;

    int seconds = request_number(request, OPTION_TIMEOUT, DEFAULT_TIMEOUT_SECONDS);
    assistant->chat = chat_new(url, setting(request, OPTION_MODEL, MODEL_VARIABLE), key,
                               (unsigned)seconds, error);
    if (!assistant->chat) {
        g_prefix_error(error,
                       "%s: ", request_has(request, OPTION_ENDPOINT) ? "--endpoint" : URL_VARIABLE);
        return false;
    }
    return assistant->is_dry_run || http_check_available(error);
}

void assistant_clear(Assistant *assistant)
{
    g_clear_pointer(&assistant->chat, chat_free);
}

bool assistant_help(const Assistant *assistant, Trace *trace, Repo *repo, json_t *entry, Job *job,
                    GError **error)
{
    Chat *chat = assistant->chat;
    if (!chat)
        return true;

    g_autoptr(Consultation) consultation =
        assist_trace(trace, repo, assistant->is_dry_run ? NULL : chat, job, error);
    if (!consultation)
        return false;
    json_object_set_new(entry, ASSIST_KEY,
                        assistant->is_dry_run ? dry_run_to_json(consultation, chat)
                                              : consultation_to_json(consultation, chat, trace));
    return true;
}
