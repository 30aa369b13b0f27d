#include "eval/effort.h"

#include "base/decode.h"
#include "base/folder.h"
#include "base/json.h"

#define TRUTH "truth.json"
#define TRUTH_EXAMPLE "{\"lines\": [12, 13]}"

#define FIRST_SCREEN 10

typedef struct {
    RankLogFunc rank;
    void *data;
    GArray *cases;
    Job *job;
} Evaluation;

/* A GArray of int64_t: the numbers of the lines that hold the cause. */
static GArray *read_truth(const char *path, GError **error)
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

    const json_t *lines = json_object_get(truth, "lines");
    g_autoptr(GArray) numbers = g_array_new(false, false, sizeof(int64_t));
    while (json_is_integer(json_array_get(lines, numbers->len))) {
        int64_t number = json_integer_value(json_array_get(lines, numbers->len));
        g_array_append_val(numbers, number);
    }
    if (!numbers->len || numbers->len < json_array_size(lines)) {
        error_set(error, ERROR_FAILED, "%s %s; write " TRUTH_EXAMPLE, path,
                  json_array_size(lines) ? "has a line that is not a whole number"
                                         : "names no line");
        return NULL;
    }
    return g_steal_pointer(&numbers);
}

/* Of the lines in @truth, which was read from @path, the first to be reached counts. */
static bool effort_to_reach(const LogRanking *ranking, const GArray *truth, const char *path,
                            Effort *out, GError **error)
{
    const LogSet *set = ranking->set;
    LineId count = set->facts->len - set->first_failed;
    g_autoptr(IdMap) wanted = idmap_new();
    for (unsigned i = 0; i < truth->len; i++) {
        int64_t number = g_array_index(truth, int64_t, i);
        if (number < 1 || number > count)
            return error_set(error, ERROR_FAILED,
                             "%s names line %lld, but the log has lines 1 to %u", path,
                             (long long)number, count);
        idmap_set(wanted, set->first_failed + (LineId)number - 1, 0);
    }

    g_autofree bool *is_read = g_new0(bool, drain_count(ranking->set->drain) + 1);
    Effort effort = { 0 };
    while (effort.lines < ranking->lines->len) {
        LineId line = g_array_index(ranking->lines, RankedLine, effort.lines++).line;
        bool *read = &is_read[log_set_template(ranking->set, line)];
        effort.templates += !*read;
        *read = true;
        if (idmap_get(wanted, line) != ID_NONE) {
            *out = effort;
            return true;
        }
    }
    *out = (Effort){ 0 };
    return true;
}

static GPtrArray *paths_named(const GPtrArray *paths, const char *start)
{
    GPtrArray *named = g_ptr_array_new();
    for (unsigned i = 0; i < paths->len; i++)
        if (g_ascii_strncasecmp(strrchr(paths->pdata[i], '/') + 1, start, strlen(start)) == 0)
            g_ptr_array_add(named, paths->pdata[i]);
    return named;
}

static GArray *measure_case(const Evaluation *evaluation, const char *folder,
                            const GPtrArray *paths, GError **error)
{
    g_autofree char *truth_path = g_build_filename(folder, TRUTH, NULL);
    g_autoptr(GArray) truth = read_truth(truth_path, error);
    if (!truth)
        return NULL;
    g_autoptr(GPtrArray) failed = paths_named(paths, "fail");
    g_autoptr(GPtrArray) passed = paths_named(paths, "pass");
    if (failed->len != 1) {
        error_set(error, ERROR_FAILED, "%s needs exactly one log whose name starts with fail",
                  folder);
        return NULL;
    }

    g_autoptr(GArray) efforts = g_array_new(false, false, sizeof(Effort));
    for (size_t i = 0; log_order_at(i); i++) {
        g_autoptr(LogRanking) ranking = evaluation->rank(failed->pdata[0], passed, log_order_at(i),
                                                         evaluation->data, evaluation->job, error);
        Effort effort;
        if (!ranking || !effort_to_reach(ranking, truth, truth_path, &effort, error))
            return NULL;
        g_array_append_val(efforts, effort);
    }
    return g_steal_pointer(&efforts);
}

static bool visit(Evaluation *evaluation, const char *folder, GError **error)
{
    g_autoptr(GPtrArray) paths = folder_list(folder, "", error);
    for (unsigned i = 0; paths && i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (g_str_has_suffix(path, "/" TRUTH)) {
            g_autoptr(GError) cause = NULL;
            GArray *efforts = measure_case(evaluation, folder, paths, &cause);
            LogCase log_case = { g_strdup(folder), efforts,
                                 efforts ? NULL : g_strdup(cause->message) };
            g_array_append_val(evaluation->cases, log_case);
        }
        bool is_folder =
            g_file_test(path, G_FILE_TEST_IS_DIR) && !g_file_test(path, G_FILE_TEST_IS_SYMLINK);
        if (!job_check(evaluation->job, error) || (is_folder && !visit(evaluation, path, error)))
            return false;
    }
    return paths != NULL;
}

static void log_case_clear(void *data)
{
    LogCase *log_case = data;
    g_free(log_case->folder);
    g_clear_pointer(&log_case->efforts, g_array_unref);
    g_free(log_case->error);
}

GArray *effort_evaluate(const GPtrArray *folders, RankLogFunc rank, void *data, Job *job,
                        GError **error)
{
    g_assert(folders->len > 0);
    g_autoptr(GArray) cases = g_array_new(false, false, sizeof(LogCase));
    g_array_set_clear_func(cases, log_case_clear);
    for (unsigned i = 0; i < folders->len; i++)
        if (!visit(&(Evaluation){ rank, data, cases, job }, folders->pdata[i], error))
            return NULL;
    if (cases->len)
        return g_steal_pointer(&cases);
    error_set(error, ERROR_FAILED,
              "%s holds no case: a folder with a " TRUTH ", a fail* log and pass* logs",
              (const char *)folders->pdata[folders->len - 1]);
    return NULL;
}

Effort effort_of(const LogCase *log_case, const LogOrder *order)
{
    if (!log_case->efforts)
        return (Effort){ 0 };
    return g_array_index(log_case->efforts, Effort, order - log_order_at(0));
}

EffortSummary effort_summarize(const GArray *cases, const LogOrder *order)
{
    EffortSummary sum = { 0 };
    for (unsigned i = 0; i < cases->len; i++) {
        const LogCase *log_case = &g_array_index(cases, LogCase, i);
        Effort effort = effort_of(log_case, order),
               time = effort_of(log_case, log_order_find("time"));
        if (!effort.lines)
            continue;

        sum.reached++;
        sum.first += effort.lines == 1;
        sum.in_ten += effort.lines <= FIRST_SCREEN;
        if (time.lines) {
            sum.lines += effort.lines;
            sum.lines_by_time += time.lines;
            sum.templates += effort.templates;
            sum.templates_by_time += time.templates;
        }
    }
    return sum;
}
