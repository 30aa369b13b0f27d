/* A case is a folder: one fail* log, any pass* logs, and a truth.json with the cause's lines. */
#include "app/commands/commands.h"
#include "base/decode.h"
#include "base/folder.h"
#include "report/effort_report.h"

#define TRUTH "truth.json"
#define TRUTH_EXAMPLE "{\"lines\": [12, 13]}"

typedef struct {
    App *app;
    const Request *request;
    json_t *cases;
    char *failure;
    Job *job;
} Evaluation;

static json_t *read_truth(const char *path, GError **error)
{
    g_autoptr(Input) input = input_open(path, NULL, error);
    g_autoptr(GString) text = input ? decode_all(input, error) : NULL;
    if (!text)
        return NULL;

    json_error_t cause;
    g_autoptr(json_t) truth = json_loadb(text->str, text->len, JSON_REJECT_DUPLICATES, &cause);
    if (!truth) {
        error_set(error, ERROR_FAILED, "%s:%d: this is not JSON (%s); write " TRUTH_EXAMPLE, path,
                  cause.line, cause.text);
        return NULL;
    }

    json_t *lines = json_object_get(truth, "lines");
    size_t numbers = 0;
    while (json_is_integer(json_array_get(lines, numbers)))
        numbers++;
    if (!numbers || numbers < json_array_size(lines)) {
        error_set(error, ERROR_FAILED, "%s %s; write " TRUTH_EXAMPLE, path,
                  json_array_size(lines) ? "has a line that is no whole number" : "names no line");
        return NULL;
    }
    return json_incref(lines);
}

static Request *request_for(const Evaluation *evaluation, const GPtrArray *paths)
{
    Request *request = request_copy(evaluation->request);
    request->command = command_find("log");
    g_ptr_array_set_size(request->operands, 0);
    request_set(request, OPTION_NO_SESSION, "");
    for (unsigned i = 0; i < paths->len; i++) {
        Slice start = slice_head(slice_of(strrchr(paths->pdata[i], '/') + 1), strlen("fail"));
        if (slice_is_nocase(start, "fail"))
            request_add_operand(request, paths->pdata[i]);
        else if (slice_is_nocase(start, "pass"))
            request_add(request, OPTION_PASSED, paths->pdata[i], NULL);
    }
    return request;
}

static GArray *find_causes(const LogSet *set, const json_t *truth, const char *path, GError **error)
{
    g_autoptr(GArray) causes = g_array_new(false, false, sizeof(LineId));
    LineId count = set->facts->len - set->first_failed;
    for (size_t i = 0; i < json_array_size(truth); i++) {
        json_int_t number = json_integer_value(json_array_get(truth, i));
        if (number < 1 || number > count) {
            error_set(error, ERROR_FAILED, "%s names line %lld, but the log has lines 1 to %u",
                      path, number, count);
            return NULL;
        }
        LineId line = set->first_failed + (LineId)number - 1;
        g_array_append_val(causes, line);
    }
    return g_steal_pointer(&causes);
}

static bool measure(const Evaluation *evaluation, const char *folder, const GPtrArray *paths,
                    GError **error)
{
    g_autofree char *truth_path = g_build_filename(folder, TRUTH, NULL);
    g_autoptr(json_t) truth = read_truth(truth_path, error);
    g_autoptr(Request) request = request_for(evaluation, paths);
    if (!truth)
        return false;
    if (request->operands->len != 1)
        return error_set(error, ERROR_FAILED,
                         "%s needs exactly one log whose name starts with fail", folder);

    g_autoptr(GArray) efforts = g_array_new(false, false, sizeof(Effort));
    for (size_t i = 0; log_order_at(i); i++) {
        request_set(request, OPTION_ORDER, log_order_at(i)->name);
        g_autoptr(Answer) answer = command_run(evaluation->app, request, evaluation->job, error);
        if (!answer)
            return false;

        g_autoptr(GArray) causes = find_causes(answer->log->set, truth, truth_path, error);
        if (!causes)
            return false;
        Effort effort = effort_to_reach(answer->log, causes);
        g_array_append_val(efforts, effort);
    }
    efforts_add_to_json(folder, efforts, evaluation->cases);
    return true;
}

static bool visit(Evaluation *evaluation, const char *folder, GError **error)
{
    g_autoptr(GPtrArray) paths = folder_list(folder, "", error);
    for (unsigned i = 0; paths && i < paths->len; i++) {
        const char *path = paths->pdata[i];
        g_autoptr(GError) cause = NULL;
        if (g_str_has_suffix(path, "/" TRUTH) && !measure(evaluation, folder, paths, &cause)) {
            json_array_append_new(evaluation->cases,
                                  json_pack("{s:o, s:o}", "case", json_text(folder), "error",
                                            json_text(cause->message)));
            evaluation->failure =
                evaluation->failure ? evaluation->failure : g_strdup(cause->message);
        }
        bool is_folder =
            g_file_test(path, G_FILE_TEST_IS_DIR) && !g_file_test(path, G_FILE_TEST_IS_SYMLINK);
        if (!job_check(evaluation->job, error) || (is_folder && !visit(evaluation, path, error)))
            return false;
    }
    return paths != NULL;
}

bool eval_log(App *app, const Request *request, Answer *answer, Job *job, GError **error)
{
    g_autoptr(json_t) cases = json_array();
    Evaluation evaluation = { app, request, cases, NULL, job };
    bool ok = true;
    for (unsigned i = 1; ok && i < request->operands->len; i++)
        ok = visit(&evaluation, request->operands->pdata[i], error);

    answer->failure = evaluation.failure;
    answer->json = log_evaluation_to_json(cases);
    answer->describe = log_evaluation_describe;
    if (ok && !json_array_size(cases))
        return error_set(error, ERROR_FAILED,
                         "%s holds no case: a folder with a " TRUTH ", a fail* log and pass* logs",
                         (const char *)request->operands->pdata[request->operands->len - 1]);
    return ok;
}
