#include "app/batch.h"
#include "app/commands/commands.h"
#include "report/eval_report.h"
#include "szz/fix_list.h"

typedef struct {
    const Request *request;
    GPtrArray *algorithms;
    GArray *judgements;
} Evaluation;

/* Unless it is named, the default is left out: as a near twin of b, it would hide what only b
 * finds. */
static GPtrArray *chosen_algorithms(const Request *request)
{
    GPtrArray *algorithms = g_ptr_array_new();
    const GPtrArray *names = request->values[OPTION_ALGORITHM];
    for (size_t i = 0; algorithm_at(i); i++)
        if (names->len ? g_ptr_array_find_with_equal_func((GPtrArray *)names, algorithm_at(i)->name,
                                                          g_str_equal, NULL)
                       : i > 0)
            g_ptr_array_add(algorithms, (Algorithm *)algorithm_at(i));
    g_assert(algorithms->len <= MAX_EVALUATED);
    return algorithms;
}

/* The entry's true origins, as a list; an oracle may also give just one. */
static json_t *truth_of(const json_t *entry)
{
    json_t *truth = json_object_get(entry, ORIGINS_KEY);
    return json_is_string(truth) ? json_pack("[O]", truth) : json_incref(truth);
}

static bool add_oracle(json_t *entries, const char *path, Job *job, GError **error)
{
    g_autoptr(Input) input = input_open(path, job, error);
    g_autoptr(json_t) listed = input ? fix_list_read(input, error) : NULL;
    if (!listed)
        return false;

    size_t before = json_array_size(entries);
    for (size_t i = 0; i < json_array_size(listed); i++) {
        json_t *entry = json_array_get(listed, i);
        g_autoptr(json_t) truth = truth_of(entry);
        json_object_del(entry, "error");
        if (json_array_size(truth))
            json_array_append(entries, entry);
    }

    size_t taken = json_array_size(entries) - before;
    if (taken < json_array_size(listed))
        job_notice(job, "%s: %zu of %zu fixes name no origin, and are left out", input->name,
                   json_array_size(listed) - taken, json_array_size(listed));
    return taken || error_set(error, ERROR_FAILED,
                              "%s has no fix with " ORIGINS_KEY "; culprit fixes mines an oracle",
                              input->name);
}

static bool judge_entry(Repo *repo, const Oid *fix, json_t *entry, size_t index, void *data,
                        Job *job, GError **error)
{
    const Evaluation *evaluation = data;
    g_autoptr(json_t) names = truth_of(entry);
    g_autoptr(GArray) truth = g_array_new(false, false, sizeof(Oid));
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *revision = json_string_value(json_array_get(names, i));
        Oid origin;
        if (!repo_resolve(repo, revision ? revision : "", &origin, error))
            return false;
        oids_add_once(truth, &origin);
    }

    int64_t before;
    return batch_date_limit(evaluation->request, entry, &before, error) &&
           judge_fix(repo, fix, truth, evaluation->algorithms, before,
                     &g_array_index(evaluation->judgements, Judgement, index), job, error);
}

bool eval_trace(App *app, const Request *request, Answer *answer, Job *job, GError **error)
{
    g_autoptr(json_t) entries = json_array();
    for (unsigned i = 1; i < request->operands->len; i++)
        if (!add_oracle(entries, request->operands->pdata[i], job, error))
            return false;

    g_autoptr(GPtrArray) algorithms = chosen_algorithms(request);
    g_autoptr(GArray) judgements = g_array_new(false, true, sizeof(Judgement));
    g_array_set_clear_func(judgements, judgement_clear);
    g_array_set_size(judgements, (unsigned)json_array_size(entries));

    Evaluation evaluation = { request, algorithms, judgements };
    if (!batch_run(app, request, entries, judge_entry, &evaluation, job, error))
        return false;

    answer->json = trace_evaluation_to_json(judgements, algorithms);
    answer->describe = trace_evaluation_describe;
    answer->failure = batch_describe_failures(entries);
    return json_get_integer(answer->json, "fixes") ||
           error_set(error, ERROR_FAILED, "%s", answer->failure);
}
