#include "logs/steps.h"

static void step_clear(void *data)
{
    LogStep *step = data;
    g_free(step->name);
}

LogSteps *steps_new(void)
{
    LogSteps *steps = g_array_new(false, false, sizeof(LogStep));
    g_array_set_clear_func(steps, step_clear);
    return steps;
}

const LogStep *steps_parent(const LogSteps *steps, const LogStep *step)
{
    return step->parent == STEP_NONE ? NULL : steps_get(steps, step->parent);
}

const LogStep *steps_at(const LogSteps *steps, uint32_t line)
{
    unsigned low = 0, high = steps->len;
    while (low < high) {
        unsigned middle = low + (high - low) / 2;
        if (steps_get(steps, middle)->first_line <= line)
            low = middle + 1;
        else
            high = middle;
    }

    const LogStep *step = low ? steps_get(steps, low - 1) : NULL;
    while (step && step->last_line < line)
        step = steps_parent(steps, step);
    return step;
}

const LogStep *steps_outermost_at(const LogSteps *steps, uint32_t line)
{
    const LogStep *step = steps_at(steps, line);
    while (step && step->depth)
        step = steps_parent(steps, step);
    return step;
}

const LogStep *steps_failed(const LogSteps *steps)
{
    const LogStep *failed = NULL;
    for (unsigned i = 0; i < steps->len; i++) {
        const LogStep *step = steps_get(steps, i);
        if (failed && step->first_line > failed->last_line)
            break;
        if (step->result == LOG_STEP_FAILED)
            failed = step;
    }
    return failed;
}

char *steps_path(const LogSteps *steps, const LogStep *step)
{
    GString *path = g_string_new(step->name);
    while ((step = steps_parent(steps, step)))
        g_string_prepend(g_string_prepend(path, " > "), step->name);
    return g_string_free(path, false);
}

const char *step_result_name(StepResult result)
{
    static const char *const names[] = { "unknown", "passed", "failed" };
    return names[result];
}
