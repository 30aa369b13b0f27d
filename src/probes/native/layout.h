/*
 * What the tracer and the hooks' probe leave in the recording folder, for src/record/ to read.
 *
 * Both write a journal of the command's processes, and the tracer adds its stacks to that. A
 * process that runs code with hooks keeps a calling-context tree in a file that it maps, so that
 * the tree outlives any kind of death. Both sides come from one build, so this is no stored format.
 */
#pragma once

#include <inttypes.h>

#define RECORDING_VARIABLE "CULPRIT_RECORDING"
#define HOOKS_LIBRARY "libculprit-probe.so"
#define ASAN_ALLOWANCE "verify_asan_link_order=0"
#define JOURNAL_NAME "journal"
#define HEARTBEAT_NAME "heartbeat" /* the tracer touches it while it times a recorded process */
#define TREE_PREFIX "tree-"
#define MODULE_PREFIX "module-"

/* A module's size, and the seconds and nanoseconds of its last change. */
#define MODULE_STAMP "%" PRIu64 " %" PRId64 ".%" PRId64

typedef enum {
    EVENT_EXEC,    /* value: the parent. Texts: the folder, standard output's file, the arguments */
    EVENT_FORK,    /* value: the parent */
    EVENT_EXIT,    /* value: what the process gave to exit() */
    EVENT_REAP,    /* value: the status that its parent got from wait() */
    EVENT_TREE,    /* text: the name of its tree's file */
    EVENT_MODULE,  /* value: the module's key. Texts: its path and its stamp */
    EVENT_COMPILE, /* a compiler was given the hooks */

    /* The tracer's alone. Its functions and its episodes are each numbered from 1, as they come. */
    EVENT_FUNCTION, /* value: its line; pid: its units' key. Texts: symbol, name, path, source */
    EVENT_OTHER_FUNCTION, /* the same, for one that is not the project's */
    EVENT_UNITS,          /* value: a key. Text: the files that a binary was compiled from */
    EVENT_EPISODE,        /* value: its Framework. Text: the case's name, if that is known */
    EVENT_STACK, /* value: the episode. No texts, but a StackRole and functions, outermost first */
    EVENT_NAME,  /* pid: an episode. Text: its case's name */
    EVENT_OUTCOME, /* pid: an episode. Value: its case's TestOutcome */
    EVENT_GAP,     /* value: a Gap; the pid may be 0 */
} EventKind;

typedef enum {
    STACK_AT_FIRST_HIT,
    STACK_AT_MARK,
    STACK_AT_JUMP, /* out of a case, with longjmp() */
    STACK_AT_CRASH,
    STACK_AT_EXIT, /* with a status other than 0 */
} StackRole;

/* Why the tracer saw less than there was. */
typedef enum {
    GAP_DENIED,     /* it could not trace at all. Text: the system's reason */
    GAP_STRIPPED,   /* text: a binary of the project that does not say where its functions are */
    GAP_UNREADABLE, /* text: a program of the project that is no x86-64 ELF, or cannot be read */
    GAP_TIMED_OUT,  /* it killed the process */
    GAP_DEBUGGED,   /* it left the process to another tracer, */
    GAP_SHIELDED,   /* or since that shut others out of its memory, */
    GAP_OTHER_USER, /* or since that became a user whose memory it may not open, */
    GAP_LEAK_CHECK, /* or since that looked for leaks before its end */
} Gap;

/* Its texts follow it, each ended by a NUL. */
typedef struct {
    uint32_t size; /* with the texts */
    uint32_t kind;
    int32_t pid;
    int32_t value;
    uint64_t time; /* nanoseconds of CLOCK_MONOTONIC, like all times here; the tracer only counts */
} Event;

/* A mark is the call with which a test framework begins a case. This tells whose it is. */
typedef enum {
    FRAMEWORK_NONE,
    FRAMEWORK_CHECK,
    FRAMEWORK_CMOCKA,
    FRAMEWORK_GOOGLETEST,
    FRAMEWORK_UNITY,
    FRAMEWORK_GO,
    FRAMEWORK_RUST,
    FRAMEWORK_RUSTDOC,
    FRAMEWORK_DOCTEST,
    FRAMEWORK_CATCH,
    FRAMEWORK_NAMED, /* by --case */
} Framework;

enum {
    NODE_IS_ROOT = 1,
    NODE_IS_DEEPEST = 2, /* some call of it returned without calling anything */
    NODE_IS_MARK = 4,
};

/*
 * A function in one context. Each episode of a process, such as one case, has a root of its own.
 * Node 0 stands for none, and a node's caller always has a lower number.
 */
typedef struct {
    union {
        struct {
            uint64_t address;
            uint32_t module; /* its key */
            uint32_t offset; /* the address that the module's own symbols give */
        } call;
        struct {
            uint64_t time;
            uint32_t mark;
            uint32_t jumped_from; /* the innermost call at its last longjmp() */
        } root;
    };
    uint32_t caller;
    _Atomic uint32_t first_callee;
    uint32_t next_sibling;
    uint32_t flags;
} Node;

/* Calls deeper than this are all taken to be made from this depth. */
#define TREE_MOST_DEPTH 200

#define TREE_THREADS 63

/* A cache line for each thread, which writes it on every call and return. */
typedef struct {
    uint32_t innermost;
    _Atomic uint32_t is_taken;
    char padding[56];
} ThreadSlot;

enum {
    TREE_WAS_FLATTENED =
        1,             /* an episode had too many contexts, and later ones lost their callers */
    TREE_WAS_FULL = 2, /* it could not grow, and later contexts are missing */
};

typedef struct {
    _Atomic uint32_t count; /* of nodes given out, which may be more than the file holds */
    _Atomic uint32_t losses;
    int32_t pid;
    uint32_t active_thread; /* the slot of the last thread known to have run */
    uint64_t since;         /* when it last began a case, or started or reaped a child */
    char padding[40];
    ThreadSlot threads[TREE_THREADS];
} TreeHeader;

typedef struct {
    TreeHeader header;
    Node nodes[];
} TreeFile;

/* The folders that go with the copy, one a line: the temporary one, and then each private one. */
#define PRIVATE_FOLDERS_VARIABLE "CULPRIT_PRIVATE_FOLDERS"

/* Empty files in the recording folder: an installer was kept to those folders, or could not be. */
#define CONFINED_NAME "confined"
#define UNCONFINED_NAME "unconfined"
