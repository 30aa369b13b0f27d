#include "logs/log_crashes.h"

#include "logs/clean.h"

struct CrashFinder {
    CrashScanner *scanner;
    CrashScanner *inner; /* for the lines within one record; made when first needed */
};

CrashFinder *crash_finder_new(void)
{
    CrashFinder *finder = g_new0(CrashFinder, 1);
    finder->scanner = crash_scanner_new();
    return finder;
}

void crash_finder_free(CrashFinder *finder)
{
    crash_scanner_free(finder->scanner);
    crash_scanner_free(finder->inner);
    g_free(finder);
}

/* The first crash in @lines, or NULL. */
static Crash *find_within(CrashFinder *finder, Slice lines)
{
    g_autoptr(GString) cleaned = g_string_new(NULL);
    g_autoptr(GString) decoded = g_string_new(NULL);
    finder->inner = finder->inner ? finder->inner : crash_scanner_new();
    for (uint32_t number = 1; lines.len; number++) {
        Slice line = clean_line(slice_cut(&lines, '\n'), cleaned);
        crash_scanner_feed(finder->inner, number, record_parse(line, decoded).message);
    }

    g_autoptr(GPtrArray) crashes = crash_scanner_finish(finder->inner);
    return crashes->len ? g_ptr_array_steal_index(crashes, 0) : NULL;
}

void crash_finder_feed(CrashFinder *finder, uint32_t number, const Record *record)
{
    Crash *crash = record->lines.len ? find_within(finder, record->lines) : NULL;
    if (crash)
        crash_scanner_add(finder->scanner, number, crash);
    else
        crash_scanner_feed(finder->scanner, number, record->message);
}

/* Maven's warnings and errors differ only in their level, which the scanner is not shown. */
static void drop_warnings(const LogSet *set, const Log *log)
{
    for (unsigned i = log->crashes->len; i-- > 0;) {
        const Crash *crash = log->crashes->pdata[i];
        Cues cues = log_set_facts(set, log->first + crash->cause_line - 1)->cues;
        if (g_str_equal(crash->kind, "compiler") &&
            (cues & (CUE_WARNING | CUE_ERROR_LEVEL | CUE_ERROR_WORD)) == CUE_WARNING)
            g_ptr_array_remove_index(log->crashes, i);
    }
}

static void mark_crashes(const LogSet *set, const Log *log)
{
    for (unsigned i = 0; i < log->crashes->len; i++) {
        const Crash *crash = log->crashes->pdata[i];
        log_set_facts(set, log->first + crash->cause_line - 1)->cues |= CUE_ROOT_CAUSE;
        for (uint32_t number = crash->first_line; number <= crash->last_line; number++) {
            LineFacts *facts = log_set_facts(set, log->first + number - 1);
            facts->cues |= number > crash->first_line ? CUE_IN_CRASH : 0;
            facts->thread = log_set_facts(set, log->first + crash->first_line - 1)->thread;
        }
    }
}

void crash_finder_finish(CrashFinder *finder, const LogSet *set, Log *log)
{
    log->crashes = crash_scanner_finish(finder->scanner);
    drop_warnings(set, log);
    mark_crashes(set, log);
}
