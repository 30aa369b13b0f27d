#include "app/test_bed.h"

#include "base/folder.h"
#include "git/products.h"
#include "git/scratch.h"
#include "git/tree.h"
#include "record/launch.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <stdlib.h>

#define KEPT_OUTPUT_BYTES 4096

/* A file that the command names and git does not track, such as a script written for the hunt. */
typedef struct {
    char *path; /* in the copy */
    char *content;
    size_t size;
    int mode;
} Prop;

struct TestBed {
    Repo *repo;
    char *original; /* the project's root */
    char *scratch;  /* holds the copy */
    char *root;     /* of the copy */
    char *folder;   /* the current one, in the copy */
    GStrv words, environment;
    GArray *props;
    GString *key;
    int timeout; /* in seconds; 0 for none */
};

typedef struct {
    Ending ending;
    int64_t deadline; /* 0 for none */
    bool is_late;
    Job *job;
} Watch;

/* What follows the project's root in @path: "" or with a leading slash; NULL if it lies outside. */
static const char *below_root(const TestBed *bed, const char *path)
{
    const char *rest = g_str_has_prefix(path, bed->original) ? path + strlen(bed->original) : NULL;
    return rest && (!*rest || *rest == '/') ? rest : NULL;
}

static bool is_tracked(const TestBed *bed, const char *path)
{
    Oid head;
    FileVersion file;
    return repo_resolve(bed->repo, "HEAD", &head, NULL) &&
           tree_file_at(bed->repo, &head, g_intern_string(path), &file, NULL);
}

static void prop_clear(void *prop)
{
    g_free(((Prop *)prop)->path);
    g_free(((Prop *)prop)->content);
}

/* Editing such a file changes the key, so that no result of its older self is reused. */
static void note_own_file(TestBed *bed, const char *path, const char *below)
{
    GStatBuf status;
    g_autofree char *content = NULL;
    size_t size;
    if (g_stat(path, &status) != 0 || !S_ISREG(status.st_mode) || product_is_at(path) ||
        (below && is_tracked(bed, below + 1)) || !g_file_get_contents(path, &content, &size, NULL))
        return;

    g_autofree char *digest =
        g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const unsigned char *)content, size);
    g_string_append_printf(bed->key, "\n%s", digest);
    if (below) {
        Prop prop = { g_strconcat(bed->root, below, NULL), g_steal_pointer(&content), size,
                      (int)(status.st_mode & ACCESSPERMS) };
        g_array_append_val(bed->props, prop);
    }
}

/* A path into the project must lead to the copy, and one out of it to where it did. */
static char *adopt_word(TestBed *bed, const char *word, const char *here)
{
    g_autofree char *path = g_canonicalize_filename(word, here);
    const char *below = below_root(bed, path);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return g_strdup(word);

    note_own_file(bed, path, below);
    if (below && g_path_is_absolute(word) && !product_is_at(path))
        return g_strconcat(bed->root, below, NULL);
    return g_strdup(!below && g_str_has_prefix(word, "../") ? path : word);
}

/* Git's own variables, as a hook has them, would lead the command back to the user's repository. */
static GStrv environment_in(const char *folder)
{
    static const char *const dropped[] = { "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE",
                                           "GIT_COMMON_DIR" };
    GStrv environment = g_environ_setenv(g_get_environ(), "PWD", folder, true);
    for (size_t i = 0; i < G_N_ELEMENTS(dropped); i++)
        environment = g_environ_unsetenv(environment, dropped[i]);
    return environment;
}

TestBed *test_bed_new(Repo *repo, const Request *request, GError **error)
{
    g_autofree char *made = g_dir_make_tmp("culprit-bisect-XXXXXX", error);
    if (!made)
        return NULL;

    TestBed *bed = g_new0(TestBed, 1);
    bed->repo = repo;
    bed->original = real_path(repo_root(repo));
    bed->scratch = real_path(made);
    bed->timeout = request_number(request, OPTION_TIMEOUT, 0);
    bed->props = g_array_new(false, false, sizeof(Prop));
    g_array_set_clear_func(bed->props, prop_clear);

    /* Builds sometimes take the project's name from its folder. */
    g_autofree char *name = g_path_get_basename(bed->original);
    g_autofree char *here = real_path(".");
    const char *below = repo_is_bare(repo) ? NULL : below_root(bed, here);
    bed->root = g_build_filename(bed->scratch, name, NULL);
    bed->folder = g_strconcat(bed->root, below, NULL);
    bed->environment = environment_in(bed->folder);

    g_autofree char *line = request_quote_operands(request);
    bed->key = g_string_new(line);
    g_string_append_printf(bed->key, "\n%s\n%d", below ? below : "", bed->timeout);
    bed->words = g_new0(char *, request->operands->len + 1);
    for (unsigned i = 0; i < request->operands->len; i++)
        bed->words[i] = adopt_word(bed, request->operands->pdata[i], here);
    return bed;
}

void test_bed_free(TestBed *bed)
{
    folder_remove(bed->scratch);
    g_free(bed->original);
    g_free(bed->scratch);
    g_free(bed->root);
    g_free(bed->folder);
    g_strfreev(bed->words);
    g_strfreev(bed->environment);
    g_array_unref(bed->props);
    g_string_free(bed->key, true);
    g_free(bed);
}

const char *test_bed_key(const TestBed *bed)
{
    return bed->key->str;
}

static bool make_folder(const char *path, GError **error)
{
    return g_mkdir_with_parents(path, 0777) == 0 || error_from_errno(error, "cannot make %s", path);
}

static bool place_props(const TestBed *bed, GError **error)
{
    for (unsigned i = 0; i < bed->props->len; i++) {
        const Prop *prop = &g_array_index(bed->props, Prop, i);
        g_autofree char *folder = g_path_get_dirname(prop->path);
        if (!g_file_test(prop->path, G_FILE_TEST_EXISTS) &&
            (!make_folder(folder, error) ||
             !g_file_set_contents_full(prop->path, prop->content, (gssize)prop->size,
                                       G_FILE_SET_CONTENTS_NONE, prop->mode, error)))
            return false;
    }
    return true;
}

static bool copy_commit(const TestBed *bed, const Oid *commit, Job *job, GError **error)
{
    if (!oid_is_uncommitted(commit))
        return scratch_check_out(bed->repo, commit, bed->root, job, error);
    g_autoptr(Scratch) copy = scratch_new(bed->repo, bed->root, job, error);
    return copy != NULL;
}

static bool lay_out(const TestBed *bed, const Oid *commit, Job *job, GError **error)
{
    if (g_file_test(bed->root, G_FILE_TEST_EXISTS) && !folder_remove(bed->root))
        return error_set(error, ERROR_FAILED, "cannot clear %s; the command may still be running",
                         bed->root);
    return make_folder(bed->root, error) && copy_commit(bed, commit, job, error) &&
           make_folder(bed->folder, error) && place_props(bed, error);
}

static void keep_watch(void *data)
{
    Watch *watch = data;
    job_step(watch->job, "Testing", 0, 0, NULL);
    if (watch->deadline && g_get_monotonic_time() > watch->deadline) {
        watch->is_late = true;
        kill(-watch->ending.pid, SIGKILL);
    }
}

/* The last whole lines of @log, with the copy's paths as the user knows them. */
static char *end_of_log(const TestBed *bed, const Input *log)
{
    char bytes[KEPT_OUTPUT_BYTES];
    uint64_t size = input_size(log), start = size - MIN(size, sizeof bytes);
    gssize got = input_read(log, start, bytes, sizeof bytes, NULL);
    g_autofree char *valid = g_utf8_make_valid(bytes, MAX(got, 0));
    const char *cut = start ? strchr(valid, '\n') : NULL;

    GString *text = g_string_new(cut && cut[1] ? cut + 1 : valid);
    g_string_replace(text, bed->root, bed->original, 0);
    return g_string_free(text, false);
}

/* Takes @output. */
static bool add_run(Trial *trial, int status, char *output)
{
    g_free(trial->output);
    trial->output = output;
    trial->status = status;
    trial->runs++;
    return true;
}

bool test_bed_run(TestBed *bed, Trial *trial, Job *job, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(Input) log = input_new_scratch("the command's output", error);
    if (!log)
        return false;
    if (!lay_out(bed, &trial->commit, job, &cause)) {
        if (!error_is(cause, ERROR_NOT_FOUND))
            return error_pass(error, &cause);
        job_notice(job, "%s", cause->message);
        return add_run(trial, STATUS_SKIP, g_strdup(cause->message));
    }

    Watch watch = { .job = job };
    if (bed->timeout)
        watch.deadline = g_get_monotonic_time() + bed->timeout * G_TIME_SPAN_SECOND;
    Launch launch = {
        bed->words, bed->environment, bed->folder, LAUNCH_SILENT, keep_watch, &watch
    };
    if (launch_run(&launch, log, &watch.ending, job, &cause))
        return add_run(trial,
                       watch.is_late ? STATUS_TIMED_OUT : launch_exit_code(watch.ending.status),
                       end_of_log(bed, log));

    /* A command that cannot be started has failed, as in a shell. */
    if (!watch.ending.pid && watch.ending.status)
        return add_run(trial, launch_exit_code(watch.ending.status), g_strdup(cause->message));
    return error_pass(error, &cause);
}
