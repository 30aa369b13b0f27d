#include "tracer/release.h"

#include "tracer/hits.h"
#include "tracer/journal_writer.h"
#include "tracer/proc_files.h"
#include "tracer/thread.h"

#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define STATUS_NOT_ASKED (-1)

/* A debugger that has made so many calls has the processes that it wants. */
#define MOST_WATCHED_CALLS 500

/* Only a parent learns how an untraced process ends, so its waits are watched until then. */
static void await_status(const Tracee *tracee)
{
    Thread *parent = thread_find(tracee->tracer, tracee->parent);
    if (!parent || parent->tracee->is_leaving || !tracee->episode)
        return;
    g_array_append_val(parent->tracee->awaited, tracee->pid);
    tracee_interrupt(parent->tracee);
}

static bool read_wait(const Thread *thread, Report *report)
{
    const struct user_regs_struct *call = &thread->registers;
    Space *space = thread->tracee->space;
    if (call->orig_rax == SYS_wait4 && (int64_t)call->rax > 0) {
        *report = (Report){ (pid_t)call->rax, STATUS_NOT_ASKED };
        space_read(space, call->rsi, &report->status, sizeof report->status);
        return report->status == STATUS_NOT_ASKED || WIFEXITED(report->status) ||
               WIFSIGNALED(report->status);
    }

    siginfo_t info;
    if (call->orig_rax != SYS_waitid || call->rax ||
        !space_read(space, call->rdx, &info, sizeof info))
        return false;
    *report = (Report){ info.si_pid, info.si_code == CLD_EXITED ? W_EXITCODE(info.si_status, 0)
                                                                : W_EXITCODE(0, info.si_status) };
    return info.si_code == CLD_EXITED || info.si_code == CLD_KILLED || info.si_code == CLD_DUMPED;
}

void release_read_wait(Thread *thread)
{
    GArray *awaited = thread->tracee->awaited;
    Report report;
    if (!awaited->len || !thread_read_registers(thread) || !read_wait(thread, &report))
        return;
    for (unsigned i = 0; i < awaited->len; i++) {
        if (g_array_index(awaited, pid_t, i) != report.id)
            continue;
        if (report.status != STATUS_NOT_ASKED)
            journal_write(thread->tracee->tracer, EVENT_REAP, report.id, report.status, NULL);
        g_array_remove_index_fast(awaited, i);
        return;
    }
}

void release_note_end(Tracee *tracee)
{
    Thread *asker = tracee->asker ? thread_find(tracee->tracer, tracee->asker) : NULL;
    if (asker)
        thread_let_go(asker);
}

/* All go at once, so that none runs ahead to use ptrace on one that is still ours. */
static void finish_if_all_stopped(Tracee *tracee)
{
    unsigned stopped = 0;
    for (unsigned i = 0; i < tracee->threads->len; i++) {
        const Thread *thread = tracee->threads->pdata[i];
        if (!thread->is_stopped && !thread->has_exited)
            return;
        stopped += thread->is_stopped;
    }
    if (!stopped)
        return;

    await_status(tracee);
    for (unsigned i = 0; i < tracee->threads->len; i++) {
        const Thread *thread = tracee->threads->pdata[i];
        ptrace(PTRACE_DETACH, thread->id, NULL, (long)thread->signal);
    }
    release_note_end(tracee);
    for (unsigned i = tracee->threads->len; i-- > 0;)
        thread_free(tracee->threads->pdata[i]);
}

static void start_leaving(Tracee *tracee)
{
    tracee->is_leaving = true;
    space_disarm(tracee->space);
    tracee_interrupt(tracee);
}

void release_begin(Tracee *tracee)
{
    start_leaving(tracee);
    finish_if_all_stopped(tracee);
}

/* It hit a breakpoint or ended a step as it was stopped, and would die of that once we had left. */
static bool has_trap_waiting(const Thread *thread)
{
    siginfo_t waiting[8];
    struct __ptrace_peeksiginfo_args range = { .nr = G_N_ELEMENTS(waiting) };
    for (long i = ptrace(PTRACE_PEEKSIGINFO, thread->id, &range, waiting); i-- > 0;)
        if (waiting[i].si_signo == SIGTRAP &&
            (waiting[i].si_code == SI_KERNEL || waiting[i].si_code == TRAP_TRACE))
            return true;
    return false;
}

void release_thread(Thread *thread)
{
    if (thread->is_stopped && has_trap_waiting(thread))
        thread_resume(thread);
    else
        finish_if_all_stopped(thread->tracee);
}

/* The hooks. The thread that has hit one leaves when its stop has been seen to. */

static TrapFate leave_early(Tracee *tracee, Gap gap)
{
    if (space_traits(tracee->space) & TRAIT_RECORDED)
        journal_write(tracee->tracer, EVENT_GAP, tracee->pid, (int)gap, NULL);
    start_leaving(tracee);
    return TRAP_LIFT;
}

static TrapFate keep_for_a_while(const Hit *hit)
{
    unsigned count = space_count_hit(hit->thread->tracee->space, hit->trap->hook);
    return count < MOST_WATCHED_CALLS ? TRAP_KEEP : TRAP_LIFT;
}

static TrapFate on_ptrace(Hit *hit)
{
    Thread *thread = hit->thread;
    int request = (int)thread->registers.rdi;
    if (request == PTRACE_TRACEME)
        return leave_early(thread->tracee, GAP_DEBUGGED);

    Thread *wanted = request == PTRACE_ATTACH || request == PTRACE_SEIZE
                         ? thread_find(thread->tracee->tracer, (pid_t)thread->registers.rsi)
                         : NULL;
    if (wanted && wanted->tracee != thread->tracee) {
        thread->is_held = true;
        wanted->tracee->asker = thread->id;
        leave_early(wanted->tracee, GAP_DEBUGGED);
    }
    return keep_for_a_while(hit);
}

/* The memory of a child would be out of our reach, with our breakpoints in it. */
static TrapFate on_prctl(Hit *hit)
{
    const struct user_regs_struct *call = &hit->thread->registers;
    if ((int)call->rdi == PR_SET_DUMPABLE && !call->rsi)
        return leave_early(hit->thread->tracee, GAP_SHIELDED);
    if ((int)call->rdi == PR_SET_PTRACER && call->rsi)
        return leave_early(hit->thread->tracee, GAP_DEBUGGED);
    return keep_for_a_while(hit);
}

/* So it would once the process has changed its user. Its own is ours through an open descriptor. */
static TrapFate on_fork(Hit *hit)
{
    Thread *thread = hit->thread;
    return proc_is_forbidden(thread->id) ? leave_early(thread->tracee, GAP_OTHER_USER) : TRAP_KEEP;
}

/* The check for leaks is one of the functions that exit() calls. */
static TrapFate on_exit_with_check(Hit *hit)
{
    Thread *thread = hit->thread;
    int code = (int)thread->registers.rdi;
    if (code && thread->tracee->episode)
        hits_note_stack(thread, STACK_AT_EXIT);
    journal_write(thread->tracee->tracer, EVENT_EXIT, thread->tracee->pid, code, NULL);
    start_leaving(thread->tracee);
    return TRAP_LIFT;
}

static TrapFate on_leak_check(Hit *hit)
{
    return leave_early(hit->thread->tracee, GAP_LEAK_CHECK);
}

void release_add_hooks(Binary *library)
{
    static const Hook tracing = { TRAIT_WATCHED, on_ptrace }, control = { TRAIT_WATCHED, on_prctl };
    static const Hook ending = { TRAIT_CHECKS_LEAKS, on_exit_with_check };
    static const Hook forking = { TRAIT_WATCHED, on_fork };
    binary_add_hook(library, image_symbol(library->image, "ptrace"), &tracing);
    binary_add_hook(library, image_symbol(library->image, "prctl"), &control);
    binary_add_hook(library, image_symbol(library->image, "exit"), &ending);
    if (geteuid() == 0)
        binary_add_hook(library, image_symbol(library->image, "fork"), &forking);
}

void release_add_sanitizer_hooks(Binary *binary)
{
    static const Hook check = { TRAIT_CHECKS_LEAKS, on_leak_check };
    uint64_t last = image_symbol(binary->image, "__lsan_do_leak_check");
    if (!last)
        return;
    binary->traits |= TRAIT_CHECKS_LEAKS;
    binary_add_hook(binary, last, &check);
    binary_add_hook(binary, image_symbol(binary->image, "__lsan_do_recoverable_leak_check"),
                    &check);
}
