/*
 * A child does the writing. Walking a smashed stack may fault and a file may pass the size limit,
 * and neither must change the signal that the process dies of.
 */
#include "crash_write.h"

#include "crash_note.h"
#include "probe.h"

#include <fcntl.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>
#include <unwind.h>

#define MOST_SECONDS 5
#define MOST_COPIED_BYTES ((uint64_t)32 << 20)

/* A fault this near the stack pointer is the stack's own. */
#define STACK_REACH ((uintptr_t)1 << 16)

/* Only the child touches these. They are not on the stack, since a thread's may be small. */
static CrashNote note;
static char path[PATH_BYTES], block[PATH_BYTES];
static int note_fd;

/* With @width digits at least. Returns the end. */
static char *put_number(char *at, uint64_t number, int width)
{
    if (number >= 10 || width > 1)
        at = put_number(at, number / 10, width - 1);
    *at++ = (char)('0' + number % 10);
    *at = '\0';
    return at;
}

static int create(const char *folder, uint64_t number, const char *suffix)
{
    stpcpy(put_number(stpcpy(stpcpy(path, folder), "/"), number, 20), suffix);
    return system_open(path, O_WRONLY | O_CREAT | O_EXCL);
}

static const char *proc_path(long pid, const char *name)
{
    stpcpy(put_number(stpcpy(path, "/proc/"), (uint64_t)pid, 1), name);
    return path;
}

static void add_text(const char *text)
{
    syscall(SYS_write, note_fd, text, strlen(text) + 1);
}

static void add_link(long pid, const char *name)
{
    system_read_link(proc_path(pid, name), block, sizeof block);
    add_text(block);
}

static void add_file(long pid, const char *name)
{
    int fd = system_open(proc_path(pid, name), O_RDONLY);
    for (long got; (got = syscall(SYS_read, fd, block, sizeof block)) > 0;) {
        for (long i = 0; i < got; i++)
            if (!block[i])
                block[i] = '\n';
        syscall(SYS_write, note_fd, block, got);
    }
    system_close(fd);
    add_text("");
}

/* The file reads "PID (NAME) STATE PARENT ...". 0 if it is unknown. */
static long parent_of(long pid)
{
    int fd = system_open(proc_path(pid, "/stat"), O_RDONLY);
    long got = syscall(SYS_read, fd, block, sizeof block - 1), parent = 0;
    system_close(fd);
    block[got > 0 ? got : 0] = '\0';
    const char *at = strrchr(block, ')');
    for (at = at ? at + strlen(") S ") : ""; *at >= '0' && *at <= '9'; at++)
        parent = parent * 10 + (*at - '0');
    return parent;
}

static void add_processes(long pid)
{
    for (int i = 0; pid && i < CRASH_MOST_PROCESSES; i++, pid = parent_of(pid)) {
        put_number(block, (uint64_t)pid, 1);
        add_text(block);
        add_link(pid, "/fd/2");
        add_file(pid, "/cmdline");
    }
}

/* A script may remove the program, or build the next test in its place. */
static void copy_program(const char *folder)
{
    FileFacts facts;
    int from = system_open("/proc/self/exe", O_RDONLY);
    if (!system_examine(from, &facts) || facts.size > MOST_COPIED_BYTES ||
        !system_allows_size(facts.size))
        return;

    note.copy =
        (facts.inode << 32) ^ ((uint64_t)facts.seconds * 1000000000 + (uint64_t)facts.nanoseconds);
    int to = create(folder, note.copy, CRASH_COPY_SUFFIX);
    while (syscall(SYS_sendfile, to, from, NULL, (size_t)facts.size) > 0)
        continue;
}

/* A call through a bad pointer leads where no unwinder can start, so it is taken back. */
static void undo_wild_call(uintptr_t fault, ucontext_t *context)
{
#if defined(__x86_64__)
    greg_t *registers = context->uc_mcontext.gregs;
    if ((uintptr_t)registers[REG_RIP] == fault) {
        registers[REG_RIP] = *(const greg_t *)registers[REG_RSP] - 1;
        registers[REG_RSP] += (greg_t)sizeof(greg_t);
    }
#elif defined(__aarch64__)
    if (context->uc_mcontext.pc == fault)
        context->uc_mcontext.pc = context->uc_mcontext.regs[30] - 4;
#else
    (void)fault;
    (void)context;
#endif
}

/* The stack starts below the last signal: above it are handlers, ours or the program's. */
static _Unwind_Reason_Code add_frame(struct _Unwind_Context *frame, void *fault)
{
    int was_interrupted = 0;
    uintptr_t address = _Unwind_GetIPInfo(frame, &was_interrupted);
    if (was_interrupted) {
        note.depth = 0;
        note.is_overflow = (uintptr_t)fault - _Unwind_GetCFA(frame) + STACK_REACH < 2 * STACK_REACH;
    }
    if (was_interrupted || note.depth)
        note.frames[note.depth++] = was_interrupted ? address : address - 1;
    return note.depth < CRASH_MOST_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

/* Also a handler, so that the frames that were found before a fault are kept. */
static void finish(int number)
{
    (void)number;
    syscall(SYS_lseek, note_fd, 0L, SEEK_SET);
    syscall(SYS_write, note_fd, &note, sizeof note);
    syscall(SYS_exit_group, 0);
}

static void finish_on_trouble(void)
{
    static const int troubles[] = { SIGSEGV, SIGBUS, SIGABRT, SIGALRM };
    sigset_t open;
    sigemptyset(&open);
    for (size_t i = 0; i < COUNT_OF(troubles); i++) {
        __sigaction(troubles[i], &(struct sigaction){ .sa_handler = finish }, NULL);
        sigaddset(&open, troubles[i]);
    }
    sigprocmask(SIG_UNBLOCK, &open, NULL);
    syscall(SYS_setitimer, ITIMER_REAL, &(struct itimerval){ .it_value.tv_sec = MOST_SECONDS },
            NULL);
}

void crash_write(const char *folder, bool is_forked, const siginfo_t *info, void *context)
{
    /* Not fork(), which runs the program's hooks, takes locks and ends in a SIGCHLD. */
    long pid = syscall(SYS_getpid), child = syscall(SYS_clone, 0L, 0L, 0L, 0L, 0L);
    if (child > 0)
        syscall(SYS_wait4, child, NULL, __WALL, NULL);
    if (child)
        return;

    /* The program may have crashed for want of descriptors. */
    for (int fd = 0; fd <= STDERR_FILENO; fd++)
        system_close(fd);
    note_fd = create(folder, system_now(), CRASH_SUFFIX);
    finish_on_trouble();
    syscall(SYS_write, note_fd, &note, sizeof note);
    add_link(pid, "/exe");
    add_file(pid, "/maps");
    add_processes(pid);
    copy_program(folder);

    note.signal = info->si_signo;
    note.is_forked = is_forked;
    void *fault = NULL;
    if (info->si_signo == SIGSEGV && info->si_code > 0) {
        fault = info->si_addr;
        undo_wild_call((uintptr_t)fault, context);
    }
    _Unwind_Backtrace(add_frame, fault);
    finish(0);
}
