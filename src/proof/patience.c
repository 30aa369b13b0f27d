#include "proof/patience.h"

#include "base/pattern.h"

#define TIMES_USUAL 10
#define LEAST_PATIENCE (10 * G_TIME_SPAN_SECOND)
#define BETWEEN_LOOKS G_TIME_SPAN_SECOND

/* The start of /proc/PID/stat, for a program that builds. Group 1 is its session. */
#define BUILDER                                                                                    \
    "^\\d+ \\((?:cc1\\w*|clang\\S*|as|ld\\S*|lto1\\S*|mold|rustc|compile|link|cgo|javac|kotlinc"   \
    "|tsc|m4|autom4te|aclocal\\S*|automake\\S*|configure|config\\.status|libtool|cmake)\\) "       \
    "\\S \\d+ \\d+ (\\d+) "

Patience patience_from_usual(int64_t usual)
{
    return (Patience){ MAX(LEAST_PATIENCE, TIMES_USUAL * usual), true, g_get_monotonic_time() };
}

Patience patience_from_limit(int seconds)
{
    return (Patience){ seconds * G_TIME_SPAN_SECOND, false, g_get_monotonic_time() };
}

static bool is_building(int leader)
{
    g_autoptr(GDir) processes = g_dir_open("/proc", 0, NULL);
    g_autoptr(Pattern) builder = pattern_builtin(BUILDER);
    g_autofree char *session = g_strdup_printf("%d", leader);
    for (const char *name; processes && (name = g_dir_read_name(processes));) {
        g_autofree char *path = g_build_filename("/proc", name, "stat", NULL);
        g_autofree char *status = NULL;
        if (g_ascii_isdigit(*name) && g_file_get_contents(path, &status, NULL, NULL) &&
            pattern_find(builder, slice_of(status), 0) &&
            slice_is(pattern_capture(builder), session))
            return true;
    }
    return false;
}

bool patience_has_run_out(Patience *patience, int leader)
{
    int64_t now = g_get_monotonic_time(), passed = now - patience->last_look;
    if (patience->waits_for_builds && passed < BETWEEN_LOOKS)
        return false;

    patience->last_look = now;
    if (!patience->waits_for_builds || !is_building(leader))
        patience->left -= passed;
    return patience->left < 0;
}
