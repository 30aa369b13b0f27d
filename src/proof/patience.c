#include "proof/patience.h"

#include "record/live_processes.h"

#define TIMES_BEFORE_A_PASS 10
#define TIMES_AFTER_A_PASS 3
#define SHORTEST_RUN G_TIME_SPAN_SECOND
#define OUTPUT_SLOWS_BY 20
#define BETWEEN_LOOKS G_TIME_SPAN_SECOND

Patience patience_from_runs(int64_t longest, bool has_passed)
{
    int64_t times = has_passed ? TIMES_AFTER_A_PASS : TIMES_BEFORE_A_PASS;
    return (Patience){ times * MAX(longest, SHORTEST_RUN), true, !has_passed };
}

Patience patience_from_limit(int seconds)
{
    return (Patience){ seconds * G_TIME_SPAN_SECOND };
}

static bool is_building(int leader)
{
    g_autoptr(GArray) processes = live_processes_list();
    for (unsigned i = 0; i < processes->len; i++) {
        const LiveProcess *process = &g_array_index(processes, LiveProcess, i);
        if (process->session == leader && live_process_is_builder(process))
            return true;
    }
    return false;
}

bool patience_has_run_out(Patience *patience, int leader, uint64_t printed)
{
    int64_t now = g_get_monotonic_time(), passed = now - patience->last_look;
    if (patience->waits_for_builds && passed < BETWEEN_LOOKS)
        return false;

    if (patience->waits_for_output && printed > patience->printed)
        passed /= OUTPUT_SLOWS_BY;
    patience->last_look = now;
    patience->printed = printed;
    if (!patience->waits_for_builds || !is_building(leader))
        patience->left -= passed;
    return patience->left < 0;
}
