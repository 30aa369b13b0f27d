/* Every shape of crash, and the places on any line. The input is a log. */
#include "crash/crash.h"

#include "logs/clean.h"
#include "tests/fuzz/fuzz.h"

static void check_place_on(Slice line)
{
    Slice path;
    uint32_t number;
    if (crash_find_place(line, &path, &number)) {
        g_assert(path.len && path.data >= line.data);
        g_assert(path.data + path.len <= line.data + line.len);
    }
}

static void check_crash(const Crash *crash)
{
    g_assert(crash->first_line <= crash->cause_line && crash->cause_line <= crash->last_line);
    g_assert(g_utf8_validate(crash->cause, -1, NULL));
    g_assert_cmpuint(crash->places->len, <=, CRASH_MAX_PLACES);
    for (unsigned i = 0; i < crash->places->len; i++) {
        const CodePlace *place = &g_array_index(crash->places, CodePlace, i);
        g_assert(*place->path && g_utf8_validate(place->path, -1, NULL));
        g_assert(!place->function || g_utf8_validate(place->function, -1, NULL));
    }
}

FUZZ(bytes)
{
    g_autoptr(CrashScanner) scanner = crash_scanner_new();
    g_autoptr(GString) scratch = g_string_new(NULL);
    uint32_t lines = 0;
    while (bytes.len) {
        /* In a copy of its exact size, a read past the line's end is caught. */
        Slice line = clean_line(slice_cut(&bytes, '\n'), scratch);
        g_autofree char *copy = g_memdup2(line.data, line.len);
        line.data = copy ? copy : "";

        crash_scanner_feed(scanner, ++lines, line);
        crash_line_is_frame(line);
        check_place_on(line);
    }

    g_autoptr(GPtrArray) crashes = crash_scanner_finish(scanner);
    uint32_t taken = 0;
    for (unsigned i = 0; i < crashes->len; i++) {
        const Crash *crash = crashes->pdata[i];
        g_assert(taken < crash->first_line && crash->last_line <= lines);
        taken = crash->last_line;
        check_crash(crash);
    }
}
