"""A test case that runs the program on a machine that fails, through a preloaded library."""
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

from support.case import CULPRIT, PATIENCE, Case

SHIM = r"""
#define _GNU_SOURCE
#include <errno.h>
#include <linux/capability.h>
#include <pwd.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static _Atomic long steps, grown;

/* Root is to meet a read-only folder as anyone else does. */
__attribute__((constructor)) static void heed_permissions(void)
{
    struct __user_cap_header_struct header = { _LINUX_CAPABILITY_VERSION_3 };
    struct __user_cap_data_struct data[2];
    if (syscall(SYS_capget, &header, data) == 0) {
        data[0].permitted &= ~(1u << CAP_DAC_OVERRIDE | 1u << CAP_DAC_READ_SEARCH);
        data[0].effective &= data[0].permitted;
        syscall(SYS_capset, &header, data);
    }
}

static int is_watched(int fd)
{
    char link[64], path[4096] = "";
    const char *folder = getenv("FAULT_FOLDER");
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    return folder && readlink(link, path, sizeof path - 1) > 0 &&
           strncmp(path, folder, strlen(folder)) == 0;
}

static void step(void)
{
    const char *last = getenv("FAULT_KILL_AT");
    if (last && ++steps == atol(last))
        kill(getpid(), SIGKILL);
}

static int fits(int fd, off_t end)
{
    struct stat status;
    const char *room = getenv("FAULT_ROOM");
    if (!is_watched(fd))
        return 1;
    step();
    if (!room || fstat(fd, &status) < 0 || end <= status.st_size ||
        (grown += end - status.st_size) <= atol(room))
        return 1;
    errno = ENOSPC;
    return 0;
}

ssize_t write(int fd, const void *data, size_t size)
{
    return fits(fd, lseek(fd, 0, SEEK_CUR) + size) ? syscall(SYS_write, fd, data, size) : -1;
}

ssize_t pwrite64(int fd, const void *data, size_t size, off64_t at)
{
    return fits(fd, at + size) && lseek(fd, at, SEEK_SET) >= 0 ? syscall(SYS_write, fd, data, size)
                                                               : -1;
}

ssize_t pwrite(int fd, const void *data, size_t size, off_t at)
{
    return pwrite64(fd, data, size, at);
}

/* The machine stays up, so nothing need reach the disk. */
int fsync(int fd)
{
    if (is_watched(fd))
        step();
    return 0;
}

int fdatasync(int fd)
{
    return fsync(fd);
}

/* The real account's home is out of reach. */
int getpwuid_r(uid_t uid, struct passwd *account, char *strings, size_t size, struct passwd **found)
{
    *account = (struct passwd){ "tests", "", uid, 0, "", getenv("FAULT_ACCOUNT_HOME"), "" };
    *found = account->pw_dir ? account : NULL;
    return 0;
}
"""


def query(path, sql, *values):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(sql, values).fetchall()


def script(path, sql):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(sql)


def break_table(path, table):
    """Fills the first page of a table with nonsense, and leaves the rest of the file sound."""
    [(page,)] = query(path, "SELECT rootpage FROM sqlite_master WHERE name = ?", table)
    [(size,)] = query(path, "PRAGMA page_size")
    with open(path, "r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)


def ruins(sound):
    """A database's bytes after each accident that leaves none of it readable, by name."""
    return {
        "replaced": b"words " * 999,
        "cut in the header": sound[:50],
        "cut in half": sound[: len(sound) // 2],
        "no header": bytes(100) + sound[100:],
        "unknown schema format": sound[:47] + b"\x09" + sound[48:],
        "a column renamed": sound.replace(b" INTEGER NOT NULL", b"xINTEGER NOT NULL"),
    }


class FaultCase(Case):
    """Under `folder`, `room` is how many bytes fit and `kill_at` is the write that is the last."""

    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory(prefix="culprit-shim-")
        cls.addClassCleanup(scratch.cleanup)
        cls.shim = Path(scratch.name) / "shim.so"
        compiler = ["cc", "-shared", "-fPIC", "-o", cls.shim, "-x", "c", "-"]
        subprocess.run(compiler, input=SHIM.encode(), check=True)

    def faults(self, folder=None, room=None, kill_at=None):
        """Variables for one run. Even with no arguments, root has to heed permissions."""
        wanted = {"FAULT_FOLDER": folder, "FAULT_ROOM": room, "FAULT_KILL_AT": kill_at}
        return {
            "LD_PRELOAD": str(self.shim),
            "ASAN_OPTIONS": self.env["ASAN_OPTIONS"] + ":verify_asan_link_order=0",
            **{name: str(value) for name, value in wanted.items() if value is not None},
        }

    def together(self, *runs):
        """Runs each (arguments, variables) at once, and gives each (status, output, errors)."""
        children = [
            subprocess.Popen(
                [CULPRIT, *map(str, args)],
                cwd=self.folder,
                env={**self.env, **env},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                text=True,
            )
            for args, env in runs
        ]
        for child in children:
            self.addCleanup(child.kill)
        outputs = [child.communicate(timeout=PATIENCE) for child in children]
        return [(child.returncode, *output) for child, output in zip(children, outputs)]

    def make_read_only(self, folder):
        for path in [folder, *folder.rglob("*")]:
            path.chmod(0o500 if path.is_dir() else 0o400)

    def assert_sound(self, path):
        self.assertEqual(query(path, "PRAGMA integrity_check"), [("ok",)])
