#include "tracer/follow.h"

#include "binary/project_path.h"
#include "tracer/crash_writer.h"
#include "tracer/hits.h"
#include "tracer/journal_writer.h"
#include "tracer/proc_files.h"
#include "tracer/release.h"
#include "tracer/rust_tests.h"
#include "tracer/startup.h"
#include "tracer/thread.h"
#include "tracer/timeout.h"
#include "tracer/trap_signal.h"
#include "tracer/traps.h"

#include <errno.h>
#include <sched.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define TICK (20 * G_TIME_SPAN_MILLISECOND)

/* For a thread that does not stop, as on a dead mount. Its traps are out by then. */
#define MOST_TIME_TO_LEAVE (2 * G_TIME_SPAN_SECOND)

/* A child whose parent was killed in the middle of fork() is never announced. */
#define MOST_TIME_UNANNOUNCED (5 * G_TIME_SPAN_SECOND)

#define IGNORED_BY_DEFAULT                                                                         \
    (SIGNAL_BIT(SIGCHLD) | SIGNAL_BIT(SIGURG) | SIGNAL_BIT(SIGWINCH) | SIGNAL_BIT(SIGCONT))
#define SIGNALS_OF_CRASHES                                                                         \
    (SIGNAL_BIT(SIGSEGV) | SIGNAL_BIT(SIGBUS) | SIGNAL_BIT(SIGFPE) | SIGNAL_BIT(SIGILL) |          \
     SIGNAL_BIT(SIGABRT))

/* A new thread that has reported before the one that made it. */
typedef struct {
    Report report;
    int64_t time;
} Early;

typedef struct {
    Tracer *tracer;
    GArray *early; /* of Early */
    bool is_finishing;
} Follower;

bool follow_begin(Tracer *tracer, pid_t pid)
{
    long options = PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE |
                   PTRACE_O_TRACEEXEC | PTRACE_O_TRACEEXIT | PTRACE_O_TRACESYSGOOD;
    if (ptrace(PTRACE_SEIZE, pid, NULL, options) != 0)
        return false;
    thread_new(tracee_new(tracer, pid, 0, space_new(tracer, pid)), pid);
    return true;
}

static unsigned long event_message(const Thread *thread)
{
    unsigned long message = 0;
    ptrace(PTRACE_GETEVENTMSG, thread->id, NULL, &message);
    return message;
}

static void note_progress(const Tracer *tracer, pid_t pid)
{
    Thread *thread = thread_find(tracer, pid);
    if (thread)
        thread->tracee->since = g_get_monotonic_time();
}

/* New processes and threads. */

static bool shares_memory(Thread *parent)
{
    const struct user_regs_struct *call = &parent->registers;
    uint64_t flags = 0;
    if (!space_traits(parent->tracee->space) || !thread_read_registers(parent))
        return false;
    if (call->orig_rax == SYS_clone)
        flags = call->rdi;
    else if (call->orig_rax == SYS_clone3)
        space_read(parent->tracee->space, call->rdi, &flags, sizeof flags);
    return call->orig_rax == SYS_vfork || flags & CLONE_VM;
}

static Tracee *fork_tracee(Thread *parent, pid_t pid)
{
    Tracee *from = parent->tracee;
    Space *space = shares_memory(parent) ? space_ref(from->space) : space_copy(from->space, pid);
    Tracee *child = tracee_new(from->tracer, pid, from->pid, space);
    child->is_forked = true;
    child->trap_handler = from->trap_handler;
    child->has_one_shot_handler = from->has_one_shot_handler;
    journal_write(from->tracer, EVENT_FORK, pid, from->pid, NULL);
    from->since = child->since;
    return child;
}

static void on_spawn(Follower *follower, Thread *parent, int event)
{
    pid_t id = (pid_t)event_message(parent);
    if (!id)
        return;
    bool is_thread =
        event == PTRACE_EVENT_CLONE && syscall(SYS_tgkill, parent->tracee->pid, id, 0) == 0;
    Thread *child = thread_new(is_thread ? parent->tracee : fork_tracee(parent, id), id);
    child->asked_mask = parent->asked_mask;
    if (parent->episode)
        child->episode = open_episode_ref(parent->episode);
    if (follower->is_finishing && !is_thread)
        release_begin(child->tracee);

    for (unsigned i = 0; i < follower->early->len; i++) {
        const Report *report = &g_array_index(follower->early, Early, i).report;
        if (report->id == id) {
            g_queue_push_tail(&follower->tracer->unhandled, g_memdup2(report, sizeof *report));
            g_array_remove_index_fast(follower->early, i);
            break;
        }
    }
}

/* New programs. */

/* Whichever thread called exec() now has the first one's id, and the others are gone. */
static void forget_program(Thread *thread)
{
    Tracee *tracee = thread->tracee;
    for (unsigned i = tracee->threads->len; i-- > 0;)
        if (tracee->threads->pdata[i] != thread)
            thread_free(tracee->threads->pdata[i]);
    g_clear_pointer(&thread->episode, open_episode_unref);
    *thread = (Thread){ tracee, thread->id, .is_stopped = true };

    space_unref(tracee->space);
    tracee->space = space_new(tracee->tracer, tracee->pid);
    tracee_forget_tests(tracee);
    tracee->is_forked = false;
    tracee->trap_handler = 0;
    tracee->active = tracee->pid;
    tracee->since = g_get_monotonic_time();
}

static void on_exec(Thread *thread)
{
    Tracee *tracee = thread->tracee;
    forget_program(thread);
    journal_write_exec(tracee);
    if (startup_regain_rights(thread))
        tracee->is_leaving = true;
    if (tracee->is_leaving || !thread->is_stopped)
        return;

    g_autofree char *link = proc_path(tracee->pid, "exe");
    g_autofree char *path = g_file_read_link(link, NULL);
    Binary *program = path ? binaries_open(tracee->tracer->binaries, link, path, true) : NULL;
    if (!program) {
        if (path && project_holds(tracee->tracer->root, path))
            journal_write(tracee->tracer, EVENT_GAP, tracee->pid, GAP_UNREADABLE, path);
        else if (proc_is_forbidden(tracee->pid))
            journal_write(tracee->tracer, EVENT_GAP, tracee->pid, GAP_OTHER_USER, NULL);
        return;
    }
    crash_note_program(tracee->tracer, path);
    if (program->traits & TRAIT_WATCHED) {
        startup_lend_probe(thread, program);
        trap_signal_begin(thread);
        space_scan(tracee->space, tracee->pid);
        space_arm(tracee->space);
    }
    binary_release(program);
}

/* Signals. */

static void note_fault(Thread *thread)
{
    /* Where a process was when another killed it is chance. */
    siginfo_t info;
    if (ptrace(PTRACE_GETSIGINFO, thread->id, NULL, &info) != 0 ||
        (info.si_code <= 0 && info.si_pid != thread->tracee->pid))
        return;
    thread->fault = info.si_signo;
    if (info.si_signo == SIGSEGV && info.si_code > 0)
        thread->fault_address = (uintptr_t)info.si_addr;
    thread->tracee->active = thread->id;
}

/* The kernel drops such a signal at once, unless the process is traced. */
static bool is_ignored(const Tracee *tracee, int number)
{
    uint64_t by_default = IGNORED_BY_DEFAULT & ~tracee_signals(tracee, "SigCgt");
    return SIGNAL_BIT(number) & (by_default | tracee_signals(tracee, "SigIgn"));
}

static void on_signal(Thread *thread, int number)
{
    if (number == SIGTRAP && traps_handle(thread))
        return;
    thread->signal = number;
    if (number == SIGTRAP)
        trap_signal_note_delivery(thread->tracee);
    if (SIGNAL_BIT(number) & SIGNALS_OF_CRASHES)
        note_fault(thread);
    else if (thread_was_interrupted(thread) && is_ignored(thread->tracee, number))
        thread_restart_wait(thread);
}

/* Ends. */

/* A sanitizer's process is left at exit(), so one that fails while it is ours was cut short. */
static bool has_died(const Tracee *tracee, int status)
{
    return WIFSIGNALED(status) || (status && space_traits(tracee->space) & TRAIT_CHECKS_LEAKS);
}

/* Every thread stops on its way out, with its stack whole. */
static void on_exiting(Thread *thread)
{
    Tracee *tracee = thread->tracee;
    int status = (int)event_message(thread);
    thread->has_exited = true;
    if (!status)
        rust_tests_note_exit(thread);
    if (!status || !thread_read_registers(thread))
        return;

    bool is_cause = WIFSIGNALED(status) ? thread->id == tracee->active
                                        : thread->registers.orig_rax == SYS_exit_group;
    if (!is_cause)
        return;
    if (WIFSIGNALED(status) && WTERMSIG(status) == thread->fault && tracee->tracer->crashes) {
        space_scan(tracee->space, thread->id);
        crash_write(thread);
    }
    if (space_traits(tracee->space) & TRAIT_RECORDED)
        hits_note_stack(thread, has_died(tracee, status) ? STACK_AT_CRASH : STACK_AT_EXIT);
}

static void on_end(Thread *thread, int status)
{
    Tracee *tracee = thread->tracee;
    if (thread->id != tracee->pid) {
        if (tracee->active == thread->id && !WIFSIGNALED(status))
            tracee->active = tracee->pid;
        thread_free(thread);
        if (tracee->is_leaving)
            release_thread(tracee->threads->pdata[0]);
        return;
    }

    if (!has_died(tracee, status))
        journal_write(tracee->tracer, EVENT_EXIT, tracee->pid, WEXITSTATUS(status), NULL);
    journal_write(tracee->tracer, EVENT_REAP, tracee->pid, status, NULL);
    note_progress(tracee->tracer, tracee->parent);
    release_note_end(tracee);
    for (unsigned i = tracee->threads->len; i-- > 0;)
        thread_free(tracee->threads->pdata[i]);
}

/* The loop. */

static void on_stop(Follower *follower, Thread *thread, int status)
{
    int event = status >> 16, number = WSTOPSIG(status);
    thread->is_stopped = true;
    release_read_wait(thread);
    if (event == PTRACE_EVENT_EXEC) {
        on_exec(thread);
    } else if (event == PTRACE_EVENT_EXIT) {
        on_exiting(thread);
        thread_resume(thread);
    } else if (event == PTRACE_EVENT_STOP && number == SIGTRAP) {
        timeout_resume(thread->tracee);
        if (thread_was_interrupted(thread))
            thread_restart_wait(thread);
    } else if (event == PTRACE_EVENT_STOP) {
        if (number == SIGTSTP)
            timeout_suspend(thread->tracee);

        /* It stays stopped for job control, and reports when it is continued. */
        if (!thread->tracee->is_leaving && ptrace(PTRACE_LISTEN, thread->id, NULL, NULL) == 0)
            thread->is_stopped = false;
    } else if (event) {
        on_spawn(follower, thread, event);
    } else if (number != SYSCALL_TRAP) {
        on_signal(thread, number);
    }

    if (thread->tracee->is_leaving)
        release_thread(thread);
    else if (thread->is_stopped && !thread->is_held)
        thread_resume(thread);
}

static void on_report(Follower *follower, Report report)
{
    Thread *thread = thread_find(follower->tracer, report.id);
    if (thread && WIFSTOPPED(report.status))
        on_stop(follower, thread, report.status);
    else if (thread)
        on_end(thread, report.status);
    else if (WIFSTOPPED(report.status))
        g_array_append_val(follower->early, ((Early){ report, g_get_monotonic_time() }));
}

static void on_tick(Follower *follower, int64_t now)
{
    for (unsigned i = follower->early->len; i-- > 0;) {
        const Early *early = &g_array_index(follower->early, Early, i);
        if (now - early->time > MOST_TIME_UNANNOUNCED) {
            ptrace(PTRACE_DETACH, early->report.id, NULL, NULL);
            g_array_remove_index_fast(follower->early, i);
        }
    }
    rust_tests_tick(follower->tracer);
    timeout_check(follower->tracer, now);
}

static void release_all(Tracer *tracer)
{
    g_autoptr(GList) ids = g_hash_table_get_keys(tracer->threads);
    for (const GList *id = ids; id; id = id->next) {
        Thread *thread = thread_find(tracer, GPOINTER_TO_INT(id->data));
        if (thread && !thread->tracee->is_leaving)
            release_begin(thread->tracee);
    }
}

/* Its id is 0 if the wait was interrupted, and negative if nothing is left to wait for. */
static Report next_report(Tracer *tracer)
{
    g_autofree Report *unhandled = g_queue_pop_head(&tracer->unhandled);
    if (unhandled)
        return *unhandled;
    Report report;
    report.id = waitpid(-1, &report.status, __WALL);
    return report.id < 0 && errno == EINTR ? (Report){ 0 } : report;
}

void follow_run(Tracer *tracer, pid_t pid, const volatile sig_atomic_t *is_over)
{
    g_autoptr(GArray) early = g_array_new(false, false, sizeof(Early));
    Follower follower = { tracer, early };
    int64_t next_tick = 0, deadline = INT64_MAX;
    while (g_hash_table_size(tracer->threads)) {
        Report report = next_report(tracer);
        int64_t now = g_get_monotonic_time();
        if (report.id < 0 || now > deadline)
            break;
        if (report.id)
            on_report(&follower, report);

        bool has_ended = report.id == pid && !WIFSTOPPED(report.status);
        if ((has_ended || *is_over) && !follower.is_finishing) {
            follower.is_finishing = true;
            deadline = now + MOST_TIME_TO_LEAVE;
            release_all(tracer);
        }
        if (now >= next_tick) {
            next_tick = now + TICK;
            on_tick(&follower, now);
        }
    }

    g_autoptr(GList) stuck = g_hash_table_get_values(tracer->threads);
    for (const GList *thread = stuck; thread; thread = thread->next)
        thread_free(thread->data);
    g_queue_clear_full(&tracer->unhandled, g_free);
}
