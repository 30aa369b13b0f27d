/*
 * Gives the project its hooks.
 *
 * Builds overwrite CFLAGS and remember the compiler's path, so neither the environment nor a
 * wrapper on PATH reaches them all. But this library is loaded into the compiler too: it starts
 * gcc's cc1, or clang, over again with the flags added. It does so only for a source in the copy
 * whose output stays there, so dependencies and caches get no hooks.
 */
#include "probe.h"

#include <fcntl.h>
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

/* A sanitizer asks for its options before it is ready for a function that calls another. */
static const char *const gcc_flags[] = {
    HOOKS_FLAG, "-g1", "-finstrument-functions-exclude-file-list=/usr/include/c++/,/usr/lib/gcc/",
    "-finstrument-functions-exclude-function-list=san_default_options,san_default_suppressions",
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

/* A precompiled header must be made with the flags of the sources that use it. */
static const char *const c_endings[] = { ".c", ".h", NULL };
static const char *const cxx_endings[] = { ".cc",  ".cpp",  ".cxx",  ".c++", ".C",  ".cppm",
                                           ".ccm", ".cxxm", ".c++m", ".ixx", ".hh", ".hpp",
                                           ".hxx", ".h++",  ".H",    NULL };

/* What follows one of these is not what is compiled. */
static const char *const naming_flags[] = { "-include",      "-imacros", "-Xclang", "-dumpbase",
                                            "-dumpbase-ext", "-o",       NULL };

#define MOST_RESPONSE_DEPTH 8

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

/* Its first source, or NULL. clang would warn of flags that it has no use for. */
static const char *source_of(char **words)
{
    for (char **word = words + 1; *word; word++) {
        const char *ending = strrchr(*word, '.');
        if (**word != '-' && !is_one_of(word[-1], naming_flags) &&
            (is_one_of(ending, c_endings) || is_one_of(ending, cxx_endings)))
            return *word;
    }
    return NULL;
}

/* A list that the heap holds for the life of the compiler. */
typedef struct {
    char **all; /* ended by NULL */
    size_t count;
} Words;

static void words_add(Words *words, char *word)
{
    words->all = realloc(words->all, (words->count + 2) * sizeof *words->all);
    if (!words->all)
        abort();
    words->all[words->count++] = word;
    words->all[words->count] = NULL;
}

/* Takes the next word off @text, which it unquotes in place; NULL at the end. */
static char *cut_word(char **text)
{
    char *at = *text + strspn(*text, " \t\r\n");
    if (!*at)
        return NULL;
    char *word = at, *end = at;
    for (char quote = 0; *at && (quote || !strchr(" \t\r\n", *at)); at++) {
        if (*at == '\\' && at[1])
            *end++ = *++at;
        else if (*at == quote)
            quote = 0;
        else if (!quote && (*at == '"' || *at == '\''))
            quote = *at;
        else
            *end++ = *at;
    }
    *text = at + (*at != '\0');
    *end = '\0';
    return word;
}

/* NULL unless it is a file with a size, since reading would use up a pipe. */
static char *read_response_file(const char *path)
{
    FileFacts facts;
    int fd = system_open(path, O_RDONLY | O_NONBLOCK);
    char *text =
        fd >= 0 && system_examine(fd, &facts) && facts.size ? calloc(facts.size + 1, 1) : NULL;
    if (text && read(fd, text, facts.size) < 0)
        *text = '\0';
    system_close(fd);
    return text;
}

/* Adds @word or, for "@FILE", the words in that file. */
static void words_expand(Words *words, char *word, int depth)
{
    char *text = *word == '@' && depth < MOST_RESPONSE_DEPTH ? read_response_file(word + 1) : NULL;
    if (!text)
        words_add(words, word);
    for (char *inner; text && (inner = cut_word(&text));)
        words_expand(words, inner, depth + 1);
}

static const char *output_among(char **words)
{
    const char *output = ".";
    for (char **word = words; word && *word; word++)
        if (strcmp(*word, "-o") == 0 && word[1])
            output = *++word;
        else if (strncmp(*word, "-o", 2) == 0 && strncmp(*word, "-objc", strlen("-objc")) != 0)
            output = *word + 2;
    return output;
}

/* cc1 itself writes a temporary file; gcc tells it what the user asked for in a variable. */
static const char *output_of_gcc(void)
{
    const char *given = getenv("COLLECT_GCC_OPTIONS");
    char *text = given ? strdup(given) : NULL;
    Words words = { 0 };
    for (char *word; text && (word = cut_word(&text));)
        words_add(&words, word);
    return output_among(words.all);
}

/* What cgo compiles in its temporary folder goes on into Go's build cache. */
static bool stays_private(const char *output)
{
    return place_of_output(output) != PLACE_OUTSIDE && !strstr(output, "/go-build");
}

static bool is_clang(const char *name)
{
    const char *version = strncmp(name, "clang", strlen("clang")) ? NULL : name + strlen("clang");
    return version && !version[strspn(version, "+-.0123456789")];
}

static bool compiles_c(char **words, const char *source)
{
    for (char **word = words + 1; *word; word++)
        if (strncmp(*word, "-xc++", strlen("-xc++")) == 0 ||
            (strcmp(word[-1], "-x") == 0 && strstr(*word, "c++")))
            return false;
    return is_one_of(strrchr(source, '.'), c_endings) && !strstr(basename(words[0]), "++");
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
    const char *name = basename(program);
    if (argc < 2)
        return;

    /* An older sccache has no switch that turns it off. */
    if (strcmp(name, "sccache") == 0 && argv[1][0] != '-' && source_of(argv))
        execvp(argv[1], argv + 1);

    bool is_gcc =
        (strcmp(name, "cc1") == 0 || strcmp(name, "cc1plus") == 0) && is_this_machine(program);
    if (!is_gcc && !is_clang(name))
        return;

    Words words = { 0 };
    for (int i = 0; i < argc; i++)
        words_expand(&words, argv[i], 0);
    const char *source = words.all ? source_of(words.all) : NULL;
    if (!source || refuses_hooks(words.all) || place_of(source) != PLACE_COPY ||
        !stays_private(is_gcc ? output_of_gcc() : output_among(words.all)))
        return;

    if (is_gcc)
        start_over(program, gcc_flags, argc, argv);
    else
        start_over(program, compiles_c(words.all, source) ? clang_flags : clang_cxx_flags, argc,
                   argv);
}
