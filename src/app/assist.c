#include "app/assist.h"

#include "app/environment.h"
#include "base/http.h"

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

bool assist_open_chat(const Request *request, Chat **chat, GError **error)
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
