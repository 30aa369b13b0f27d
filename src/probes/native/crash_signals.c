/*
 * The crash watch: a library of its own, preloaded into every process of the user's command. It
 * handles the signals of a crash wherever they would kill the process, notes the stack, and lets
 * them kill it.
 *
 * Runtimes ask what handlers there are: Rust then leaves out its own, and Go and the JVM pass
 * signals on to ours. So the functions that would tell of our handler and our stack deny them.
 */
#include "crash_note.h"
#include "crash_write.h"
#include "probe.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define FOLDER_BYTES 512

/* Ample, since a program's handler that asks for an alternate stack and sets up none gets it. */
#define STACK_BYTES ((size_t)256 << 10)

static const int watched[] = { SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT };

static char folder[FOLDER_BYTES]; /* a copy, since the process may clear its environment */
static long first_pid;
static char stack[STACK_BYTES];
static volatile sig_atomic_t is_watching;

static void on_crash(int number, siginfo_t *info, void *context)
{
    /* Where a process was when another killed it is chance. */
    long pid = syscall(SYS_getpid);
    if (info->si_code > 0 || info->si_pid == pid)
        crash_write(folder, pid != first_pid, info, context);

    /* It is blocked until we return, so a core file has the registers and the cause as they were.
     */
    long thread = syscall(SYS_gettid);
    __sigaction(number, &(struct sigaction){ .sa_handler = SIG_DFL }, NULL);
    if (syscall(SYS_rt_tgsigqueueinfo, pid, thread, number, info) != 0)
        syscall(SYS_tgkill, pid, thread, number);
}

/* Puts our handler in the place of the default, or if we no longer watch, the other way round. */
static void settle(int number)
{
    bool is_watched = false;
    for (size_t i = 0; i < COUNT_OF(watched); i++)
        is_watched |= watched[i] == number;
    struct sigaction now, ours = { .sa_sigaction = on_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK };
    if (!is_watched || __sigaction(number, NULL, &now) != 0)
        return;

    sigfillset(&ours.sa_mask);
    if (is_watching && now.sa_handler == SIG_DFL)
        __sigaction(number, &ours, NULL);
    else if (!is_watching && now.sa_sigaction == on_crash)
        __sigaction(number, &(struct sigaction){ .sa_handler = SIG_DFL }, NULL);
}

static void set_watching(bool watches)
{
    is_watching = watches;
    for (size_t i = 0; i < COUNT_OF(watched); i++)
        settle(watched[i]);
}

typedef sighandler_t (*SignalFunc)(int, sighandler_t);

static struct {
    int (*sigaction)(int, const struct sigaction *, struct sigaction *);
    int (*sigaltstack)(const stack_t *, stack_t *);
    SignalFunc signal, strict_signal;
} real;

static void find_one(void *function, const char *name)
{
    void *found = dlsym(RTLD_NEXT, name);
    memcpy(function, &found, sizeof found);
}

/* Other libraries' constructors may run before ours, so each stand-in calls this too. */
static void find_real(void)
{
    if (real.strict_signal)
        return;
    find_one(&real.sigaction, "sigaction");
    find_one(&real.sigaltstack, "sigaltstack");
    find_one(&real.signal, "signal");
    find_one(&real.strict_signal, "__sysv_signal");
}

static void begin(const char *named)
{
    stack_t old;
    if (syscall(SYS_sigaltstack, NULL, &old) != 0 || !(old.ss_flags & SS_DISABLE))
        return; /* a sanitizer's */

    syscall(SYS_sigaltstack, &(stack_t){ .ss_sp = stack, .ss_size = STACK_BYTES }, NULL);
    memcpy(folder, named, strlen(named) + 1);
    first_pid = syscall(SYS_getpid);
    set_watching(true);
}

__attribute__((constructor)) static void start(void)
{
    int saved = errno;
    find_real();
    const char *named = getenv(CRASH_VARIABLE);
    if (named && *named && strlen(named) < sizeof folder)
        begin(named);
    errno = saved;
}

EXPORTED int sigaction(int number, const struct sigaction *action, struct sigaction *old)
{
    find_real();
    int result = real.sigaction(number, action, old);
    if (result == 0 && old && old->sa_sigaction == on_crash)
        *old = (struct sigaction){ .sa_handler = SIG_DFL };
    if (result == 0 && action)
        settle(number);
    return result;
}

static sighandler_t set_handler(const SignalFunc *function, int number, sighandler_t handler)
{
    find_real();
    struct sigaction old = { .sa_handler = (*function)(number, handler) };
    if (handler == SIG_DFL)
        settle(number);
    return old.sa_sigaction == on_crash ? SIG_DFL : old.sa_handler;
}

EXPORTED sighandler_t signal(int number, sighandler_t handler)
{
    return set_handler(&real.signal, number, handler);
}

/*
 * A program with an alternate stack of its own looks after its crashes, and we withdraw: its
 * handler may abort() on that stack, which need not have room for a second signal.
 */
EXPORTED int sigaltstack(const stack_t *wanted, stack_t *old)
{
    find_real();
    int result = real.sigaltstack(wanted, old);
    if (result == 0 && old && old->ss_sp == stack)
        *old = (stack_t){ .ss_flags = SS_DISABLE };
    if (result == 0 && wanted && is_watching)
        set_watching(false);
    return result;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): glibc and AddressSanitizer chose these names */
EXPORTED const char *__asan_default_options(void);

/* This is signal() in a program that was compiled as strict ISO C. */
EXPORTED sighandler_t __sysv_signal(int number, sighandler_t handler)
{
    return set_handler(&real.strict_signal, number, handler);
}

/* It would refuse to be loaded second. This holds even where a test overwrites ASAN_OPTIONS. */
const char *__asan_default_options(void)
{
    return ASAN_ALLOWANCE;
}
/* NOLINTEND(bugprone-reserved-identifier) */
