/* The functions of the C library that the probe listens in on. Each passes its call on unchanged.
 */
#undef _FORTIFY_SOURCE
#include "probe.h"

#include <alloca.h>
#include <dlfcn.h>
#include <errno.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <ucontext.h>

typedef void (*JumpFunc)(struct __jmp_buf_tag *, int);

static struct {
    pid_t (*wait)(int *);
    pid_t (*waitpid)(pid_t, int *, int);
    pid_t (*wait3)(int *, int, struct rusage *);
    pid_t (*wait4)(pid_t, int *, int, struct rusage *);
    int (*waitid)(idtype_t, id_t, siginfo_t *, int);
    int (*dlclose)(void *);
    int (*swapcontext)(ucontext_t *, const ucontext_t *);
    JumpFunc longjmp, _longjmp, siglongjmp, checked_longjmp;
} real;

static void find_one(void *function, const char *name)
{
    void *found = dlsym(RTLD_NEXT, name);
    memcpy(function, &found, sizeof found);
}

/* Ahead of need, since most of these may be called from a signal handler, and dlsym() may not. */
__attribute__((constructor)) static void find_real(void)
{
    if (real.checked_longjmp)
        return;
    find_one(&real.wait, "wait");
    find_one(&real.waitpid, "waitpid");
    find_one(&real.wait3, "wait3");
    find_one(&real.wait4, "wait4");
    find_one(&real.waitid, "waitid");
    find_one(&real.dlclose, "dlclose");
    find_one(&real.swapcontext, "swapcontext");
    find_one(&real.longjmp, "longjmp");
    find_one(&real._longjmp, "_longjmp");
    find_one(&real.siglongjmp, "siglongjmp");
    find_one(&real.checked_longjmp, "__longjmp_chk");
}

/* Only a parent learns how a process ended, and that is a plain program's verdict. */

static pid_t note_wait(pid_t pid, const int *status, int *wanted)
{
    if (pid <= 0)
        return pid;
    if (WIFEXITED(*status) || WIFSIGNALED(*status)) {
        journal_add(EVENT_REAP, pid, *status, NULL, 0);
        tree_note_progress();
    }
    if (wanted)
        *wanted = *status;
    return pid;
}

EXPORTED pid_t wait(int *wanted)
{
    int status = 0;
    find_real();
    return note_wait(real.wait(&status), &status, wanted);
}

EXPORTED pid_t waitpid(pid_t pid, int *wanted, int options)
{
    int status = 0;
    find_real();
    return note_wait(real.waitpid(pid, &status, options), &status, wanted);
}

EXPORTED pid_t wait3(int *wanted, int options, struct rusage *usage)
{
    int status = 0;
    find_real();
    return note_wait(real.wait3(&status, options, usage), &status, wanted);
}

EXPORTED pid_t wait4(pid_t pid, int *wanted, int options, struct rusage *usage)
{
    int status = 0;
    find_real();
    return note_wait(real.wait4(pid, &status, options, usage), &status, wanted);
}

EXPORTED int waitid(idtype_t type, id_t id, siginfo_t *info, int options)
{
    find_real();
    int result = real.waitid(type, id, info, options);
    if (result == 0 && info && info->si_code == CLD_EXITED)
        note_wait(info->si_pid, &(int){ W_EXITCODE(info->si_status, 0) }, NULL);
    if (result == 0 && info && (info->si_code == CLD_KILLED || info->si_code == CLD_DUMPED))
        note_wait(info->si_pid, &(int){ W_EXITCODE(0, info->si_status) }, NULL);
    return result;
}

/* The next library may be loaded at the same addresses. */
EXPORTED int dlclose(void *handle)
{
    find_real();
    int result = real.dlclose(handle), saved = errno;
    if (modules_forget_unloaded())
        hooks_start_over();
    errno = saved;
    return result;
}

/* It returns when the coroutine is resumed, by which time the thread has made other calls. */
EXPORTED int swapcontext(ucontext_t *from, const ucontext_t *to)
{
    find_real();
    size_t size = hooks_stack_bytes();
    void *calls = alloca(size + 1);
    hooks_save_stack(calls, size);
    int result = real.swapcontext(from, to);
    hooks_restore_stack(calls, size);
    return result;
}

/* A jump skips the exit hooks. Where its target is unknown, the next call's address tells. */
static uintptr_t target_of(const struct __jmp_buf_tag *buffer)
{
#if defined(__x86_64__) && defined(__GLIBC__)
    /* glibc keeps the stack pointer in slot 6, mixed with the thread's pointer guard. */
    uintptr_t mangled = (uintptr_t)buffer->__jmpbuf[6], guard;
    __asm__("mov %%fs:0x30, %0" : "=r"(guard));
    return (mangled >> 17 | mangled << 47) ^ guard;
#else
    (void)buffer;
    return 0;
#endif
}

static _Noreturn void jump(const JumpFunc *function, struct __jmp_buf_tag *buffer, int value)
{
    find_real();
    hooks_jump(target_of(buffer));
    (*function)(buffer, value);
    abort();
}

EXPORTED void longjmp(jmp_buf buffer, int value)
{
    jump(&real.longjmp, buffer, value);
}

EXPORTED void siglongjmp(sigjmp_buf buffer, int value)
{
    jump(&real.siglongjmp, buffer, value);
}

/* NOLINTBEGIN(bugprone-reserved-identifier): glibc and AddressSanitizer chose these names */
EXPORTED _Noreturn void __longjmp_chk(jmp_buf buffer, int value);
EXPORTED const char *__asan_default_options(void);

EXPORTED void _longjmp(jmp_buf buffer, int value)
{
    jump(&real._longjmp, buffer, value);
}

void __longjmp_chk(jmp_buf buffer, int value)
{
    jump(&real.checked_longjmp, buffer, value);
}

/* It would refuse to be loaded second. This holds even where a test overwrites ASAN_OPTIONS. */
const char *__asan_default_options(void)
{
    return ASAN_ALLOWANCE;
}
/* NOLINTEND(bugprone-reserved-identifier) */
