#include "tracer/thread.h"

#include "tracer/go_tests.h"
#include "tracer/open_episode.h"
#include "tracer/proc_files.h"
#include "tracer/space.h"

#include <errno.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

/* The kernel's own code for a call that starts over unless a handler runs. */
#define ERESTARTNOHAND 514

Tracee *tracee_new(Tracer *tracer, pid_t pid, pid_t parent, Space *space)
{
    Tracee *tracee = g_new(Tracee, 1);
    *tracee = (Tracee){ tracer,        pid,
                        parent,        g_ptr_array_new(),
                        space,         .since = g_get_monotonic_time(),
                        .active = pid, .awaited = g_array_new(false, false, sizeof(pid_t)) };
    return tracee;
}

void tracee_forget_tests(Tracee *tracee)
{
    g_clear_pointer(&tracee->episode, open_episode_unref);
    g_clear_pointer(&tracee->turns, g_ptr_array_unref);
    g_clear_pointer(&tracee->go_tests, go_tests_free);
}

static void tracee_free(Tracee *tracee)
{
    g_ptr_array_unref(tracee->threads);
    g_array_unref(tracee->awaited);
    space_unref(tracee->space);
    tracee_forget_tests(tracee);
    g_free(tracee);
}

Thread *thread_new(Tracee *tracee, pid_t id)
{
    Thread *thread = g_new(Thread, 1);
    *thread = (Thread){ tracee, id };
    g_ptr_array_add(tracee->threads, thread);
    g_hash_table_insert(tracee->tracer->threads, GINT_TO_POINTER(id), thread);
    return thread;
}

void thread_free(Thread *thread)
{
    Tracee *tracee = thread->tracee;
    g_hash_table_remove(tracee->tracer->threads, GINT_TO_POINTER(thread->id));
    g_ptr_array_remove(tracee->threads, thread);
    g_clear_pointer(&thread->episode, open_episode_unref);
    g_free(thread);
    if (!tracee->threads->len)
        tracee_free(tracee);
}

Thread *thread_find(const Tracer *tracer, pid_t id)
{
    return g_hash_table_lookup(tracer->threads, GINT_TO_POINTER(id));
}

void tracee_interrupt(Tracee *tracee)
{
    for (unsigned i = 0; i < tracee->threads->len; i++) {
        const Thread *thread = tracee->threads->pdata[i];
        if (!thread->is_stopped && !thread->has_exited)
            ptrace(PTRACE_INTERRUPT, thread->id, NULL, NULL);
    }
}

uint64_t tracee_signals(const Tracee *tracee, const char *field)
{
    g_autofree char *status = proc_read_file(tracee->pid, "status", NULL);
    const char *row = status ? g_strrstr(status, field) : NULL;
    return row ? g_ascii_strtoull(row + strlen(field) + 1, NULL, 16) : 0;
}

bool thread_read_registers(Thread *thread)
{
    return ptrace(PTRACE_GETREGS, thread->id, NULL, &thread->registers) == 0;
}

bool thread_write_registers(const Thread *thread)
{
    return ptrace(PTRACE_SETREGS, thread->id, NULL, &thread->registers) == 0;
}

uint64_t thread_mask(const Thread *thread)
{
    uint64_t mask = 0;
    ptrace(PTRACE_GETSIGMASK, thread->id, sizeof mask, &mask);
    return mask;
}

void thread_set_mask(const Thread *thread, uint64_t mask)
{
    ptrace(PTRACE_SETSIGMASK, thread->id, sizeof mask, &mask);
}

void thread_resume(Thread *thread)
{
    g_assert(thread->is_stopped);
    ptrace(thread->tracee->awaited->len ? PTRACE_SYSCALL : PTRACE_CONT, thread->id, NULL,
           (long)thread->signal);
    thread->signal = 0;
    thread->is_stopped = false;
}

void thread_let_go(Thread *thread)
{
    bool was_held = thread->is_held;
    thread->is_held = false;
    if (was_held && thread->is_stopped && !thread->tracee->is_leaving)
        thread_resume(thread);
}

/* The end of a first thread is not reported until the main loop has seen to the others. */
static bool is_zombie(const Thread *thread)
{
    g_autofree char *stat = proc_read_file(thread->id, "stat", NULL);
    const char *name_end = stat ? strrchr(stat, ')') : NULL;
    return !name_end || g_str_has_prefix(name_end, ") Z");
}

static bool await_report(const Thread *thread, int *status)
{
    while (waitpid(thread->id, status, __WALL) < 0)
        if (errno != EINTR || is_zombie(thread))
            return false;
    return true;
}

bool thread_run_until(Thread *thread, int request, int wanted)
{
    const int interruption = W_STOPCODE(PTRACE_EVENT_STOP << 8 | SIGTRAP);
    Report report = { thread->id, interruption };
    bool has_reported = true;
    while (has_reported && report.status == interruption)
        has_reported = ptrace((enum __ptrace_request)request, thread->id, NULL, NULL) == 0 &&
                       await_report(thread, &report.status);

    thread->is_stopped = has_reported && report.status == W_STOPCODE(wanted);
    if (has_reported && !thread->is_stopped)
        g_queue_push_tail(&thread->tracee->tracer->unhandled, g_memdup2(&report, sizeof report));
    return thread->is_stopped;
}

/* The instruction is put at the program's entry, which no thread runs a second time. */
bool thread_call(Thread *thread, long number, const uint64_t arguments[4])
{
    static const uint8_t instruction[] = { 0x0f, 0x05 };
    Space *space = thread->tracee->space;
    uint64_t entry = space_entry(space), mask = thread_mask(thread);
    uint8_t covered[sizeof instruction];
    if (!thread_read_registers(thread) || !space_read(space, entry, covered, sizeof covered) ||
        !space_write(space, entry, instruction, sizeof instruction))
        return false;

    struct user_regs_struct *now = &thread->registers, before = *now;
    now->rip = entry;
    now->rax = (uint64_t)number;
    now->rdi = arguments[0];
    now->rsi = arguments[1];
    now->rdx = arguments[2];
    now->r10 = arguments[3];
    thread_set_mask(thread, UINT64_MAX);
    bool is_done = thread_write_registers(thread);
    for (int stop = 0; is_done && stop < 2; stop++) /* at its start and at its end */
        is_done = thread_run_until(thread, PTRACE_SYSCALL, SYSCALL_TRAP);
    is_done = is_done && thread_read_registers(thread) && (int64_t)now->rax >= 0;

    space_write(space, entry, covered, sizeof covered);
    *now = before;
    thread_write_registers(thread);
    thread_set_mask(thread, mask);
    return is_done;
}

bool thread_was_interrupted(Thread *thread)
{
    return thread_read_registers(thread) && (int64_t)thread->registers.orig_rax >= 0 &&
           (int64_t)thread->registers.rax == -EINTR;
}

void thread_restart_wait(Thread *thread)
{
    thread->registers.rax = (uint64_t)-ERESTARTNOHAND;
    thread_write_registers(thread);
}
