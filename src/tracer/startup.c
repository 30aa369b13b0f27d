#include "tracer/startup.h"

#include "record/probe_paths.h"
#include "tracer/proc_files.h"
#include "tracer/space.h"
#include "tracer/thread.h"

#include <elf.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/xattr.h>
#include <unistd.h>

#define WORD_BYTES sizeof(uint64_t)
#define STACK_ALIGNMENT 16

/* Puts @size bytes below the stack pointer, and gives their address. */
static uint64_t push(Thread *thread, const void *bytes, size_t size)
{
    uint64_t address = (thread->registers.rsp - size) / STACK_ALIGNMENT * STACK_ALIGNMENT;
    thread->registers.rsp = address;
    return space_write(thread->tracee->space, address, bytes, size) ? address : 0;
}

/* Set-user-ID programs. */

static bool has_rights(const char *link, const struct stat *status)
{
    return (status->st_mode & S_ISUID && status->st_uid != geteuid()) ||
           (status->st_mode & S_ISGID && status->st_gid != getegid()) ||
           getxattr(link, "security.capability", NULL, 0) > 0;
}

/*
 * A process whose file may be run and not read, as sudo's often is, does not even tell which file
 * that is. It can lift that itself, in place of its first system call, which it then makes anew.
 */
static bool make_dumpable(Thread *thread)
{
    struct user_regs_struct *now = &thread->registers;
    do {
        if (!thread_run_until(thread, PTRACE_SYSCALL, SYSCALL_TRAP) ||
            !thread_read_registers(thread))
            return false;
    } while (now->orig_rax == SYS_execve || now->orig_rax == SYS_execveat);

    struct user_regs_struct first = *now;
    now->orig_rax = SYS_prctl;
    now->rdi = PR_SET_DUMPABLE;
    now->rsi = 1;
    if (!thread_write_registers(thread) || !thread_run_until(thread, PTRACE_SYSCALL, SYSCALL_TRAP))
        return false;
    *now = first;
    now->rax = first.orig_rax;
    now->rip -= 2;
    return thread_write_registers(thread);
}

bool startup_regain_rights(Thread *thread)
{
    /* execve(), and should that fail, exit_group(126). */
    static const uint8_t code[] = { 0xb8, SYS_execve,     0, 0, 0, 0x0f, 0x05, 0xbf, 126, 0, 0, 0,
                                    0xb8, SYS_exit_group, 0, 0, 0, 0x0f, 0x05 };
    g_autofree char *link = proc_path(thread->id, "exe");
    struct stat status;
    if (geteuid() == 0)
        return false;
    bool is_readable = stat(link, &status) == 0;
    if ((is_readable && !has_rights(link, &status)) || !thread_read_registers(thread))
        return false;

    uint64_t vector = thread->registers.rsp, count = 0;
    if (!is_readable &&
        !(make_dumpable(thread) && stat(link, &status) == 0 && has_rights(link, &status)))
        return false;

    Space *space = thread->tracee->space;
    g_autofree char *path = g_file_read_link(link, NULL);
    if (!path || !space_read(space, vector, &count, sizeof count))
        return false;
    thread->registers.rdi = push(thread, path, strlen(path) + 1);
    thread->registers.rsi = vector + WORD_BYTES;
    thread->registers.rdx = vector + WORD_BYTES * (count + 2);
    return space_write(space, thread->registers.rip, code, sizeof code) &&
           thread_write_registers(thread);
}

/* Probes. */

static GStrv environment_of(const Thread *thread)
{
    size_t size = 0;
    g_autofree char *texts = proc_read_file(thread->id, "environ", &size);
    g_autoptr(GStrvBuilder) entries = g_strv_builder_new();
    for (size_t at = 0; texts && at < size; at += strlen(texts + at) + 1)
        g_strv_builder_add(entries, texts + at);
    return g_strv_builder_end(entries);
}

/*
 * A program finds its count of arguments at the stack pointer; then come the arguments and the
 * variables, each list ended by 0, and pairs of facts up to AT_NULL.
 */
static GArray *read_vector(const Thread *thread, unsigned variables)
{
    g_autoptr(GArray) words = g_array_new(false, false, sizeof(uint64_t));
    for (uint64_t word, facts = UINT64_MAX;;) {
        uint64_t index = words->len;
        if (!space_read(thread->tracee->space, thread->registers.rsp + index * WORD_BYTES, &word,
                        sizeof word))
            return NULL;
        g_array_append_val(words, word);
        if (index == 0)
            facts = 1 + word + 1 + variables + 1;
        if (index > facts && (index - facts) % 2 &&
            g_array_index(words, uint64_t, index - 1) == AT_NULL)
            return g_steal_pointer(&words);
    }
}

/* The kernel's own list is left as it is, and a changed copy goes below it. */
static void set_variable(Thread *thread, GStrv environment, const char *name, const char *value)
{
    unsigned count = g_strv_length(environment), index = 0;
    g_autofree char *prefix = g_strconcat(name, "=", NULL);
    g_autofree char *entry = g_strconcat(prefix, value, NULL);
    while (index < count && !g_str_has_prefix(environment[index], prefix))
        index++;

    g_autoptr(GArray) words = thread_read_registers(thread) ? read_vector(thread, count) : NULL;
    uint64_t address = words ? push(thread, entry, strlen(entry) + 1) : 0;
    if (!address)
        return;
    unsigned place = 1 + (unsigned)g_array_index(words, uint64_t, 0) + 1 + index;
    if (index < count)
        g_array_remove_index(words, place);
    g_array_insert_val(words, place, address);
    if (push(thread, words->data, words->len * WORD_BYTES))
        thread_write_registers(thread);
}

void startup_lend_probe(Thread *thread, const Binary *program)
{
    const char *folder = thread->tracee->tracer->probes;
    for (size_t i = 0; folder && probe_at(i); i++) {
        const Probe *probe = probe_at(i);
        if (!probe->program || !binary_is_called(program, probe->program))
            continue;
        g_auto(GStrv) environment = environment_of(thread);
        g_autofree char *value = probe_lent_value(probe, folder, environment);
        if (value)
            set_variable(thread, environment, probe->variable, value);
    }
}
