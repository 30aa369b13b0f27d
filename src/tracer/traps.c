#include "tracer/traps.h"

#include "tracer/cxx_frameworks.h"
#include "tracer/go_tests.h"
#include "tracer/hits.h"
#include "tracer/thread.h"
#include "tracer/trap_signal.h"
#include "tracer/turns.h"

#include <sys/ptrace.h>

/* Runs the instruction under a trap that is to stay. A signal may come first, and bring it back. */
static void step_over(Thread *thread, uint64_t address, const Trap *trap, TrapFate fate)
{
    Space *space = thread->tracee->space;
    if (fate == TRAP_KEEP_FOR_ALL)
        tracee_interrupt(thread->tracee);
    space_set_trap(space, address, trap, false);

    /* Go's SIGURG could move the goroutine to another thread, where the hit would count again. */
    uint64_t mask = thread->tracee->go_tests ? thread_mask(thread) : UINT64_MAX;
    bool defers = !(mask & SIGNAL_BIT(SIGURG));
    if (defers)
        thread_set_mask(thread, mask | SIGNAL_BIT(SIGURG));
    thread->repeats_at = thread_run_until(thread, PTRACE_SINGLESTEP, SIGTRAP) ? 0 : address;
    if (defers)
        thread_set_mask(thread, mask);
    space_set_trap(space, address, trap, true);
}

static TrapFate fate_of(Hit *hit, uint64_t address)
{
    Thread *thread = hit->thread;
    if (thread->tracee->is_leaving)
        return TRAP_LIFT;
    if (thread->repeats_at == address)
        return TRAP_KEEP_FOR_ALL;

    if (!thread->fault)
        thread->tracee->active = thread->id;
    go_tests_attribute(thread);
    const Hook *hook = hit->trap->hook;
    TrapFate fate = hook ? hook->on_hit(hit) : TRAP_LIFT;
    if (!hit->trap->scope)
        return fate;

    /* A hook that has begun a case has recorded this hit with it. */
    if (hook && hits_episode(thread)->marked == hit->trap->scope->function)
        return fate;
    TrapFate own = hits_record(hit);
    TrapFate shared =
        turns_note_hit(thread->tracee, hits_episode(thread), hit->trap->scope->function);
    return MAX(fate, MAX(own, shared));
}

static bool has_code(const Thread *thread, int code)
{
    siginfo_t info;
    return ptrace(PTRACE_GETSIGINFO, thread->id, NULL, &info) == 0 && info.si_code == code;
}

bool traps_handle(Thread *thread)
{
    Space *space = thread->tracee->space;
    if (!thread_read_registers(thread))
        return false;

    /* A stop came between a step and its report. After a one-byte instruction it looks like a hit.
     */
    if (thread->repeats_at && has_code(thread, TRAP_TRACE)) {
        thread->repeats_at = 0;
        return true;
    }

    /* It need not be set any more: another thread may have hit it at the same moment. */
    uint64_t address = thread->registers.rip - 1;
    const Module *module = space_module_at(space, address);
    Hit hit = { thread, module ? module->binary : NULL };
    hit.trap = hit.binary ? binary_trap_at(hit.binary, address - module->bias) : NULL;
    if (!hit.trap || !hit.trap->is_known)
        return has_code(thread, SI_KERNEL) && cxx_frameworks_break_into_debugger(thread);

    TrapSignal undone = trap_signal_examine(thread);
    thread->registers.rip = address;
    thread_write_registers(thread);
    TrapFate fate = fate_of(&hit, address);
    if (fate == TRAP_LIFT)
        space_lift(space, address, hit.trap);
    else if (thread->registers.rip == address) /* or a hook has sent it elsewhere */
        step_over(thread, address, hit.trap, fate);
    trap_signal_restore(thread, &undone);
    return true;
}
