#include "probes/python/pending.h"

#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Room for some hundreds of frames. A deeper live stack loses its inner ones. */
#define LIVE_BYTES ((size_t)16384)
#define BATCH_BYTES ((size_t)16384)
#define LIVE_END "\n#"

static struct {
    char path[PATH_MAX];
    char *map;
    size_t map_size;
    char *crash_line, *stack_line, *batch;
    size_t batch_used;
} pending;

/* One store, in its place among the others: a signal finds the line whole before it and after. */
static void switch_pair(char *at, const char *pair)
{
    atomic_signal_fence(memory_order_seq_cst);
    memcpy(at, pair, 2);
    atomic_signal_fence(memory_order_seq_cst);
}

/* The first frame follows a tab, as the others follow a semicolon. */
static size_t live_offset(size_t end)
{
    return end ? end + 1 : 0;
}

/* The frame is written inside the comment, and then the comment's start moves past it. */
static void push_on(char *line, size_t at, const char *name, size_t length)
{
    memcpy(line + at + 2, name + 1, length - 1);
    switch_pair(line + at + 1 + length, LIVE_END);
    switch_pair(line + at, (char[]){ at ? ';' : '\t', name[0] });
}

static void pop_from(char *line, size_t at, size_t new_at)
{
    switch_pair(line + new_at, LIVE_END);
    line[at] = ' ';
}

static bool fits(size_t at)
{
    return pending.map && at + strlen(LIVE_END) < LIVE_BYTES;
}

static void append_to_file(const char *text, size_t length)
{
    int fd = open(pending.path, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (fd < 0)
        return; /* a child process has outlived its test */
    off_t size = lseek(fd, 0, SEEK_END);
    if (write(fd, text, length) != (ssize_t)length && ftruncate(fd, size) != 0)
        pending.path[0] = '\0';
    close(fd);
}

bool pending_create(const char *path, const char *heading)
{
    pending_close();
    size_t start = strlen(heading) + strlen("\ncrash");
    size_t size = start + 2 * LIVE_BYTES + BATCH_BYTES;
    char *text = malloc(size);
    if (!text)
        return false;
    snprintf(text, size, "%s\ncrash", heading);
    memset(text + start, ' ', size - start);
    for (size_t at = start; at < start + 2 * LIVE_BYTES; at += LIVE_BYTES) {
        switch_pair(text + at, LIVE_END);
        text[at + LIVE_BYTES - 1] = '\n';
    }
    text[size - 1] = '\n';

    char *map = MAP_FAILED;
    int fd = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd >= 0) {
        if (write(fd, text, size) == (ssize_t)size)
            map = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
        close(fd);
    }
    free(text);
    if (map == MAP_FAILED) {
        unlink(path);
        return false;
    }

    pending_join(path);
    pending.map = map;
    pending.map_size = size;
    pending.crash_line = map + start;
    pending.stack_line = pending.crash_line + LIVE_BYTES;
    pending.batch = pending.stack_line + LIVE_BYTES;
    pending.batch_used = 0;
    return true;
}

void pending_join(const char *path)
{
    snprintf(pending.path, sizeof pending.path, "%s", path);
}

void pending_disown(void)
{
    if (pending.map)
        munmap(pending.map, pending.map_size);
    pending.map = NULL;
}

void pending_close(void)
{
    pending_disown();
    pending.path[0] = '\0';
}

void pending_append(const char *line, size_t length)
{
    if (!pending.map || length >= BATCH_BYTES) {
        append_to_file(line, length);
        return;
    }
    if (pending.batch_used + length >= BATCH_BYTES) {
        append_to_file(pending.batch, pending.batch_used);
        memset(pending.batch, ' ', pending.batch_used);
        pending.batch_used = 0;
    }
    memcpy(pending.batch + pending.batch_used, line, length);
    pending.batch_used += length;
}

void pending_push(size_t end, const char *name, size_t length)
{
    size_t at = live_offset(end);
    if (fits(at + 1 + length)) {
        push_on(pending.crash_line, at, name, length);
        push_on(pending.stack_line, at, name, length);
    }
}

void pending_pop(size_t end, size_t new_end)
{
    if (fits(live_offset(end))) {
        pop_from(pending.crash_line, live_offset(end), live_offset(new_end));
        pop_from(pending.stack_line, live_offset(end), live_offset(new_end));
    }
}
