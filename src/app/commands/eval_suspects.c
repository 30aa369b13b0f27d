/* What is measured is a table of ranks, or folders of recordings that each have a bugs.json. */
#include "app/commands/commands.h"
#include "base/decode.h"
#include "eval/ranks_file.h"
#include "report/ranks_report.h"
#include "spectrum/load.h"

#define BUG_LIST "bugs.json"
#define BUG_SHAPE "{\"file\": \"a.stacks\", \"faulty\": [\"path:function\"]}"

/* Without repeats, in the order given. */
static GPtrArray *named_formulas(const Request *request)
{
    const GPtrArray *given = request->values[OPTION_FORMULA];
    GPtrArray *names = g_ptr_array_new();
    for (unsigned i = 0; i < given->len; i++)
        if (!g_ptr_array_find_with_equal_func(names, given->pdata[i], g_str_equal, NULL))
            g_ptr_array_add(names, given->pdata[i]);
    return names;
}

static json_t *read_bugs(const char *path, Job *job, GError **error)
{
    g_autoptr(Input) input = input_open(path, job, error);
    g_autoptr(GString) text = input ? decode_all(input, error) : NULL;
    if (!text)
        return NULL;

    json_error_t cause;
    g_autoptr(json_t) bugs = json_loadb(text->str, text->len, 0, &cause);
    if (!bugs)
        error_set(error, ERROR_FAILED, "%s:%d: not JSON: %s", path, cause.line, cause.text);
    else if (!json_array_size(bugs))
        error_set(error, ERROR_FAILED, "%s lists no bug; write [" BUG_SHAPE "]", path);
    return json_array_size(bugs) ? g_steal_pointer(&bugs) : NULL;
}

static Spectrum *load_recording(const char *path, Job *job, GError **error)
{
    g_autoptr(Input) input = input_open(path, job, error);
    g_autoptr(GPtrArray) inputs = g_ptr_array_new();
    g_ptr_array_add(inputs, input);
    return input ? spectrum_load(inputs, NULL, job, error) : NULL;
}

static bool find_fault(const Suspects *suspects, const json_t *faulty, double *rank, GError **error)
{
    for (unsigned place = 0; place < suspects->ranked->len; place++) {
        const Suspect *suspect = suspects_at(suspects, place);
        for (size_t i = 0; i < json_array_size(faulty); i++) {
            if (g_strcmp0(json_string_value(json_array_get(faulty, i)), suspect->name) == 0) {
                *rank = suspect->rank;
                return true;
            }
        }
    }
    return error_set(error, ERROR_NOT_FOUND,
                     "no test ran a faulty function; name them as culprit suspects does");
}

static bool rank_bug(RankTable *table, const char *path, const json_t *bug, Job *job,
                     GError **error)
{
    g_autoptr(Spectrum) spectrum = load_recording(path, job, error);
    if (!spectrum)
        return false;

    g_autofree double *ranks = g_new(double, table->formulas->len);
    for (unsigned i = 0; i < table->formulas->len; i++) {
        const Formula *formula = formula_find(table->formulas->pdata[i]);
        g_autoptr(Suspects) suspects = suspects_rank_for(spectrum, formula, NULL, error);
        if (!suspects || !find_fault(suspects, json_object_get(bug, "faulty"), &ranks[i], error)) {
            g_prefix_error(error, "%s: ", path);
            return false;
        }
    }
    rank_table_add(table, path, names_count(spectrum->functions), ranks);
    return true;
}

/* A bug that cannot be ranked goes to @errors, and the others still count. */
static bool rank_folder(RankTable *table, const char *folder, json_t *errors, Job *job,
                        GError **error)
{
    g_autofree char *list = g_build_filename(folder, BUG_LIST, NULL);
    if (!g_file_test(list, G_FILE_TEST_EXISTS))
        return error_set(error, ERROR_NOT_FOUND,
                         "%s has no " BUG_LIST "; write one such as [" BUG_SHAPE "]", folder);

    g_autoptr(json_t) bugs = read_bugs(list, job, error);
    for (size_t i = 0; i < json_array_size(bugs); i++) {
        const json_t *bug = json_array_get(bugs, i);
        const char *file = json_get_text(bug, "file");
        if (!*file || !json_is_string(json_array_get(json_object_get(bug, "faulty"), 0)))
            return error_set(error, ERROR_FAILED, "%s: bug %zu is not like " BUG_SHAPE, list,
                             i + 1);
        if (!job_step(job, "Ranking bugs", i, json_array_size(bugs), error))
            return false;

        g_autofree char *path =
            g_build_filename(g_path_is_absolute(file) ? "" : folder, file, NULL);
        g_autoptr(GError) cause = NULL;
        if (!rank_bug(table, path, bug, job, &cause))
            json_array_append_new(errors, json_pack("{s:o, s:o}", "bug", json_text(path), "error",
                                                    json_text(cause->message)));
    }
    return bugs && job_check(job, error);
}

static RankTable *rank_folders(const GPtrArray *operands, const GPtrArray *named, json_t *errors,
                               Job *job, GError **error)
{
    g_autoptr(RankTable) table = rank_table_new();
    for (unsigned i = 0; i < named->len; i++)
        g_ptr_array_add(table->formulas, g_strdup(named->pdata[i]));
    for (size_t i = 0; !named->len && formula_at(i); i++)
        g_ptr_array_add(table->formulas, g_strdup(formula_at(i)->name));

    for (unsigned i = 1; i < operands->len; i++)
        if (!rank_folder(table, operands->pdata[i], errors, job, error))
            return NULL;
    return g_steal_pointer(&table);
}

static RankTable *gather(const Request *request, json_t *errors, Job *job, GError **error)
{
    const GPtrArray *operands = request->operands;
    g_autoptr(GPtrArray) named = named_formulas(request);
    for (unsigned i = 1; i < operands->len; i++) {
        if (g_file_test(operands->pdata[i], G_FILE_TEST_IS_DIR))
            continue;

        g_autoptr(Input) input = input_open(operands->pdata[i], job, error);
        if (input && operands->len == 2)
            return ranks_file_read(input, named, job, error);
        if (input)
            error_set(error, ERROR_USAGE, "%s is no folder; give one table of ranks, or folders",
                      input->name);
        return NULL;
    }
    return rank_folders(operands, named, errors, job, error);
}

bool eval_suspects(App *app G_GNUC_UNUSED, const Request *request, Answer *answer, Job *job,
                   GError **error)
{
    g_autoptr(json_t) errors = json_array();
    g_autoptr(RankTable) table = gather(request, errors, job, error);
    if (!table)
        return false;

    const char *failure = json_get_text(json_array_get(errors, 0), "error");
    if (!table->bugs->len)
        return error_set(error, ERROR_FAILED, "%s", failure);

    bool first_leads = request_has(request, OPTION_FORMULA) ||
                       g_str_equal(table->formulas->pdata[0], formula_at(0)->name);
    g_autoptr(GArray) comparisons = comparisons_of(table, first_leads);
    answer->json = ranks_evaluation_to_json(table, comparisons, errors);
    answer->describe = ranks_evaluation_describe;
    answer->failure = *failure ? g_strdup(failure) : NULL;
    return true;
}
