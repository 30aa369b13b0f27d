/* The stack of a stopped thread, whose registers have been read. */
#pragma once

#include "probes/native/layout.h"
#include "tracer/space.h"

/* The innermost frames, innermost first. */
typedef struct {
    uint64_t addresses[TREE_MOST_DEPTH]; /* each within the instruction that was running */
    unsigned depth;
    unsigned interrupted;         /* the outermost frame that a signal stopped, or 0 */
    uint64_t interrupted_pointer; /* that frame's stack pointer */
} Stack;

void stack_read(const Thread *thread, Stack *stack);

/* The innermost scope of frame @index, or NULL; also NULL outside the project's binaries. */
const Scope *stack_scope(const Thread *thread, const Stack *stack, unsigned index);
