/*
 * Keeps code with hooks from being installed.
 *
 * Tests may write anywhere, and a prefix may be anywhere. So it is the process that installs, or
 * that is given a file with hooks to copy or link, that the kernel's Landlock keeps from writing
 * outside the private folders. Its children inherit that.
 */
#include "probe.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <ftw.h>
#include <linux/landlock.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define HOOK_NAME "__cyg_profile_func_enter"
#define MOST_OPEN_FOLDERS 16

/* Older headers lack the last, which is the right to move a file to another folder. */
#define ACCESS_TO_WRITE                                                                            \
    (LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_MAKE_SYM |   \
     LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_REMOVE_FILE | 1ULL << 13)

static const char *const builders[] = { "make",  "gmake",    "ninja", "cmake",
                                        "meson", "setup.py", "cargo", NULL };
static const char *const package_managers[] = { "pip", "pip3*", "uv", NULL };
static const char *const install_words[] = { "install",   "install[-/]*",
                                             "--install", "*cmake_install.cmake",
                                             "develop",   NULL };
static const char *const copiers[] = { "cp",   "mv", "install", "rsync", "ld", "ld.*",
                                       "*-ld", "ar", "objcopy", "strip", NULL };

static bool matches(const char *word, const char *const *patterns)
{
    while (*patterns && fnmatch(*patterns, word, 0) != 0)
        patterns++;
    return *patterns;
}

static bool has_word(char **argv, const char *const *patterns)
{
    while (*++argv && !matches(*argv, patterns))
        continue;
    return *argv;
}

/* By itself, or as "python script" or "python -m module". */
static bool runs(char **argv, const char *const *programs)
{
    if (strncmp(basename(argv[0]), "python", strlen("python")) == 0 && argv[1])
        argv += strcmp(argv[1], "-m") == 0 && argv[2] ? 2 : 1;
    return matches(basename(argv[0]), programs);
}

/* As in "pip install .[test]". Other packages get no hooks, and may go where they always do. */
static bool names_own_package(char **argv)
{
    static const char *const own_options[] = { "--target",     "--prefix", "--root", "--cache-dir",
                                               "--find-links", "-[tf]",    NULL };
    for (char **word = argv + 2; *word; word++) {
        char folder[PATH_BYTES];
        size_t length = strcspn(*word, "[");
        if (length + sizeof "/" > sizeof folder || matches(word[-1], own_options))
            continue;
        memcpy(mempcpy(folder, *word, length), "/", sizeof "/");
        bool is_wheel = fnmatch("*.whl", *word, 0) == 0;
        if (place_of(is_wheel ? *word : folder) != PLACE_OUTSIDE)
            return true;
    }
    return false;
}

static int holds_hooks(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)walk;
    int fd = kind == FTW_F && S_ISREG(status->st_mode) ? system_open(path, O_RDONLY) : -1;
    size_t size = fd >= 0 ? (size_t)status->st_size : 0;
    void *bytes = size ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0) : MAP_FAILED;
    system_close(fd);
    if (bytes == MAP_FAILED)
        return false;
    bool has_hooks = memmem(bytes, size, HOOK_NAME, sizeof HOOK_NAME);
    munmap(bytes, size);
    return has_hooks;
}

static bool names_hooks(char **argv)
{
    for (char **word = argv + 1; *word; word++) {
        char real[PATH_BYTES];
        if (place_of(*word) != PLACE_OUTSIDE && realpath(*word, real) &&
            nftw(real, holds_hooks, MOST_OPEN_FOLDERS, FTW_PHYS) > 0)
            return true;
    }
    return false;
}

static bool installs(char **argv)
{
    if (runs(argv, builders))
        return has_word(argv, install_words);
    if (runs(argv, package_managers))
        return has_word(argv, install_words) && names_own_package(argv);
    return runs(argv, copiers) && names_hooks(argv);
}

/* @folders has one a line. */
static void allow(int rules, const char *folders)
{
    for (const char *at = folders; *at;) {
        char folder[PATH_BYTES];
        size_t length = strcspn(at, "\n");
        *(char *)mempcpy(folder, at, length < sizeof folder ? length : 0) = '\0';
        struct landlock_path_beneath_attr rule = { ACCESS_TO_WRITE, system_open(folder, O_PATH) };
        syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
        system_close(rule.parent_fd);
        at += length + (at[length] != '\0');
    }
}

static bool confine(const char *folders, const char *recording)
{
    struct landlock_ruleset_attr handled = { .handled_access_fs = ACCESS_TO_WRITE };
    int rules = (int)syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    if (rules < 0)
        return false;
    allow(rules, folders);
    allow(rules, recording);
    allow(rules, "/dev");

    /* E2BIG: a deep recursion of make has been confined many times over. */
    bool is_confined = prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
                       (syscall(SYS_landlock_restrict_self, rules, 0) == 0 || errno == E2BIG);
    system_close(rules);
    return is_confined;
}

void installers_confine(int argc, char **argv)
{
    const char *folders = getenv(PRIVATE_FOLDERS_VARIABLE);
    const char *recording = getenv(RECORDING_VARIABLE);
    if (argc < 2 || !folders || !recording || !installs(argv))
        return;
    const char *sign = confine(folders, recording) ? CONFINED_NAME : UNCONFINED_NAME;
    system_close(journal_open_beside(sign, O_WRONLY | O_CREAT));
}
