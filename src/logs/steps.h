/*
 * The steps of a log, as its CI system or build tool marks them. LogSteps nest and never overlap
 * otherwise. Lines count from 1. Once they are found, any thread may read them.
 */
#pragma once

#include "base/slice.h"

#include <stdint.h>

#define STEP_NONE UINT32_MAX

typedef enum {
    LOG_STEP_UNKNOWN,
    LOG_STEP_PASSED,
    LOG_STEP_FAILED,
} StepResult;

typedef struct {
    char *name;
    const char *system; /* "github", "make" */
    uint32_t first_line, last_line;
    uint32_t parent; /* its index, or STEP_NONE */
    unsigned depth;  /* 0 with no parent */
    StepResult result;
    bool is_cleanup; /* the system says so, or it ran after the failure and did not fail */
} LogStep;

/* Of LogStep, by first line, a parent before its children. */
typedef GArray LogSteps;

LogSteps *steps_new(void);

static inline LogStep *steps_get(const LogSteps *steps, uint32_t index)
{
    return &g_array_index(steps, LogStep, index);
}

/* The innermost step that holds the line, or NULL. */
const LogStep *steps_at(const LogSteps *steps, uint32_t line);

/* NULL for an outermost step. */
const LogStep *steps_parent(const LogSteps *steps, const LogStep *step);

/* The outermost step that holds the line, or NULL. Its result is the CI system's word. */
const LogStep *steps_outermost_at(const LogSteps *steps, uint32_t line);

/* The first step that failed, or the innermost failed step within that; NULL if none did. */
const LogStep *steps_failed(const LogSteps *steps);

/* The names from the outermost step down to @step, with " > " between them. */
char *steps_path(const LogSteps *steps, const LogStep *step);

/* "unknown", "passed" or "failed". */
const char *step_result_name(StepResult result);
