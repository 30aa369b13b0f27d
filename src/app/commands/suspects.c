#include "app/commands/commands.h"
#include "app/evidence.h"
#include "app/source_file.h"
#include "base/folder.h"
#include "report/suspects_report.h"
#include "spectrum/load.h"

/* The sources as they were when the tests ran. */
typedef struct {
    App *app;
    Oid commit; /* not set for the work tree */
} Sources;

/* Whether @path is @ending, perhaps with folders in front. */
static bool path_ends_with(const char *path, const char *ending)
{
    ending += strspn(ending, "/");
    size_t length = strlen(path), tail = strlen(ending);
    return g_str_has_suffix(path, ending) && (length == tail || path[length - tail - 1] == '/');
}

/* A file of the same name in another folder would give its functions to these lines. */
static GString *read_source(const char *path, void *data)
{
    const Sources *sources = data;
    g_autoptr(SourceFile) source = source_file_open(sources->app, &sources->commit, path, NULL);
    if (!source ||
        !(path_ends_with(source->file.path, path) || path_ends_with(path, source->file.path)))
        return NULL;
    return g_string_new_len(source->blob->text.data, (gssize)source->blob->text.len);
}

typedef struct {
    GPtrArray *known, *unknown; /* of paths */
} Listing;

/* Hidden folders are not entered, nor are links to folders, which could lead anywhere. */
static bool add_folder(const char *folder, Listing *files, Job *job, GError **error)
{
    g_autoptr(GPtrArray) paths = folder_list(folder, "", error);
    for (unsigned i = 0; paths && i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (!job_check(job, error))
            return false;
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
            g_autoptr(Input) input = input_open(path, job, error);
            if (!input)
                return false;
            if (spectrum_knows(input))
                g_ptr_array_add(files->known, g_strdup(path));
            else if (strrchr(path, '/')[1] != '.')
                g_ptr_array_add(files->unknown, g_strdup(path));
        } else if (g_file_test(path, G_FILE_TEST_IS_DIR) && strrchr(path, '/')[1] != '.' &&
                   !g_file_test(path, G_FILE_TEST_IS_SYMLINK) &&
                   !add_folder(path, files, job, error)) {
            return false;
        }
    }
    return paths != NULL;
}

/* A folder stands for the files under it whose format is known. */
static GPtrArray *list_files(const GPtrArray *operands, Job *job, GError **error)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) unknown = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < operands->len; i++) {
        const char *path = operands->pdata[i];
        unsigned before = files->len;
        if (!g_file_test(path, G_FILE_TEST_IS_DIR))
            g_ptr_array_add(files, g_strdup(path));
        else if (!add_folder(path, &(Listing){ files, unknown }, job, error))
            return NULL;
        if (files->len == before) {
            error_set(error, ERROR_NOT_FOUND,
                      "the folder %s holds no stacks or coverage; name a file to see why", path);
            return NULL;
        }
    }
    if (unknown->len)
        job_notice(
            job, "%u file%s left out for having no known format, such as %s; name one to see why",
            unknown->len, unknown->len == 1 ? " is" : "s are", (const char *)unknown->pdata[0]);
    return g_steal_pointer(&files);
}

static Suspects *rank_run(App *app, const Request *request, const Run *run, Job *job,
                          GError **error)
{
    g_autoptr(GPtrArray) inputs = g_ptr_array_new();
    for (unsigned i = 0; i < run->evidence->len; i++)
        if (run_evidence(run, i)->kind == EVIDENCE_STACKS)
            g_ptr_array_add(inputs, run_evidence(run, i)->input);

    Sources sources = { .app = app };
    Repo *repo = run->commit && !run->is_dirty ? app_repo(app, NULL) : NULL;
    if (repo)
        repo_resolve(repo, run->commit, &sources.commit, NULL);
    SpectrumProject project = { app_folder(app), read_source, &sources };
    g_autoptr(Spectrum) spectrum = spectrum_load(inputs, &project, job, error);
    if (!spectrum)
        return NULL;

    const Formula *formula = formula_find(request_text(request, OPTION_FORMULA));
    Suspects *suspects = suspects_rank_for(spectrum, formula, request->values[OPTION_TEST], error);
    if (!suspects)
        g_prefix_error(error, "%s%s: ", ((const Input *)inputs->pdata[0])->name,
                       inputs->len > 1 ? " and the other files" : "");
    return suspects;
}

bool command_suspects(App *app, const Request *request, Answer *answer, Job *job, GError **error)
{
    g_autoptr(GPtrArray) files = list_files(request->operands, job, error);
    answer->run = files ? evidence_gather(app, request, files, EVIDENCE_STACKS, job, error) : NULL;
    answer->suspects = answer->run ? rank_run(app, request, answer->run, job, error) : NULL;
    if (!answer->suspects)
        return false;

    answer->json = suspects_to_json(answer->suspects, evidence_rows(app, request));
    return evidence_keep(app, request, answer, job, error);
}
