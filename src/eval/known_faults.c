#include "eval/known_faults.h"

#include "base/decode.h"
#include "base/json.h"
#include "eval/ranks_file.h"
#include "spectrum/load.h"
#include "spectrum/suspects.h"

#define BUG_LIST "bugs.json"
#define BUG_SHAPE "{\"file\": \"a.stacks\", \"faulty\": [\"path:function\"]}"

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

/* The set of @bug's faulty functions, whose names it lends. */
static GHashTable *read_faulty(const json_t *bug)
{
    GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);
    const json_t *faulty = json_object_get(bug, "faulty");
    for (size_t i = 0; i < json_array_size(faulty); i++)
        if (json_is_string(json_array_get(faulty, i)))
            g_hash_table_add(names, (char *)json_string_value(json_array_get(faulty, i)));
    return names;
}

static bool find_fault(const Suspects *suspects, GHashTable *faulty, double *rank, GError **error)
{
    for (unsigned place = 0; place < suspects->ranked->len; place++) {
        *rank = suspects_at(suspects, place)->rank;
        if (g_hash_table_contains(faulty, suspects_at(suspects, place)->name))
            return true;
    }
    return error_set(error, ERROR_NOT_FOUND,
                     "no test ran a faulty function; name them as culprit suspects does");
}

static bool rank_bug(RankTable *table, const char *path, GHashTable *faulty, Job *job,
                     GError **error)
{
    g_autoptr(Spectrum) spectrum = load_recording(path, job, error);
    if (!spectrum)
        return false;

    g_autofree double *ranks = g_new(double, table->formulas->len);
    for (unsigned i = 0; i < table->formulas->len; i++) {
        const Formula *formula = formula_find(table->formulas->pdata[i]);
        g_autoptr(Suspects) suspects = suspects_rank_for(spectrum, formula, NULL, error);
        if (!suspects || !find_fault(suspects, faulty, &ranks[i], error)) {
            g_prefix_error(error, "%s: ", path);
            return false;
        }
    }
    rank_table_add(table, path, names_count(spectrum->functions), ranks);
    return true;
}

/* The other bugs still count if one cannot be ranked. */
static bool rank_folder(RankTable *table, const char *folder, Job *job, GError **error)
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
        g_autoptr(GHashTable) faulty = read_faulty(bug);
        if (!rank_bug(table, path, faulty, job, &cause)) {
            UnrankedBug unranked = { g_strdup(path), g_utf8_make_valid(cause->message, -1) };
            g_array_append_val(table->unranked, unranked);
        }
    }
    return bugs && job_check(job, error);
}

static RankTable *rank_folders(const GPtrArray *folders, const GPtrArray *names, Job *job,
                               GError **error)
{
    g_autoptr(RankTable) table = rank_table_new();
    for (unsigned i = 0; i < names->len; i++)
        g_ptr_array_add(table->formulas, g_strdup(names->pdata[i]));
    for (size_t i = 0; !names->len && formula_at(i); i++)
        g_ptr_array_add(table->formulas, g_strdup(formula_at(i)->name));

    for (unsigned i = 0; i < folders->len; i++)
        if (!rank_folder(table, folders->pdata[i], job, error))
            return NULL;
    if (table->bugs->len)
        return g_steal_pointer(&table);
    g_assert(table->unranked->len > 0);
    error_set(error, ERROR_FAILED, "%s", g_array_index(table->unranked, UnrankedBug, 0).error);
    return NULL;
}

RankTable *known_faults_rank(const GPtrArray *paths, const GPtrArray *names, Job *job,
                             GError **error)
{
    for (unsigned i = 0; i < paths->len; i++) {
        if (g_file_test(paths->pdata[i], G_FILE_TEST_IS_DIR))
            continue;

        g_autoptr(Input) input = input_open(paths->pdata[i], job, error);
        if (input && paths->len == 1)
            return ranks_file_read(input, names, job, error);
        if (input)
            error_set(error, ERROR_USAGE, "%s is no folder; give one table of ranks, or folders",
                      input->name);
        return NULL;
    }
    return rank_folders(paths, names, job, error);
}
