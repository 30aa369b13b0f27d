/*
 * The library that "culprit run --full-stacks" preloads into every process of the user's command.
 *
 * It must change nothing that the process can see. So it never allocates from the heap, prints,
 * handles a signal, keeps a file open or leaves errno changed; and it makes its system calls
 * directly, since tests often replace open() and write() with mocks of their own. Compilers and
 * installers are the exception.
 */
#pragma once

#include "layout.h"

#include <stdbool.h>
#include <stddef.h>

#define EXPORTED __attribute__((visibility("default")))
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define PATH_BYTES 4096

/* system.c */

typedef struct {
    uint64_t device, inode, size;
    int64_t seconds, nanoseconds; /* of its last change */
} FileFacts;

uint64_t system_now(void);
int system_open(const char *path, int flags);
void system_close(int fd);
bool system_examine(int fd, FileFacts *facts);

/* Whether a file of @size is within the process's limit, past which it would get a signal. */
bool system_allows_size(uint64_t size);

/* Leaves "" in @target if @link cannot be read. */
void system_read_link(const char *link, char *target, size_t size);

/* journal.c */

/* Announces this process, once. False if there is no recording to write to. */
bool journal_start(void);
/* False while the C library is not ready, as when a sanitizer asks the program for its options. */
bool journal_can_start(void);
void journal_add(EventKind kind, int pid, int value, const char *texts, size_t size);

/* Opens the file called @name in the recording folder. */
int journal_open_beside(const char *name, int flags);

/* places.c */

typedef enum {
    PLACE_OUTSIDE,   /* it outlives the run */
    PLACE_COPY,      /* of the project, or of one of its build folders */
    PLACE_TEMPORARY, /* the command's own TMPDIR */
} Place;

/* Where @path leads. Only for the second may it be a file that is yet to be made. */
Place place_of(const char *path);
Place place_of_output(const char *path);

/* installers.c */

/* If this process may install code with hooks, keeps it from writing outside. */
void installers_confine(int argc, char **argv);

/* compiler.c */

/* If this process compiles the project, starts it over with the hooks on, and does not return. */
void compiler_add_hooks(int argc, char **argv);

/* modules.c */

typedef struct {
    uint32_t module, offset;
    Framework mark;
} Origin;

Origin modules_locate(uintptr_t function);
bool modules_is_cmocka(uintptr_t address);

/* Forgets the modules that are no longer loaded, and tells whether there were any. */
bool modules_forget_unloaded(void);

/* marks.c */

typedef struct {
    uint32_t offset;
    Framework mark;
} MarkedFunction;

typedef struct {
    MarkedFunction *all; /* mapped */
    size_t count;
} Marks;

/* The functions that begin a case in the open ELF file @fd, which is loaded at @base. */
Marks marks_find(int fd, size_t size, uintptr_t base);
void marks_free(Marks *marks);

/* tree.c */

extern TreeFile *tree_file __attribute__((visibility("hidden")));

/* Maps this process's tree if it has none yet. */
bool tree_open(void);

/* In a forked child, lets go of the parent's tree. */
void tree_leave(void);

/* Adds @node and returns its number, or 0 if there is no room. */
uint32_t tree_add(const Node *node);

/* Restarts the clock by which a hung test is timed out. */
void tree_note_progress(void);

/* hooks.c */

/* The calling thread jumps back to the frame whose stack pointer is @target; 0 if unknown. */
void hooks_jump(uintptr_t target);

/* The calling thread's calls, which a coroutine keeps on its own stack while another runs. */
size_t hooks_stack_bytes(void);
void hooks_save_stack(void *saved, size_t size);
void hooks_restore_stack(const void *saved, size_t size);

/* Addresses may mean other functions from now on. */
void hooks_start_over(void);
void hooks_after_fork(void);
