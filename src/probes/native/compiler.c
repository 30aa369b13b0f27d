/*
 * Gives the project its hooks.
 *
 * Builds overwrite CFLAGS and remember the compiler's path, so neither the environment nor a
 * wrapper on PATH reaches them all. But this library is loaded into the compiler too: it starts
 * gcc's cc1, or clang, over again with the flags added.
 */
#include "probe.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/utsname.h>
#include <unistd.h>

#define HOOKS_FLAG "-finstrument-functions"
#define LATE_HOOKS_FLAG "-finstrument-functions-after-inlining"

/* -g1 is enough to tell a function's file, and yields to a later -g. */
static const char *const clang_flags[] = { HOOKS_FLAG, "-g1", NULL };

/* With the plain flag, clang takes the address of library functions that only exist inlined. */
static const char *const clang_cxx_flags[] = { LATE_HOOKS_FLAG, "-fno-inline-functions", "-g1",
                                               NULL };
static const char *const gcc_flags[] = {
    HOOKS_FLAG, "-g1", "-finstrument-functions-exclude-file-list=/usr/include/c++/,/usr/lib/gcc/",
    NULL
};

/* With one of these there is no code, or no C library to find the hooks in, or it has them. */
static const char *const refusing_flags[] = {
    HOOKS_FLAG,  LATE_HOOKS_FLAG,  "-E",        "-M",        "-MM",  "-fsyntax-only",
    "-lang-asm", "-ffreestanding", "-nostdinc", "-nostdlib", "-m32", "-mx32",
    "-cc1",      "-cc1as",         NULL,
};

/* The programs with which a build system asks about the machine must answer as they always do. */
static const char *const feature_tests[] = {
    "conftest.", "CMakeScratch/", "CMakeTmp/", "CompilerId", "meson-private/", NULL,
};

static const char *const source_endings[] = { ".c", ".cc", ".cpp", ".cxx", ".c++", ".C", NULL };

static bool is_one_of(const char *word, const char *const *list)
{
    while (word && *list && strcmp(word, *list) != 0)
        list++;
    return word && *list;
}

static bool holds_one_of(const char *word, const char *const *list)
{
    while (*list && !strstr(word, *list))
        list++;
    return *list;
}

/* Whether a target such as x86_64-linux-gnu, or a path with one in it, is this machine. */
static bool is_this_machine(const char *target)
{
    struct utsname host;
    return uname(&host) == 0 && strstr(target, host.machine) && strstr(target, "linux") &&
           !strstr(target, "musl") && !strstr(target, "android");
}

static bool refuses_hooks(char **argv)
{
    for (char **word = argv + 1; *word; word++) {
        bool is_target = strncmp(*word, "--target=", strlen("--target=")) == 0 ||
                         strcmp(word[-1], "-target") == 0;
        if (is_one_of(*word, refusing_flags) || holds_one_of(*word, feature_tests) ||
            (is_target && !is_this_machine(*word)))
            return true;
    }

    /* gcc keeps the linker's flags from cc1. */
    const char *given = getenv("COLLECT_GCC_OPTIONS");
    return given && strstr(given, "'-nostdlib'");
}

/* The ending of its first source, or NULL. clang would warn of flags that it has no use for. */
static const char *source_ending(char **argv)
{
    while (*++argv && !is_one_of(strrchr(*argv, '.'), source_endings))
        continue;
    return *argv ? strrchr(*argv, '.') : NULL;
}

static const char *const *flags_for(const char *program, const char *name, char **argv)
{
    if ((strcmp(name, "cc1") == 0 || strcmp(name, "cc1plus") == 0) && is_this_machine(program))
        return gcc_flags;

    const char *version = strncmp(name, "clang", strlen("clang")) ? NULL : name + strlen("clang");
    bool is_clang = version && !version[strspn(version, "+-.0123456789")];
    const char *ending = is_clang ? source_ending(argv) : NULL;
    if (!ending)
        return NULL;
    return strcmp(ending, ".c") == 0 && !strstr(argv[0], "++") ? clang_flags : clang_cxx_flags;
}

static void start_over(const char *program, const char *const *flags, int argc, char **argv)
{
    size_t size = ((size_t)argc + COUNT_OF(gcc_flags)) * sizeof *argv;
    const char **words =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (words == MAP_FAILED)
        return;

    const char **end = words;
    *end++ = argv[0];
    while (*flags)
        *end++ = *flags++;
    for (int i = 1; i < argc; i++)
        *end++ = strcmp(argv[i], "-g0") == 0 ? "-g1" : argv[i];

    journal_add(EVENT_COMPILE, getpid(), 0, NULL, 0);
    execv(program, (char **)words);
    munmap(words, size);
}

void compiler_add_hooks(int argc, char **argv)
{
    char program[PATH_BYTES];
    system_read_link("/proc/self/exe", program, sizeof program);
    const char *slash = strrchr(program, '/');
    if (!slash || argc < 2)
        return;

    /* Unlike ccache, sccache has no switch that turns it off. */
    if (strcmp(slash, "/sccache") == 0 && argv[1][0] != '-' && source_ending(argv))
        execvp(argv[1], argv + 1);

    const char *const *flags = flags_for(program, slash + 1, argv);
    if (flags && !refuses_hooks(argv))
        start_over(program, flags, argc, argv);
}
