#include "app/commands.h"

static const struct {
    const char *name;
    CommandFunc run;
} engines[] = { { "suspects", eval_suspects },
                { "trace", eval_trace },
                { "log", eval_log },
                { "similar", eval_similar } };

bool command_eval(App *app, const Request *request, Answer *answer, Job *job, GError **error)
{
    const char *name = request->operands->pdata[0];
    for (size_t i = 0; i < G_N_ELEMENTS(engines); i++)
        if (g_str_equal(engines[i].name, name))
            return engines[i].run(app, request, answer, job, error);
    return error_set(error, ERROR_USAGE,
                     "there is no evaluation of '%s'; choose suspects, trace, log or similar",
                     name);
}
