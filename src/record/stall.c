#include "record/stall.h"

#include "base/idmap.h"
#include "probes/native/layout.h"
#include "record/live_processes.h"

#include <signal.h>
#include <sys/stat.h>

#define BETWEEN_LOOKS (G_TIME_SPAN_SECOND / 2)

/* A recorded test is to be stopped by its own probe, which keeps its stack. */
#define GRACE (2 * G_TIME_SPAN_SECOND)

/* Of a flood, only the end is read at each look. */
#define MOST_READ_BYTES 65536

struct Stall {
    const char *folder;
    Input *log;
    int64_t limit, idle, last_look;
    uint64_t printed, files_print;
    IdMap *lines; /* the prints of those that were read */
    bool has_killed;
};

Stall *stall_new(const char *folder, Input *log, unsigned seconds)
{
    Stall *stall = g_new(Stall, 1);
    *stall = (Stall){ folder, log, seconds * G_TIME_SPAN_SECOND + GRACE,
                      .last_look = g_get_monotonic_time(), .lines = idmap_new() };
    return stall;
}

void stall_free(Stall *stall)
{
    idmap_free(stall->lines);
    g_free(stall);
}

/* A loop prints the same again but for its numbers, so words with a digit do not count. */
static uint64_t print_of_line(Slice line)
{
    uint64_t print = 1;
    while (line.len) {
        Slice word = slice_cut(&line, ' ');
        bool has_digit = false;
        for (size_t i = 0; i < word.len; i++)
            has_digit |= g_ascii_isdigit(word.data[i]);
        if (word.len && !has_digit)
            print = hash_mix(print, hash_slice(word));
    }
    return print;
}

static bool has_new_line(Stall *stall)
{
    uint64_t size = input_size(stall->log);
    size_t wanted = (size_t)MIN(size - stall->printed, MOST_READ_BYTES);
    g_autofree char *block = g_malloc(wanted + 1);
    gssize got = input_read(stall->log, size - wanted, block, wanted, NULL);
    Slice rest = { block, (size_t)MAX(got, 0) };
    if (size - wanted > stall->printed)
        slice_cut(&rest, '\n');

    bool has_new = false;
    while (rest.len && memchr(rest.data, '\n', rest.len)) {
        uint64_t print = print_of_line(slice_cut(&rest, '\n'));
        has_new |= idmap_get(stall->lines, print) == ID_NONE;
        idmap_set(stall->lines, print, 0);
    }
    stall->printed = size - rest.len;
    return has_new;
}

/* The probes write as tests begin and end. The journal grows with any process, as of a loop. */
static bool has_recorded(Stall *stall)
{
    uint64_t before = stall->files_print;
    stall->files_print = 0;
    g_autoptr(GDir) folder = g_dir_open(stall->folder, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *path = g_build_filename(stall->folder, name, NULL);
        struct stat file;
        if (!g_str_equal(name, JOURNAL_NAME) && lstat(path, &file) == 0)
            stall->files_print +=
                hash_mix((uint64_t)file.st_mtim.tv_sec, (uint64_t)file.st_mtim.tv_nsec);
    }
    return stall->files_print != before;
}

/* One that only waits for a child may be running the tests, as "cmake --build" can. */
static bool is_building(const GArray *processes)
{
    for (unsigned i = 0; i < processes->len; i++) {
        const LiveProcess *process = &g_array_index(processes, LiveProcess, i);
        bool has_child = false;
        for (unsigned later = i + 1; later < processes->len; later++)
            has_child |= g_array_index(processes, LiveProcess, later).parent == process->pid;
        if (!has_child && live_process_is_builder(process))
            return true;
    }
    return false;
}

void stall_note_progress(Stall *stall)
{
    stall->idle = 0;
}

void stall_check(Stall *stall, int pid)
{
    int64_t now = g_get_monotonic_time();
    if (now - stall->last_look < BETWEEN_LOOKS)
        return;

    /* After a longer gap we were stopped, as by Ctrl-Z, and so was the command. */
    stall->idle += MIN(now - stall->last_look, 2 * BETWEEN_LOOKS);
    stall->last_look = now;
    g_autoptr(GArray) processes = live_processes_under(pid);
    bool has_printed = has_new_line(stall);
    if (has_recorded(stall) || has_printed || is_building(processes))
        stall_note_progress(stall);

    for (unsigned i = 0; stall->idle > stall->limit && i < processes->len; i++)
        stall->has_killed |= kill(g_array_index(processes, LiveProcess, i).pid, SIGKILL) == 0;
}

bool stall_has_killed(const Stall *stall)
{
    return stall->has_killed;
}
