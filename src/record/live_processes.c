#include "record/live_processes.h"

#include "base/pattern.h"

/* The start of /proc/PID/stat. The groups are its number, its name, its parent and its session. */
#define STATUS "^(\\d+) \\((.*)\\) \\S (\\d+) \\d+ (\\d+) "

#define BUILDER                                                                                    \
    "^(?:cc1\\w*|clang\\S*|as|ar|ranlib|ld\\S*|lto1\\S*|mold|ccache|rustc|compile|link|cgo|javac"  \
    "|kotlinc|tsc|m4|autom4te|aclocal\\S*|automake\\S*|configure|config\\.status|libtool|cmake)$"

static int number_in(Pattern *fields, unsigned group)
{
    return (int)g_ascii_strtoll(pattern_group(fields, group).data, NULL, 10);
}

GArray *live_processes_list(void)
{
    GArray *processes = g_array_new(false, false, sizeof(LiveProcess));
    g_autoptr(GDir) folder = g_dir_open("/proc", 0, NULL);
    g_autoptr(Pattern) fields = pattern_builtin(STATUS);
    for (const char *entry; folder && (entry = g_dir_read_name(folder));) {
        g_autofree char *path = g_build_filename("/proc", entry, "stat", NULL);
        g_autofree char *status = NULL;
        if (!g_ascii_isdigit(*entry) || !g_file_get_contents(path, &status, NULL, NULL) ||
            !pattern_find(fields, slice_of(status), 0))
            continue;

        LiveProcess process = { number_in(fields, 1), number_in(fields, 3), number_in(fields, 4) };
        Slice name = slice_head(pattern_group(fields, 2), sizeof process.name - 1);
        memcpy(process.name, name.data, name.len);
        g_array_append_val(processes, process);
    }
    return processes;
}

GArray *live_processes_under(int top)
{
    g_autoptr(GArray) all = live_processes_list();
    GArray *found = g_array_new(false, false, sizeof(LiveProcess));
    for (unsigned i = 0; i < all->len; i++)
        if (g_array_index(all, LiveProcess, i).pid == top)
            g_array_append_val(found, g_array_index(all, LiveProcess, i));

    for (unsigned at = 0; at < found->len; at++) {
        int parent = g_array_index(found, LiveProcess, at).pid;
        for (unsigned i = 0; i < all->len; i++) {
            const LiveProcess *process = &g_array_index(all, LiveProcess, i);
            if (process->parent == parent && process->pid != top)
                g_array_append_val(found, *process);
        }
    }
    return found;
}

static char *name_of_script(int pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/cmdline", pid);
    g_autofree char *words = NULL;
    size_t size;
    if (!g_file_get_contents(path, &words, &size, NULL) || strlen(words) >= size)
        return g_strdup("");
    return g_path_get_basename(words + strlen(words) + 1);
}

/* Makefiles start configure and libtool as "/bin/sh SCRIPT", so the process has the shell's name.
 */
bool live_process_is_builder(const LiveProcess *process)
{
    g_autoptr(Pattern) builder = pattern_builtin(BUILDER);
    g_autofree char *script =
        g_str_has_suffix(process->name, "sh") ? name_of_script(process->pid) : NULL;
    return pattern_find(builder, slice_of(process->name), 0) ||
           (script && pattern_find(builder, slice_of(script), 0));
}
