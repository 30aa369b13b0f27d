#include "proof/patience.h"

#include "base/pattern.h"

#define TIMES_BEFORE_A_PASS 10
#define TIMES_AFTER_A_PASS 3
#define SHORTEST_RUN G_TIME_SPAN_SECOND
#define OUTPUT_SLOWS_BY 20
#define BETWEEN_LOOKS G_TIME_SPAN_SECOND

/* The start of /proc/PID/stat. The groups are its program's name and its session. */
#define STATUS "^\\d+ \\((.*)\\) \\S \\d+ \\d+ (\\d+) "

/* The programs and scripts that build, and that run no tests. */
#define BUILDER                                                                                    \
    "^(?:cc1\\w*|clang\\S*|as|ar|ranlib|ld\\S*|lto1\\S*|mold|ccache|rustc|compile|link|cgo|javac"  \
    "|kotlinc|tsc|m4|autom4te|aclocal\\S*|automake\\S*|configure|config\\.status|libtool|cmake)$"

Patience patience_from_runs(int64_t longest, bool has_passed)
{
    int64_t times = has_passed ? TIMES_AFTER_A_PASS : TIMES_BEFORE_A_PASS;
    return (Patience){ times * MAX(longest, SHORTEST_RUN), true, !has_passed };
}

Patience patience_from_limit(int seconds)
{
    return (Patience){ seconds * G_TIME_SPAN_SECOND };
}

/* Makefiles start configure and libtool as "/bin/sh SCRIPT", so the process has the shell's name.
 */
static char *name_of_script(const char *process)
{
    g_autofree char *path = g_build_filename("/proc", process, "cmdline", NULL);
    g_autofree char *words = NULL;
    size_t size;
    if (!g_file_get_contents(path, &words, &size, NULL) || strlen(words) >= size)
        return g_strdup("");
    return g_path_get_basename(words + strlen(words) + 1);
}

static bool is_building(int leader)
{
    g_autoptr(GDir) processes = g_dir_open("/proc", 0, NULL);
    g_autoptr(Pattern) fields = pattern_builtin(STATUS), builder = pattern_builtin(BUILDER);
    g_autofree char *session = g_strdup_printf("%d", leader);
    for (const char *process; processes && (process = g_dir_read_name(processes));) {
        g_autofree char *path = g_build_filename("/proc", process, "stat", NULL);
        g_autofree char *status = NULL;
        if (!g_ascii_isdigit(*process) || !g_file_get_contents(path, &status, NULL, NULL) ||
            !pattern_find(fields, slice_of(status), 0) ||
            !slice_is(pattern_group(fields, 2), session))
            continue;

        g_autofree char *name = slice_dup(pattern_group(fields, 1));
        g_autofree char *script = g_str_has_suffix(name, "sh") ? name_of_script(process) : NULL;
        if (pattern_find(builder, slice_of(name), 0) ||
            (script && pattern_find(builder, slice_of(script), 0)))
            return true;
    }
    return false;
}

bool patience_has_run_out(Patience *patience, int leader, uint64_t printed)
{
    int64_t now = g_get_monotonic_time(), passed = now - patience->last_look;
    if (patience->waits_for_builds && passed < BETWEEN_LOOKS)
        return false;

    if (patience->waits_for_output && printed > patience->printed)
        passed /= OUTPUT_SLOWS_BY;
    patience->last_look = now;
    patience->printed = printed;
    if (!patience->waits_for_builds || !is_building(leader))
        patience->left -= passed;
    return patience->left < 0;
}
