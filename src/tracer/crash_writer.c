#include "tracer/crash_writer.h"

#include "binary/project_path.h"
#include "record/crash_note.h"
#include "tracer/proc_files.h"
#include "tracer/stack.h"
#include "tracer/thread.h"

#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/sendfile.h>
#include <unistd.h>

#define MOST_COPIED_BYTES (32 << 20)

/* A fault this near the stack pointer is the stack's own. */
#define STACK_REACH (UINT64_C(1) << 16)

static char *path_of(const char *folder, uint64_t number, const char *suffix)
{
    return g_strdup_printf("%s/%020" PRIu64 "%s", folder, number, suffix);
}

/* A script may remove the program, or build the next test in its place. Gives the copy's number. */
static uint64_t copy_program(const Thread *thread, const char *folder)
{
    g_autofree char *link = proc_path(thread->id, "exe");
    struct stat status;
    if (stat(link, &status) != 0 || status.st_size > MOST_COPIED_BYTES)
        return 0;

    uint64_t number = (status.st_ino << 32) ^ ((uint64_t)status.st_mtim.tv_sec * 1000000000 +
                                               (uint64_t)status.st_mtim.tv_nsec);
    g_autofree char *path = path_of(folder, number, CRASH_COPY_SUFFIX);
    int from = open(link, O_RDONLY | O_CLOEXEC);
    int to = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    while (sendfile(to, from, NULL, (size_t)status.st_size) > 0)
        continue;
    close(from);
    close(to);
    return number;
}

/* Takes @text, which may be NULL. */
static void add_text(GString *note, char *text)
{
    g_string_append(note, text ? text : "");
    g_string_append_c(note, '\0');
    g_free(text);
}

static char *words_of(pid_t id)
{
    size_t size = 0;
    char *words = proc_read_file(id, "cmdline", &size);
    for (size_t i = 0; words && i < size; i++)
        if (!words[i])
            words[i] = '\n';
    return words;
}

void crash_write(const Thread *thread)
{
    const Tracer *tracer = thread->tracee->tracer;
    Stack stack;
    stack_read(thread, &stack);

    /* Above the signal are handlers, which only report the crash. */
    CrashNote head = {
        .signal = thread->fault,
        .is_forked = thread->tracee->is_forked,
        .is_overflow =
            thread->fault_address - stack.interrupted_pointer + STACK_REACH < 2 * STACK_REACH,
        .depth = MIN(stack.depth - stack.interrupted, CRASH_MOST_FRAMES),
        .copy = copy_program(thread, tracer->crashes),
    };
    memcpy(head.frames, stack.addresses + stack.interrupted, head.depth * sizeof *head.frames);

    g_autoptr(GString) note = g_string_new_len((const char *)&head, sizeof head);
    add_text(note, proc_read_link(thread->id, "exe"));
    add_text(note, proc_read_file(thread->id, "maps", NULL));
    const Thread *process = thread;
    for (int i = 0; process && i < CRASH_MOST_PROCESSES; i++) {
        add_text(note, proc_read_link(process->id, "fd/2"));
        add_text(note, words_of(process->id));
        process = thread_find(tracer, process->tracee->parent);
    }

    g_autofree char *path =
        path_of(tracer->crashes, (uint64_t)g_get_monotonic_time(), CRASH_SUFFIX);
    g_file_set_contents_full(path, note->str, (gssize)note->len, G_FILE_SET_CONTENTS_NONE, 0600,
                             NULL);
}

void crash_note_program(Tracer *tracer, const char *path)
{
    bool is_of_system = g_str_has_prefix(path, "/usr/") || g_str_has_prefix(path, "/bin/");
    if (!tracer->crashes || tracer->has_seen_own_program ||
        (is_of_system && !project_holds(tracer->root, path)))
        return;
    g_autofree char *sign = g_build_filename(tracer->crashes, CRASH_OWN_PROGRAM_NAME, NULL);
    tracer->has_seen_own_program =
        g_file_set_contents_full(sign, "", 0, G_FILE_SET_CONTENTS_NONE, 0600, NULL);
}
