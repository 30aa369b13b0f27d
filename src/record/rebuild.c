#include "record/rebuild.h"

#include "base/folder.h"
#include "base/limits.h"
#include "base/pattern.h"
#include "base/reader.h"
#include "probes/native/layout.h"

#define SCRIPT_SEPARATORS " \t\n:;,=&|<>()'\""

/* Presets put their builds in such as out/build/debug. */
#define DEEPEST_BUILD 3

/* The plain run should be the faster; one that takes this much longer hangs. */
#define PATIENCE_FACTOR 2
#define PATIENCE_SECONDS 10

#define BUILD_ERROR ":\\d+:\\d+: (?:fatal )?error: |undefined reference to |error: undefined symbol"

/* Building first. */

static const struct {
    const char *marker;
    const char *command; /* the folder follows */
} build_systems[] = {
    { "CMakeCache.txt", "cmake --build" },
    { "meson-private", "meson compile -C" },
};

/* What builds @folder; NULL if it is no configured build. */
static const char *command_for(const char *folder)
{
    for (size_t i = 0; i < G_N_ELEMENTS(build_systems); i++) {
        g_autofree char *marker = g_build_filename(folder, build_systems[i].marker, NULL);
        if (g_file_test(marker, G_FILE_TEST_EXISTS))
            return build_systems[i].command;
    }
    return NULL;
}

/* One that has no private copy is the user's own, and is left alone. */
static void add_build(const Workspace *copy, const char *folder, GPtrArray *builds)
{
    if (workspace_covers(copy, folder) &&
        !g_ptr_array_find_with_equal_func(builds, folder, g_str_equal, NULL))
        g_ptr_array_add(builds, g_strdup(folder));
}

static void add_build_around(const Workspace *copy, const char *named, GPtrArray *builds)
{
    if (!g_file_test(named, G_FILE_TEST_EXISTS))
        return;
    g_autofree char *folder = real_path(named);
    for (char *slash; (slash = strrchr(folder, '/')); *slash = '\0') {
        if (command_for(folder)) {
            add_build(copy, folder, builds);
            return;
        }
    }
}

static void add_builds_below(const Workspace *copy, const char *folder, int depth,
                             GPtrArray *builds)
{
    if (command_for(folder)) {
        add_build_around(copy, folder, builds);
        return;
    }
    g_autoptr(GPtrArray) entries = depth ? folder_list(folder, "", NULL) : NULL;
    for (unsigned i = 0; entries && i < entries->len; i++)
        if (g_file_test(entries->pdata[i], G_FILE_TEST_IS_DIR))
            add_builds_below(copy, entries->pdata[i], depth - 1, builds);
}

/* The build folders that the command runs in or names; all, if ctest is left to find its own. */
static GPtrArray *builds_used_by(const Workspace *copy, char *const *words)
{
    GPtrArray *builds = g_ptr_array_new_with_free_func(g_free);
    bool runs_ctest = false;
    add_build_around(copy, ".", builds);
    for (char *const *word = words; *word; word++) {
        add_build_around(copy, *word, builds);
        g_auto(GStrv) parts = g_strsplit_set(*word, SCRIPT_SEPARATORS, -1);
        for (char **part = parts; *part; part++) {
            add_build_around(copy, *part, builds);
            runs_ctest |= g_str_equal(*part, "ctest") || g_str_has_suffix(*part, "/ctest");
        }
    }
    if (runs_ctest && !builds->len)
        add_builds_below(copy, copy->original, DEEPEST_BUILD, builds);
    return builds;
}

GStrv rebuild_prepare(Workspace *copy, char *const *words, GError **error)
{
    if (!workspace_touch_native_sources(copy, error))
        return NULL;
    g_autoptr(GPtrArray) builds = builds_used_by(copy, words);
    if (!builds->len)
        return workspace_words(copy, words);

    /* A build that fails stops nothing, since the command may be about to configure it anew. */
    g_autoptr(GString) script = g_string_new(NULL);
    for (unsigned i = 0; i < builds->len; i++)
        g_string_append_printf(script, "%s \"$1\" </dev/null >&2; shift; ",
                               command_for(builds->pdata[i]));
    g_string_append(script, "exec \"$@\"");

    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "/bin/sh", "-c", script->str, "sh", NULL);
    for (unsigned i = 0; i < builds->len; i++)
        g_strv_builder_add(builder, builds->pdata[i]);
    g_strv_builder_addv(builder, (const char **)words);
    g_auto(GStrv) all = g_strv_builder_end(builder);
    return workspace_words(copy, all);
}

/* Caches. */

GStrv rebuild_environment(const Workspace *copy, GStrv environment)
{
    /* A cache would hand back objects without hooks, and keep those with them. */
    static const char *const switches[][2] = {
        { "CCACHE_DISABLE", "1" },       { "SCCACHE_NO_CACHE", "1" }, { "BUILDCACHE_DISABLE", "1" },
        { "DISTCC_HOSTS", "localhost" }, { "ICECC", "disable" },      { "UV_NO_CACHE", "1" },
    };
    static const char *const moved[][2] = {
        { "TMPDIR", "tmp" },
        { "SCCACHE_DIR", "sccache" },
        { "SCCACHE_SERVER_UDS", "sccache.socket" },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(switches); i++)
        environment = g_environ_setenv(environment, switches[i][0], switches[i][1], true);
    for (size_t i = 0; i < G_N_ELEMENTS(moved); i++) {
        g_autofree char *path = g_build_filename(copy->temporary, moved[i][1], NULL);
        environment = g_environ_setenv(environment, moved[i][0], path, true);
    }

    g_autofree char *temporary = g_build_filename(copy->temporary, "tmp", NULL);
    g_autofree char *real = real_path(temporary);
    g_auto(GStrv) folders = workspace_private_folders(copy);
    g_autofree char *lines = g_strjoinv("\n", folders);
    g_autofree char *all = g_strconcat(real, "\n", lines, NULL);
    return g_environ_setenv(environment, PRIVATE_FOLDERS_VARIABLE, all, true);
}

/* Whether the hooks are to blame. */

/* The first error of a compiler or a linker in @log, without its colours; or NULL. */
static char *first_build_error(Input *log)
{
    g_autoptr(Pattern) colour = pattern_builtin("\\e\\[[0-9;]*[mK]");
    g_autoptr(Pattern) complaint = pattern_builtin(BUILD_ERROR);
    g_autoptr(Reader) reader = reader_new(log, LIMIT_LOG_LINE_BYTES, NULL);
    g_autoptr(GString) plain = g_string_new(NULL);
    for (Line line; reader && reader_next(reader, &line);) {
        pattern_replace(colour, line.text, "", g_string_truncate(plain, 0));
        if (pattern_find(complaint, slice_of_string(plain), 0))
            return slice_dup(slice_trim(slice_of_string(plain)));
    }
    return NULL;
}

typedef struct {
    int64_t due;
    Job *user;
    Job *own; /* cancelling it kills the command */
} Deadline;

static void deadline_check(void *data)
{
    Deadline *deadline = data;
    if (!job_step(deadline->user, "Trying the command without hooks", 0, 0, NULL) ||
        g_get_monotonic_time() > deadline->due)
        job_cancel(deadline->own);
}

bool rebuild_compare(Workspace *fresh, char *const *words, char *const *environment,
                     const Recording *hooked, double seconds, Job *job, GError **error)
{
    g_assert(hooked->status);
    if (!workspace_admit(fresh, words, environment, job, error))
        return false;
    g_auto(GStrv) moved = rebuild_prepare(fresh, words, error);
    g_autoptr(Input) log = moved ? input_new_scratch("the log without hooks", error) : NULL;
    if (!log)
        return false;

    g_auto(GStrv) variables = workspace_environment(fresh, environment);
    g_autoptr(Job) own = job_new(NULL, NULL);
    int64_t patience = (int64_t)(PATIENCE_FACTOR * seconds) + PATIENCE_SECONDS;
    Deadline deadline = { g_get_monotonic_time() + patience * G_TIME_SPAN_SECOND, job, own };
    Launch launch = { .words = moved,
                      .environment = variables,
                      .mode = LAUNCH_SILENT,
                      .tick = deadline_check,
                      .data = &deadline,
                      .workspace = fresh };
    Ending ending = { 0 };
    if (!launch_run(&launch, log, &ending, own, error))
        return false;

    g_autofree char *with = first_build_error(hooked->log);
    g_autofree char *without = first_build_error(log);
    if (with && !without)
        job_notice(job, "the hooks broke the build, which works without --full-stacks: %s", with);
    else if (!ending.status)
        job_notice(job, "the hooks broke the tests, unless those are flaky: the command passed "
                        "when it was run again without --full-stacks");
    return true;
}
