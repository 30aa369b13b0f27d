/*
 * The file that holds this process's tree.
 *
 * The whole address range is mapped at once, so nodes never move. The file grows by fallocate(),
 * since a write to a hole on a full disk would kill the test with SIGBUS.
 */
#include "probe.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define FIRST_BYTES ((size_t)16 << 10)
#define MOST_BYTES ((size_t)256 << 20)

TreeFile *tree_file;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char name[48];
static size_t mapped_bytes;
static _Atomic size_t file_bytes;

static bool extend(int fd, size_t size)
{
    static const char zeros[FIRST_BYTES];
    if (fd < 0 || size > mapped_bytes || !system_allows_size(size))
        return false;

    /* Not every file system can allocate without writing. */
    size_t done = syscall(SYS_fallocate, fd, 0, (off_t)0, (off_t)size) == 0 ? size : file_bytes;
    for (; done < size; done += sizeof zeros)
        if (syscall(SYS_pwrite64, fd, zeros, sizeof zeros, (off_t)done) != sizeof zeros)
            return false;
    file_bytes = size;
    return true;
}

/* A test may have limited its address space. */
static TreeFile *map_as_much_as_fits(int fd)
{
    for (mapped_bytes = MOST_BYTES; mapped_bytes >= FIRST_BYTES; mapped_bytes /= 16) {
        void *at = mmap(NULL, mapped_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
        if (at != MAP_FAILED)
            return at;
    }
    return NULL;
}

static void create(void)
{
    snprintf(name, sizeof name, TREE_PREFIX "%d-%" PRIu64, getpid(), system_now());
    int fd = journal_open_beside(name, O_RDWR | O_CREAT | O_EXCL);
    TreeFile *mapped = fd >= 0 ? map_as_much_as_fits(fd) : NULL;
    if (mapped && extend(fd, FIRST_BYTES)) {
        /* Reading ahead would fill pages of zeros that no one uses. */
        madvise(mapped, mapped_bytes, MADV_RANDOM);
        mapped->header.count = 1;
        mapped->header.since = system_now();
        mapped->header.pid = getpid();
        journal_add(EVENT_TREE, getpid(), 0, name, strlen(name) + 1);
        tree_file = mapped;
    } else if (mapped) {
        munmap(mapped, mapped_bytes);
    }
    system_close(fd);
}

bool tree_open(void)
{
    pthread_mutex_lock(&lock);
    if (!*name && journal_start())
        create();
    pthread_mutex_unlock(&lock);
    return tree_file;
}

void tree_leave(void)
{
    if (tree_file)
        munmap(tree_file, mapped_bytes);
    tree_file = NULL;
    file_bytes = 0;
    *name = '\0';
    lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
}

static bool make_room(size_t size)
{
    pthread_mutex_lock(&lock);
    if (size > file_bytes) {
        int fd = journal_open_beside(name, O_RDWR);
        if (!extend(fd, 2 * file_bytes))
            tree_file->header.losses |= TREE_WAS_FULL;
        system_close(fd);
    }
    pthread_mutex_unlock(&lock);
    return size <= file_bytes;
}

uint32_t tree_add(const Node *node)
{
    if (tree_file->header.losses & TREE_WAS_FULL)
        return 0;

    uint32_t number = tree_file->header.count++;
    size_t size = sizeof *tree_file + (number + (size_t)1) * sizeof *node;
    if (size > file_bytes && !make_room(size))
        return 0;
    memcpy(&tree_file->nodes[number], node, sizeof *node);
    return number;
}

void tree_note_progress(void)
{
    if (tree_file)
        tree_file->header.since = system_now();
}
