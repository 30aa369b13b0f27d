/*
 * A spectrum: the outcome of each test, and its unique deepest call stacks (UDCS).
 *
 * All tests share one calling-context tree, and a stack is the number of its innermost node. One
 * thread builds a spectrum; after that any may read it.
 *
 * Not every recorder sees them all: each test says which kind of stacks it has. Coverage has none,
 * and there each function that a test ran is a stack of one frame.
 */
#pragma once

#include "base/error.h"
#include "base/names.h"

/* The empty stack, from which the others grow. */
#define STACK_ROOT 0

typedef struct {
    uint32_t caller;   /* the stack without its innermost frame */
    uint32_t function; /* that frame */
} StackNode;

typedef struct {
    uint32_t stack;     /* of its function alone */
    uint32_t number;    /* 0 for the function as a whole */
    unsigned ep;        /* the passing tests that ran it, which are too many to list */
    uint32_t last_test; /* private: 1 + the newest test that ran it */
} CoveredLine;

/* What a test's stacks are, from the kind that knows most to the one that knows least. */
typedef enum {
    STACKS_ALL,        /* every unique deepest stack */
    STACKS_FIRST_HITS, /* the stack at each function's first hit, less those that begin another */
    STACKS_HITS        /* each function that ran, as a stack of one frame */
} StacksKind;

typedef struct {
    char *name;
    bool failed;
    StacksKind kind;
    GArray *udcs;   /* of uint32_t, each stack once; first hits are in the order of the hits */
    uint32_t crash; /* the stack at a signal or time-out, or STACK_ROOT */
    uint32_t exit;  /* the stack at which a failing program called exit, or STACK_ROOT */
    GArray *lines;  /* of uint32_t: the covered lines of a failing test, each once */
} Test;

typedef struct {
    Names *functions; /* each "path:function" */
    GArray *nodes;    /* of StackNode */
    GArray *tests;    /* of Test */
    GArray *lines;    /* of CoveredLine; empty but for imported coverage */
    unsigned failed, passed;

    /* Private: for building. */
    IdMap *node_ids, *line_ids;
    GArray *last_test; /* for each node, 1 + the newest test that has it as a stack */
} Spectrum;

Spectrum *spectrum_new(void);

/* A spectrum is reference counted: spectrum_free() drops one reference. */
Spectrum *spectrum_ref(Spectrum *spectrum);
void spectrum_free(Spectrum *spectrum);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Spectrum, spectrum_free)

/* The stack that is @caller with the frame "path:function" inside it. */
uint32_t spectrum_call(Spectrum *spectrum, uint32_t caller, Slice frame);

/* The covered line that is line @number of the function "path:function". */
uint32_t spectrum_line(Spectrum *spectrum, Slice frame, uint32_t number);

/* Starts a test of the kind STACKS_ALL, to which the next five functions add. */
void spectrum_add_test(Spectrum *spectrum, Slice name, bool failed);
void spectrum_set_kind(Spectrum *spectrum, StacksKind kind);
void spectrum_add_udcs(Spectrum *spectrum, uint32_t stack);
void spectrum_set_crash(Spectrum *spectrum, uint32_t stack);
void spectrum_set_exit(Spectrum *spectrum, uint32_t stack);
void spectrum_add_line(Spectrum *spectrum, uint32_t line);

/* "stacks", "first-hits" or "hits", as files and answers have it. */
const char *stacks_kind_name(StacksKind kind);

static inline bool spectrum_has_lines(const Spectrum *spectrum)
{
    return spectrum->lines->len > 0;
}

static inline const StackNode *spectrum_node(const Spectrum *spectrum, uint32_t stack)
{
    return &g_array_index(spectrum->nodes, StackNode, stack);
}

static inline const Test *spectrum_test(const Spectrum *spectrum, unsigned index)
{
    return &g_array_index(spectrum->tests, Test, index);
}

/* Whether any of @test's stacks holds @function. */
bool spectrum_test_runs(const Spectrum *spectrum, const Test *test, uint32_t function);

/* Fails if @spectrum is too large, or will be once @waiting further tests have joined it. */
bool bounds_check(const Spectrum *spectrum, size_t waiting, GError **error);
