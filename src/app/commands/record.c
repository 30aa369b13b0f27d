/* "run". Once the command has run, nothing that goes wrong may change its status. */
#include "app/record.h"
#include "app/commands/commands.h"
#include "app/data_files.h"
#include "app/evidence.h"
#include "base/folder.h"
#include "base/save.h"
#include "git/scratch.h"
#include "record/recording.h"
#include "record/stacks_writer.h"
#include "report/run_report.h"

#include <glib/gstdio.h>
#include <stdlib.h>

#define SUMMARY_ROWS 5

/* Where the command runs. */
typedef struct {
    char *original; /* the project's root */
    char *below;    /* the current folder, from that root; "" or with a leading slash */
    char *scratch;  /* the folder to remove afterwards, or NULL */
    char *root;     /* the original, or its copy */
    char *folder;   /* in the copy; NULL without one */
} Site;

static void site_clear(Site *site)
{
    if (site->scratch)
        folder_remove(site->scratch);
    g_free(site->original);
    g_free(site->below);
    g_free(site->scratch);
    g_free(site->root);
    g_free(site->folder);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Site, site_clear)

static void site_find(Site *site, App *app)
{
    g_autofree char *here = real_path(".");
    site->original = real_path(app_folder(app));
    site->root = g_strdup(site->original);
    site->below = g_strdup(g_str_has_prefix(here, site->root) ? here + strlen(site->root) : "");
}

static bool site_copy(Site *site, App *app, Job *job, GError **error)
{
    Repo *repo = app_repo(app, error);
    g_autofree char *made = repo ? g_dir_make_tmp("culprit-scratch-XXXXXX", error) : NULL;
    if (!made) {
        g_prefix_error(error, "--scratch: ");
        return false;
    }

    /* Builds sometimes take the project's name from its folder. */
    g_autofree char *name = g_path_get_basename(site->original);
    site->scratch = real_path(made);
    g_free(site->root);
    site->root = g_build_filename(site->scratch, name, NULL);
    site->folder = g_strconcat(site->root, site->below, NULL);
    if (g_mkdir(site->root, 0777) != 0)
        return error_from_errno(error, "cannot make %s", site->root);

    g_autoptr(Scratch) copy = scratch_new(repo, site->root, job, error);
    return copy && (g_mkdir_with_parents(site->folder, 0777) == 0 ||
                    error_from_errno(error, "cannot make %s", site->folder));
}

/* In a copy, a word that names the original tree must not lead back to it. */
static GStrv words_for(const Request *request, const Site *site)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_autofree char *inside = g_strconcat(site->original, "/", NULL);
    for (unsigned i = 0; i < request->operands->len; i++) {
        const char *word = request->operands->pdata[i];
        bool is_inside = g_str_equal(word, site->original) || g_str_has_prefix(word, inside);
        g_autofree char *moved =
            is_inside ? g_strconcat(site->root, word + strlen(site->original), NULL) : NULL;
        g_strv_builder_add(words, moved && g_file_test(moved, G_FILE_TEST_EXISTS) ? moved : word);
    }
    return g_strv_builder_end(words);
}

static bool is_green(const Recording *recording)
{
    return recording->status == 0 && recording->spectrum->failed == 0;
}

static void keep(App *app, const Request *request, Recording *recording, Run *run, Job *job)
{
    g_autoptr(GError) unwritten = NULL, unkept = NULL;
    const char *output = request_text(request, OPTION_OUTPUT);
    g_autoptr(Input) stacks = stacks_write(recording->spectrum, &unwritten);
    if (stacks && output)
        save_input(stacks, output, &unwritten);
    if (unwritten)
        job_notice(job, "%s", unwritten->message);

    if (stacks && recording->spectrum->tests->len)
        run_add_evidence(run, EVIDENCE_STACKS, input_ref(stacks));
    run_add_evidence(run, is_green(recording) ? EVIDENCE_PASSED_LOG : EVIDENCE_FAILED_LOG,
                     input_ref(recording->log));
    if (!evidence_keep_recording(app, run, launch_exit_code(recording->status), is_green(recording),
                                 job, &unkept))
        job_notice(job, "this run is not kept: %s", unkept->message);
}

static bool record_at(App *app, const Request *request, const Site *site, LaunchMode mode,
                      Answer *answer, Job *job, GError **error)
{
    g_autoptr(GError) missing = NULL;
    g_autofree char *probes = data_probes_find(&missing);
    if (missing)
        job_notice(job, "no stacks: %s", missing->message);

    g_auto(GStrv) words = words_for(request, site);
    g_auto(GStrv) environment = g_get_environ();
    g_autofree char *line = request_quote_operands(request);
    g_autofree char *title = *site->below
                                 ? g_strdup_printf("-C %s run -- %s", site->below + 1, line)
                                 : g_strconcat("run -- ", line, NULL);
    RecordingPlan plan = {
        .words = words,
        .command_line = line,
        .environment = environment,
        .folder = site->folder,
        .root = site->root,
        .is_copy = site->scratch != NULL,
        .probes = probes,
        .timeout = (unsigned)request_number(request, OPTION_TIMEOUT, 0),
        .mode = mode,
    };
    answer->run = evidence_begin_recording(app, title);

    g_auto(Recording) recording = { 0 };
    bool has_run = recording_make(&plan, &recording, job, error);
    answer->status = recording.status;
    if (!has_run)
        return false;

    if (site->scratch)
        recording_rename_root(&recording, site->root, site->original, NULL);
    keep(app, request, &recording, answer->run, job);

    g_autoptr(Suspects) suspects = suspects_rank_for(recording.spectrum, formula_at(0), NULL, NULL);
    answer->json =
        run_to_json(answer->run, launch_exit_code(recording.status), recording.spectrum, suspects,
                    request_has(request, OPTION_TOP) ? request_top(request) : SUMMARY_ROWS);
    return true;
}

/*
 * A mistyped name is refused before a long build. A file that is there but cannot be used, as from
 * a CI cache that was cut short, must not keep the tests from running.
 */
static bool check_session(App *app, GError **error)
{
    const char *named = app_named_session(app);
    return !named || !app_keeps_session(app) || g_file_test(named, G_FILE_TEST_IS_REGULAR) ||
           app_session(app, SESSION_CREATE, error);
}

bool record_request(App *app, const Request *request, LaunchMode mode, Answer *answer, Job *job,
                    GError **error)
{
    const char *output = request_text(request, OPTION_OUTPUT);
    if (output && g_str_equal(output, "-"))
        return error_set(error, ERROR_USAGE,
                         "standard output is the command's; give --output a file");

    g_auto(Site) site = { 0 };
    site_find(&site, app);
    return (!output || save_check(output, error)) && check_session(app, error) &&
           (!request_has(request, OPTION_SCRATCH) || site_copy(&site, app, job, error)) &&
           record_at(app, request, &site, mode, answer, job, error);
}

bool command_record(App *app, const Request *request, Answer *answer, Job *job, GError **error)
{
    LaunchMode mode = request_has(request, OPTION_FORMAT) ? LAUNCH_ONTO_ERRORS : LAUNCH_IN_PLACE;
    return record_request(app, request, mode, answer, job, error);
}
