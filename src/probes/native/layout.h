/*
 * What the native probe leaves in the recording folder, for src/record/ to read.
 *
 * Every process of the command appends to one journal. A process that runs code with hooks also
 * keeps a calling-context tree in a file that it maps, so that the tree outlives any kind of death.
 * Both sides come from one build, so this is no stored format.
 */
#pragma once

#include <inttypes.h>

#define RECORDING_VARIABLE "CULPRIT_RECORDING"
#define ASAN_ALLOWANCE "verify_asan_link_order=0"
#define JOURNAL_NAME "journal"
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
} EventKind;

/* Its texts follow it, each ended by a NUL. */
typedef struct {
    uint32_t size; /* with the texts */
    uint32_t kind;
    int32_t pid;
    int32_t value;
    uint64_t time; /* nanoseconds of CLOCK_MONOTONIC, like all times here */
} Event;

/* A mark is the call with which a test framework begins a case. This tells whose it is. */
typedef enum {
    FRAMEWORK_NONE,
    FRAMEWORK_CHECK,
    FRAMEWORK_CMOCKA,
    FRAMEWORK_GOOGLETEST,
    FRAMEWORK_UNITY,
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
