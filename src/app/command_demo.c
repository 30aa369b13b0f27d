/*
 * The demo builds the sample project's repository from its patches, copies its recordings in, and
 * runs three ordinary commands there. It then is a session like any other.
 */
#include "app/commands.h"
#include "app/data_files.h"
#include "base/folder.h"
#include "git/import.h"

#include <glib/gstdio.h>

#define PROJECT "ringd"
#define RED_BRANCH "main"
#define FIX_BRANCH "fix"

#define STACKS "tests.stacks"
#define FAILED_LOG "nightly-43.log"

static const char *const passed_logs[] = { "nightly-41.log", "nightly-42.log" };

static bool import_branch(Importer *importer, const char *samples, const char *branch,
                          GError **error)
{
    g_autofree char *folder = g_build_filename(samples, "history", branch, NULL);
    g_autoptr(GPtrArray) paths = folder_list(folder, ".patch", error);
    for (unsigned i = 0; paths && i < paths->len; i++) {
        g_autofree char *mail = NULL;
        if (!g_file_get_contents(paths->pdata[i], &mail, NULL, error) ||
            !importer_commit(importer, branch, mail, error)) {
            g_prefix_error(error, "%s: ", (const char *)paths->pdata[i]);
            return false;
        }
    }
    return paths != NULL;
}

static bool copy_here(const char *samples, const char *folder, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(samples, folder, name, NULL);
    g_autofree char *contents = NULL;
    size_t size;
    return g_file_get_contents(path, &contents, &size, error) &&
           g_file_set_contents(name, contents, (gssize)size, error);
}

static bool lay_out(const char *samples, GError **error)
{
    g_autoptr(Importer) importer = importer_new(".", error);
    bool ok = importer && import_branch(importer, samples, RED_BRANCH, error) &&
              import_branch(importer, samples, FIX_BRANCH, error) &&
              importer_check_out(importer, RED_BRANCH, error) &&
              copy_here(samples, ".", STACKS, error) &&
              copy_here(samples, "logs", FAILED_LOG, error);
    for (size_t i = 0; ok && i < G_N_ELEMENTS(passed_logs); i++)
        ok = copy_here(samples, "logs", passed_logs[i], error);
    return ok;
}

/* The user's folder keeps the demo, in that folder's usual session. */
static bool enter_named(App *app, const char *folder, GError **error)
{
    g_autoptr(GPtrArray) present = folder_list(folder, "", NULL);
    if (present && present->len)
        return error_set(error, ERROR_FAILED, "%s is not empty; name a new folder", folder);
    if (g_mkdir_with_parents(folder, 0777) < 0)
        return error_from_errno(error, "cannot make %s", folder);
    return app_move(app, folder, NULL, false, error);
}

static bool enter_scratch(App *app, GError **error)
{
    g_autofree char *made = g_dir_make_tmp("culprit-demo-XXXXXX", error);
    if (!made)
        return false;

    g_autofree char *scratch = g_canonicalize_filename(made, NULL);
    g_autofree char *session = g_build_filename(scratch, "demo.session", NULL);
    return app_move(app, scratch, session, true, error) &&
           ((g_mkdir(PROJECT, 0777) == 0 && g_chdir(PROJECT) == 0) ||
            error_from_errno(error, "cannot make a folder in %s", scratch));
}

static bool ask(App *app, const Request *demo, const char *name, const char *operand, Job *job,
                GError **error)
{
    g_autoptr(Request) request = request_new(command_find(name));
    request_add_operand(request, operand);
    if (request_has(demo, OPTION_TOP))
        request_set(request, OPTION_TOP, request_text(demo, OPTION_TOP));
    for (size_t i = 0; i < G_N_ELEMENTS(passed_logs); i++)
        if (command_takes(request->command, OPTION_PASSED))
            request_add(request, OPTION_PASSED, passed_logs[i], NULL);
    if (command_takes(request->command, OPTION_ALGORITHM))
        request_set(request, OPTION_ALGORITHM, "ra");

    g_autoptr(Answer) answer = command_run(app, request, job, error);
    return answer != NULL;
}

bool command_demo(App *app, const Request *request, Answer *answer, Job *job, GError **error)
{
    g_autofree char *samples = data_file_find("sample-data", error);
    return samples &&
           (request->operands->len ? enter_named(app, request->operands->pdata[0], error)
                                   : enter_scratch(app, error)) &&
           lay_out(samples, error) && ask(app, request, "suspects", STACKS, job, error) &&
           ask(app, request, "trace", FIX_BRANCH, job, error) &&
           ask(app, request, "log", FAILED_LOG, job, error) &&
           command_reopen(app, request, answer, job, error);
}
