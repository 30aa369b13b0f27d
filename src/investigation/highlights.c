#include "investigation/highlights.h"

#include "logs/cause.h"

#define KEPT_ROWS 100

static void line_clear(void *data)
{
    TopLine *line = data;
    g_free(line->log);
    g_free(line->message);
    g_ptr_array_unref(line->reasons);
}

static void place_clear(void *place)
{
    g_free(((CodePlace *)place)->path);
    g_free(((CodePlace *)place)->function);
}

static void crash_clear(void *data)
{
    TopCrash *crash = data;
    g_free(crash->log);
    g_free(crash->cause);
    g_array_unref(crash->places);
}

Highlights *highlights_new(unsigned passed)
{
    Highlights *highlights = g_atomic_rc_box_new(Highlights);
    *highlights = (Highlights){ passed, g_array_new(false, false, sizeof(TopLine)),
                                g_array_new(false, false, sizeof(TopCrash)) };
    g_array_set_clear_func(highlights->lines, line_clear);
    g_array_set_clear_func(highlights->crashes, crash_clear);
    return highlights;
}

static void highlights_clear(void *highlights)
{
    g_array_unref(((Highlights *)highlights)->lines);
    g_array_unref(((Highlights *)highlights)->crashes);
}

void highlights_free(Highlights *highlights)
{
    g_atomic_rc_box_release_full(highlights, highlights_clear);
}

GPtrArray *highlights_add_line(Highlights *highlights, const char *log, uint32_t line,
                               Slice message, bool stands_out)
{
    TopLine top = { g_strdup(log), line, slice_dup(message), stands_out,
                    g_ptr_array_new_with_free_func(g_free) };
    g_array_append_val(highlights->lines, top);
    return top.reasons;
}

GArray *highlights_add_crash(Highlights *highlights, const char *log, uint32_t line,
                             const char *cause)
{
    TopCrash top = { g_strdup(log), line, g_strdup(cause),
                     g_array_new(false, false, sizeof(CodePlace)) };
    g_array_set_clear_func(top.places, place_clear);
    g_array_append_val(highlights->crashes, top);
    return top.places;
}

static void copy_line(Highlights *highlights, const LogRanking *ranking, LineId line)
{
    const Log *log = log_set_log_of(ranking->set, line);
    g_auto(LogLine) read = log_set_read(ranking->set, line);
    g_autoptr(GArray) terms = log_ranking_explain(ranking, line);
    GPtrArray *reasons = highlights_add_line(
        highlights, log->input->name, log_line_number(log, line),
        slice_trim(slice_of(read.message)), log_ranking_stands_out(ranking, line));
    for (unsigned i = 0; i < terms->len; i++)
        if (g_array_index(terms, CauseTerm, i).points > 0)
            g_ptr_array_add(reasons, g_strdup(g_array_index(terms, CauseTerm, i).reason));
}

static void copy_crash(Highlights *highlights, const Log *log, const Crash *crash)
{
    GArray *places =
        highlights_add_crash(highlights, log->input->name, crash->cause_line, crash->cause);
    for (unsigned i = 0; i < crash->places->len; i++) {
        const CodePlace *place = &g_array_index(crash->places, CodePlace, i);
        CodePlace copy = { g_strdup(place->path), place->line, g_strdup(place->function) };
        g_array_append_val(places, copy);
    }
}

Highlights *highlights_of(const LogRanking *ranking)
{
    Highlights *highlights = highlights_new(ranking->set->passed);
    for (unsigned i = 0; i < ranking->lines->len && highlights->crashes->len < KEPT_ROWS; i++) {
        LineId line = g_array_index(ranking->lines, RankedLine, i).line;
        if (i < KEPT_ROWS)
            copy_line(highlights, ranking, line);
        if ((log_set_facts(ranking->set, line)->cues & CUE_ROOT_CAUSE) &&
            log_ranking_stands_out(ranking, line)) {
            const Log *log = log_set_log_of(ranking->set, line);
            copy_crash(highlights, log, log_crash_at(log, line));
        }
    }
    return highlights;
}
