#include "tracer/trap_signal.h"

#include "tracer/space.h"
#include "tracer/thread.h"

#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <unistd.h>

#define TRAP_BIT SIGNAL_BIT(SIGTRAP)
#define IGNORED ((uint64_t)(uintptr_t)SIG_IGN)

/* Hardly any mask has all of these, unless it was made by sigfillset(). */
#define SIGNS_OF_FULL_MASK (SIGNAL_BIT(SIGILL) | SIGNAL_BIT(SIGPWR) | SIGNAL_BIT(SIGSTKFLT))

/* A program that has made so many calls, and named SIGTRAP in none, is no longer stopped at each.
 */
#define MOST_IDLE_CALLS 200

/* Below the stack pointer, and still the running function's. */
#define RED_ZONE_BYTES 128

/* As the kernel has it. */
typedef struct {
    uint64_t handler, flags, restorer, mask;
} KernelAction;

void trap_signal_begin(Thread *thread)
{
    Tracee *tracee = thread->tracee;
    thread->asked_mask = thread_mask(thread);
    tracee->trap_handler = tracee_signals(tracee, "SigIgn") & TRAP_BIT ? IGNORED : 0;
}

static bool is_full(uint64_t mask)
{
    return (mask & SIGNS_OF_FULL_MASK) == SIGNS_OF_FULL_MASK;
}

/* A handler's own mask comes and goes unseen, and only adds to what was asked for. */
static bool had_trap_blocked(const Thread *thread)
{
    uint64_t mask = thread_mask(thread), asked = thread->asked_mask;
    if (is_full(mask) != is_full(asked))
        return is_full(mask);
    return asked & TRAP_BIT;
}

TrapSignal trap_signal_examine(Thread *thread)
{
    const Tracee *tracee = thread->tracee;
    TrapSignal undone = { .handler = tracee->trap_handler };
    if (tracee->trap_handler > IGNORED) {
        undone.was_blocked = !(tracee_signals(tracee, "SigCgt") & TRAP_BIT);
        if (!undone.was_blocked)
            undone.handler = 0;
    } else {
        undone.was_blocked = had_trap_blocked(thread);
    }

    siginfo_t info;
    undone.was_pending = undone.was_blocked &&
                         ptrace(PTRACE_GETSIGINFO, thread->id, NULL, &info) == 0 &&
                         info.si_code != SI_KERNEL;
    return undone;
}

/* The kernel has kept the rest of the action. */
static void restore_handler(Thread *thread, uint64_t handler)
{
    uint64_t room = thread->registers.rsp - RED_ZONE_BYTES - sizeof(KernelAction);
    if (thread_call(thread, SYS_rt_sigaction, (uint64_t[]){ SIGTRAP, 0, room, sizeof(uint64_t) }) &&
        space_write(thread->tracee->space, room, &handler, sizeof handler))
        thread_call(thread, SYS_rt_sigaction, (uint64_t[]){ SIGTRAP, room, 0, sizeof(uint64_t) });
}

void trap_signal_restore(Thread *thread, const TrapSignal *undone)
{
    if (undone->handler && thread->is_stopped)
        restore_handler(thread, undone->handler);
    if (undone->was_blocked)
        thread_set_mask(thread, thread_mask(thread) | TRAP_BIT);
    if (undone->was_pending)
        syscall(SYS_tgkill, thread->tracee->pid, thread->id, SIGTRAP);
}

void trap_signal_note_delivery(Tracee *tracee)
{
    if (tracee->has_one_shot_handler)
        tracee->trap_handler = 0;
}

static TrapFate keep_while_it_matters(const Hit *hit)
{
    const Thread *thread = hit->thread;
    bool matters = thread->tracee->trap_handler ||
                   (thread->asked_mask & TRAP_BIT && !is_full(thread->asked_mask));
    if (matters || space_count_hit(thread->tracee->space, hit->trap->hook) < MOST_IDLE_CALLS)
        return TRAP_KEEP;
    return TRAP_LIFT;
}

static TrapFate on_sigaction(Hit *hit)
{
    const struct user_regs_struct *registers = &hit->thread->registers;
    Tracee *tracee = hit->thread->tracee;
    struct sigaction action;
    if ((int)registers->rdi == SIGTRAP &&
        space_read(tracee->space, registers->rsi, &action, sizeof action)) {
        tracee->trap_handler = (uint64_t)(uintptr_t)action.sa_handler;
        tracee->has_one_shot_handler = (unsigned)action.sa_flags & SA_RESETHAND;
    }
    return keep_while_it_matters(hit);
}

static TrapFate on_sigmask(Hit *hit)
{
    Thread *thread = hit->thread;
    uint64_t set, mask = thread_mask(thread) | (had_trap_blocked(thread) ? TRAP_BIT : 0);
    if (space_read(thread->tracee->space, thread->registers.rsi, &set, sizeof set)) {
        int how = (int)thread->registers.rdi;
        if (how == SIG_BLOCK)
            thread->asked_mask = mask | set;
        else if (how == SIG_UNBLOCK)
            thread->asked_mask = mask & ~set;
        else if (how == SIG_SETMASK)
            thread->asked_mask = set;
    }
    return keep_while_it_matters(hit);
}

void trap_signal_add_hooks(Binary *library)
{
    static const Hook action = { TRAIT_RECORDED, on_sigaction };
    static const Hook mask = { TRAIT_RECORDED, on_sigmask };
    binary_add_hook(library, image_symbol(library->image, "sigaction"), &action);

    /* sigprocmask() calls this one, in musl and since glibc 2.32. */
    uint64_t common = image_symbol(library->image, "pthread_sigmask");
    binary_add_hook(library, common ? common : image_symbol(library->image, "sigprocmask"), &mask);
}
