/*
 * The demo builds the sample project's repository from its patches, records its tests on the way
 * as a nightly job would, and runs the ordinary commands there, "why" last. It then is a session
 * like any other. Where the project cannot be built, the recordings that come with it stand in, and
 * nothing is proven.
 */
#include "app/commands/commands.h"
#include "app/data_files.h"
#include "base/folder.h"
#include "git/import.h"
#include "report/overview_report.h"

#include <glib/gstdio.h>

#define PROJECT "ringd"
#define RED_BRANCH "main"
#define FIX_BRANCH "fix"

#define LAST_GREEN RED_BRANCH "~5"

#define STACKS "tests.stacks"
#define FAILED_LOG "nightly-43.log"

static const char *const passed_logs[] = { "nightly-41.log", "nightly-42.log" };

/* How many commits the main branch has at each nightly run. The last is the red one. */
static const unsigned nights[] = { 8, 9, 14 };

typedef struct {
    App *app;
    const Request *request;
    const char *samples;
    Job *job;
    bool is_recorded; /* false once a recording has not come out */
} Demo;

static bool has_tools(void)
{
    g_autofree char *make = g_find_program_in_path("make");
    g_autofree char *compiler = g_find_program_in_path("cc");
    return make && compiler;
}

/* The sample is built with its own flags, whatever make has started us. */
static void forget_make(void)
{
    static const char *const names[] = { "MAKEFLAGS", "MFLAGS",   "MAKELEVEL", "CC",
                                         "CFLAGS",    "CPPFLAGS", "LDFLAGS" };
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        g_unsetenv(names[i]);
}

static bool record(Demo *demo, bool is_green, GError **error)
{
    g_autoptr(Request) request = request_new(command_find("run"));
    request_set(request, OPTION_SCRATCH, "");
    request_add_operand(request, "make");
    request_add_operand(request, "check");

    g_autoptr(Answer) answer = g_new0(Answer, 1);
    demo->is_recorded =
        record_request(demo->app, request, LAUNCH_SILENT, answer, demo->job, NULL) &&
        answer->run->id && (answer->status == 0) == is_green &&
        run_has(answer->run, EVIDENCE_STACKS);
    return job_check(demo->job, error);
}

/* Records the main branch if a nightly run falls after so many @commits. */
static bool pass_night(Demo *demo, Importer *importer, unsigned commits, GError **error)
{
    for (size_t i = 0; demo->is_recorded && i < G_N_ELEMENTS(nights); i++)
        if (nights[i] == commits)
            return job_step(demo->job, "Recording the sample's tests, run", i + 1,
                            G_N_ELEMENTS(nights), error) &&
                   importer_check_out(importer, RED_BRANCH, error) &&
                   record(demo, i + 1 < G_N_ELEMENTS(nights), error);
    return true;
}

static bool import_branch(Demo *demo, Importer *importer, const char *branch, GError **error)
{
    g_autofree char *folder = g_build_filename(demo->samples, "history", branch, NULL);
    g_autoptr(GPtrArray) paths = folder_list(folder, ".patch", error);
    for (unsigned i = 0; paths && i < paths->len; i++) {
        g_autofree char *mail = NULL;
        if (!g_file_get_contents(paths->pdata[i], &mail, NULL, error) ||
            !importer_commit(importer, branch, mail, error)) {
            g_prefix_error(error, "%s: ", (const char *)paths->pdata[i]);
            return false;
        }
        if (g_str_equal(branch, RED_BRANCH) && !pass_night(demo, importer, i + 1, error))
            return false;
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

static bool lay_out(Demo *demo, GError **error)
{
    const char *samples = demo->samples;
    g_autoptr(Importer) importer = importer_new(".", error);
    bool ok = importer && import_branch(demo, importer, RED_BRANCH, error) &&
              import_branch(demo, importer, FIX_BRANCH, error) &&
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
    return app_move(app, folder, NULL, NULL, error);
}

static bool enter_scratch(App *app, GError **error)
{
    TempFolder *made = temp_folder_new(NULL, "demo", error);
    if (!made)
        return false;

    const char *scratch = temp_folder_path(made);
    g_autofree char *session = g_build_filename(scratch, "demo.session", NULL);
    return app_move(app, scratch, session, made, error) &&
           ((g_mkdir(PROJECT, 0777) == 0 && g_chdir(PROJECT) == 0) ||
            error_from_errno(error, "cannot make a folder in %s", scratch));
}

/* With no @operand, the command takes the newest recording. Which that is needs no notice. */
static Request *request_for(const Demo *demo, const char *name, const char *operand)
{
    Request *request = request_new(command_find(name));
    if (operand)
        request_add_operand(request, operand);
    request_set(request, OPTION_QUIET, "");
    if (request_has(demo->request, OPTION_TOP))
        request_set(request, OPTION_TOP, request_text(demo->request, OPTION_TOP));
    for (size_t i = 0; operand && i < G_N_ELEMENTS(passed_logs); i++)
        if (command_takes(request->command, OPTION_PASSED))
            request_add(request, OPTION_PASSED, passed_logs[i], NULL);
    if (!demo->is_recorded && command_takes(request->command, OPTION_GOOD))
        request_set(request, OPTION_GOOD, LAST_GREEN);
    return request;
}

static Answer *answer_to(const Demo *demo, const char *name, const char *operand, GError **error)
{
    g_autoptr(Request) request = request_for(demo, name, operand);
    return command_run(demo->app, request, demo->job, error);
}

static bool ask(const Demo *demo, const char *name, const char *operand, GError **error)
{
    g_autoptr(Answer) answer = answer_to(demo, name, operand, error);
    return answer != NULL;
}

/* Asks @name, of @file where nothing is recorded, and then @sequel about the same run. */
static bool ask_both(const Demo *demo, const char *name, const char *file, const char *sequel,
                     GError **error)
{
    g_autoptr(Answer) first = answer_to(demo, name, demo->is_recorded ? NULL : file, error);
    if (!first)
        return false;

    g_autoptr(Request) request = request_for(demo, sequel, NULL);
    g_autofree char *run = g_strdup_printf("%" G_GINT64_FORMAT, first->run->id);
    request_set(request, OPTION_RUN, run);
    g_autoptr(Answer) second = command_run(demo->app, request, demo->job, error);
    return second != NULL;
}

/* A session keeps no verdict, which is reached afresh from the other answers. */
static bool add_verdict(const Demo *demo, json_t *overview, GError **error)
{
    g_autoptr(Answer) verdict = answer_to(demo, "report", NULL, error);
    if (verdict)
        overview_add_verdict(overview, verdict->json);
    return verdict != NULL;
}

bool command_demo(App *app, const Request *request, Answer *answer, Job *job, GError **error)
{
    g_autofree char *samples = data_file_find("sample-data", error);
    forget_make();
    Demo demo = { app, request, samples, job, has_tools() };
    if (!samples ||
        !(request->operands->len ? enter_named(app, request->operands->pdata[0], error)
                                 : enter_scratch(app, error)) ||
        !lay_out(&demo, error))
        return false;

    if (!demo.is_recorded)
        job_notice(job, "cannot run the sample's tests without make and a working cc; showing "
                        "saved recordings instead, with no proof");
    return ask_both(&demo, "suspects", STACKS, "commits", error) &&
           ask(&demo, "trace", FIX_BRANCH, error) &&
           ask_both(&demo, "log", FAILED_LOG, "similar", error) &&
           (!demo.is_recorded || ask(&demo, "why", NULL, error)) &&
           command_reopen(app, request, answer, job, error) &&
           add_verdict(&demo, answer->json, error);
}
