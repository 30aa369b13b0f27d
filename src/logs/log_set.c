#include "logs/log_set.h"

static void log_free(void *data)
{
    Log *log = data;
    input_unref(log->input);
    line_index_free(log->index);
    g_clear_pointer(&log->crashes, g_ptr_array_unref);
    g_clear_pointer(&log->steps, g_array_unref);
    g_free(log);
}

LogSet *log_set_new(void)
{
    LogSet *set = g_atomic_rc_box_new0(LogSet);
    set->logs = g_ptr_array_new_with_free_func(log_free);
    set->drain = drain_new();
    set->occurrences = g_array_new(false, true, sizeof(Occurrences));
    set->facts = g_array_new(false, false, sizeof(LineFacts));
    set->timeline = g_array_new(false, false, sizeof(LineId));
    set->time_doubts = g_array_new(false, false, sizeof(TimeDoubt));
    return set;
}

LogSet *log_set_ref(LogSet *set)
{
    return g_atomic_rc_box_acquire(set);
}

static void log_set_clear(void *data)
{
    LogSet *set = data;
    g_ptr_array_unref(set->logs);
    drain_free(set->drain);
    g_array_unref(set->occurrences);
    g_array_unref(set->facts);
    g_array_unref(set->timeline);
    g_array_unref(set->time_doubts);
    field_names_clear(&set->fields);
}

void log_set_free(LogSet *set)
{
    g_atomic_rc_box_release_full(set, log_set_clear);
}

const Log *log_set_log_of(const LogSet *set, LineId line)
{
    unsigned low = 0, high = set->logs->len;
    while (high - low > 1) {
        unsigned middle = low + (high - low) / 2;
        const Log *log = set->logs->pdata[middle];
        *(log->first <= line ? &low : &high) = middle;
    }
    return set->logs->pdata[low];
}

double log_set_susp(const LogSet *set, uint32_t template)
{
    Occurrences occurrences = log_set_occurrences(set, template);
    if (!occurrences.pass || !occurrences.fail)
        return occurrences.fail > 0;

    double fail = (double)occurrences.fail / set->failed;
    double pass = (double)occurrences.pass / set->passed;
    return fail / (fail + pass);
}

LogLine log_set_read(const LogSet *set, LineId line)
{
    Log *log = (Log *)log_set_log_of(set, line);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&log->reading);
    return log_line_read_named(log->index, line - log->first, &set->fields);
}

const Crash *log_crash_at(const Log *log, LineId line)
{
    uint32_t number = log_line_number(log, line);
    unsigned low = 0, high = log->crashes->len;
    while (low < high) {
        unsigned middle = low + (high - low) / 2;
        const Crash *crash = log->crashes->pdata[middle];
        if (number >= crash->first_line && number <= crash->last_line)
            return crash;
        if (number < crash->first_line)
            high = middle;
        else
            low = middle + 1;
    }
    return NULL;
}
