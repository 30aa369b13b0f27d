#include "workspace/landlock.h"

#include "base/folder.h"

#include <fcntl.h>
#include <linux/landlock.h>
#include <stdint.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Older headers lack these. Before version 2, no file could be moved to another folder. */
#define ACCESS_REFER (1ULL << 13)
#define ACCESS_TRUNCATE (1ULL << 14)
#define VERSION_WITH_REFER 2
#define VERSION_WITH_TRUNCATE 3

#define ACCESS_TO_READ (LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_EXECUTE)
#define ACCESS_TO_FILES (ACCESS_TO_READ | LANDLOCK_ACCESS_FS_WRITE_FILE | ACCESS_TRUNCATE)

static long version(void)
{
    return syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
}

bool landlock_is_available(void)
{
    return version() >= VERSION_WITH_REFER;
}

/* A link needs no rule, since what it leads to decides. */
static void allow(int rules, const char *path, uint64_t access)
{
    struct stat status;
    int fd = open(path, O_PATH | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0)
        return;
    if (fstat(fd, &status) == 0 && !S_ISLNK(status.st_mode)) {
        struct landlock_path_beneath_attr rule = {
            S_ISDIR(status.st_mode) ? access : access & ACCESS_TO_FILES, fd
        };
        syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
    }
    close(fd);
}

static void allow_around(int rules, const char *path, const GPtrArray *denied, uint64_t access)
{
    bool is_on_the_way = false;
    for (unsigned i = 0; i < denied->len; i++) {
        if (g_str_equal(denied->pdata[i], path))
            return;
        is_on_the_way |= path_below(denied->pdata[i], path) != NULL;
    }
    if (!is_on_the_way) {
        allow(rules, path, access);
        return;
    }
    g_autoptr(GPtrArray) entries = folder_list(path, "", NULL);
    for (unsigned i = 0; entries && i < entries->len; i++)
        allow_around(rules, entries->pdata[i], denied, access);
}

int landlock_rules(const GPtrArray *denied, const GPtrArray *readable, const char *exempt)
{
    /* Listing stays free, or the folders on the way could not be listed either. */
    uint64_t access = ((ACCESS_REFER << 1) - 1) & ~LANDLOCK_ACCESS_FS_READ_DIR;
    if (version() >= VERSION_WITH_TRUNCATE)
        access |= ACCESS_TRUNCATE;
    struct landlock_ruleset_attr handled = { .handled_access_fs = access };
    int rules = (int)syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    if (rules < 0)
        return -1;

    allow_around(rules, "/", denied, access);
    for (unsigned i = 0; i < readable->len; i++)
        allow(rules, readable->pdata[i], ACCESS_TO_READ);
    if (exempt)
        allow(rules, exempt, access);
    return rules;
}

bool landlock_enter(int rules)
{
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           syscall(SYS_landlock_restrict_self, rules, 0) == 0;
}
