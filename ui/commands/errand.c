#include "ui/commands/errand.h"

#include "ui/entry.h"

struct Errands {
    GHashTable *succeeded; /* the latest Request, by its Command */

    /* Of the latest errand. */
    char *line;   /* what was typed */
    unsigned tab; /* and where */
    Request *request;
    const TaskOps *ops;
    ErrandFunc on_result;
    size_t keys; /* how many had been pressed */
    Task *task;
    void *result;
};

static Errands *errands_of(Desk *desk)
{
    if (!desk->errands) {
        desk->errands = g_new0(Errands, 1);
        desk->errands->succeeded =
            g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)request_free);
    }
    return desk->errands;
}

static void forget_latest(Errands *errands)
{
    g_clear_pointer(&errands->task, task_abandon);
    if (errands->result)
        errands->ops->free_result(g_steal_pointer(&errands->result));
    g_clear_pointer(&errands->request, request_free);
    g_free(errands->line);
}

void errands_free(Errands *errands)
{
    forget_latest(errands);
    g_hash_table_unref(errands->succeeded);
    g_free(errands);
}

void errand_deliver(Bench *bench)
{
    Errands *errands = bench->desk.errands;
    if (!errands || !errands->result || bench->prompt.label)
        return;

    Request *request = g_steal_pointer(&errands->request);
    g_hash_table_insert(errands->succeeded, (Command *)request->command, request);
    errands->on_result(bench, errands->tab, request, g_steal_pointer(&errands->result));
}

static void on_done(void *owner, void *result, const GError *error, const GPtrArray *notices)
{
    Bench *bench = owner;
    Desk *desk = &bench->desk;
    Errands *errands = desk->errands;
    errands->task = NULL;
    errands->result = result;
    for (unsigned i = 0; i < notices->len; i++)
        desk_mention(desk, "%s", (const char *)notices->pdata[i]);

    if (result) {
        errand_deliver(bench);
    } else if (error_is(error, ERROR_CANCELLED)) {
        desk_say(desk, "Stopped :%s", errands->line);
    } else {
        desk_complain(desk, error);
        if (bench->keys == errands->keys)
            entry_open(bench, ACTION_GO_TO, errands->line);
    }
}

bool errand_start(Bench *bench, const char *line, const TaskOps *ops, Request *request,
                  ErrandFunc on_result, GError **error)
{
    Desk *desk = &bench->desk;
    Errands *errands = errands_of(desk);
    errand_deliver(bench);
    if (errands->task) {
        request_free(request);
        return error_set(error, ERROR_BUSY,
                         ":%s is still running; wait, or leave the prompt and "
                         "stop it with %s",
                         errands->line, desk_key(desk, ACTION_STOP));
    }

    forget_latest(errands);
    *errands = (Errands){
        .succeeded = errands->succeeded,
        .line = g_strdup(line),
        .tab = bench->tab,
        .request = request,
        .ops = ops,
        .on_result = on_result,
        .keys = bench->keys,
        .task = tasks_start(desk->tasks, ops, request_copy(request), on_done, bench),
    };
    return true;
}

const Request *errand_recall(const Desk *desk, const Command *command)
{
    return desk->errands ? g_hash_table_lookup(desk->errands->succeeded, command) : NULL;
}

Task *errand_task(const Desk *desk)
{
    return desk->errands ? desk->errands->task : NULL;
}

char *errand_progress(const Desk *desk)
{
    char *progress = task_progress(desk->errands->task);
    return progress ? progress : g_strdup_printf("Running :%s", desk->errands->line);
}
