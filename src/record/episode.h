/*
 * The calls that the recorded processes made, cut where a framework began a case.
 *
 * All episodes share one calling-context tree of named functions, in which a stack is the number
 * of its innermost call. So what is kept of a process is a list of numbers.
 */
#pragma once

#include "base/idmap.h"
#include "base/job.h"
#include "probes/native/layout.h"
#include "record/symbols.h"
#include "spectrum/test_outcome.h"

/* The empty stack. */
#define NO_CALL 0

typedef struct {
    uint32_t caller;
    const Symbol *function;
} Call;

typedef struct {
    uint32_t call;
    bool is_deepest; /* it is known to have returned once without calling anything */
} Visit;

typedef struct {
    const Process *process;
    uint64_t began;
    Framework mark;
    uint32_t marked;      /* the call that began it, if it has a mark */
    GArray *visits;       /* of Visit, in the order of their first calls */
    uint32_t jumped_from; /* the stack at its last longjmp() */
    uint32_t crash;       /* the stack at which its process died */
    uint32_t exit;        /* or at which that ended with a status other than 0 */
    char *name;           /* of its case, if the tracer could read that; else NULL */
    TestOutcome outcome;  /* likewise; else TEST_UNKNOWN */
} Episode;

typedef struct {
    Symbols *symbols;
    GArray *calls;          /* of Call */
    GHashTable *by_process; /* a GPtrArray of Episode for each Process that has calls */
    uint32_t losses;        /* any tree's */
    bool are_first_hits;    /* they are the tracer's, with one stack for each function */
    IdMap *call_numbers;
    GHashTable *function_numbers;
} Episodes;

/* Reads the stacks and the trees of @journal, and borrows @symbols. */
Episodes *episodes_read(const Journal *journal, Symbols *symbols, Job *job, GError **error);
void episodes_free(Episodes *episodes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Episodes, episodes_free)

/* Lends those of @process and its descendants, each child's at the place where it was started. */
GPtrArray *episodes_under(const Episodes *episodes, const Process *process);

static inline const Call *episodes_call(const Episodes *episodes, uint32_t number)
{
    return &g_array_index(episodes->calls, Call, number);
}

static inline const Visit *episode_visit(const Episode *episode, size_t index)
{
    return &g_array_index(episode->visits, Visit, index);
}

/* The first function in @episode whose bare name ends with @ending, or NULL. */
const Symbol *episode_find(const Episodes *episodes, const Episode *episode, const char *ending);
