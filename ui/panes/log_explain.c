/* Why a log line ranks where it does, in words. */
#include "logs/cause.h"
#include "ui/panes/panes.h"

#define MOST_PLACES 8
#define SUMMARY_CELLS 78

static void summarise(const LogRanking *ranking, LineId line, const GArray *terms, GString *out)
{
    const Segment *segment = segments_holding(ranking->segments, line);
    g_string_append(out, "Why: ");
    for (unsigned i = terms->len; i-- > 0;) {
        const char *reason = g_array_index(terms, CauseTerm, i).reason;
        if (out->len + strlen(reason) < SUMMARY_CELLS)
            g_string_append_printf(out, "%s%s", i + 1 < terms->len ? "; " : "", reason);
    }

    if (!ranking->order->is_scored && segment)
        g_string_append_printf(out, "its Susp is %.2f, and its segment's context %.2f",
                               log_set_susp(ranking->set, log_set_template(ranking->set, line)),
                               segment->context);
    else if (!terms->len)
        g_string_append(out, "nothing sets this line apart");
}

static void describe_crash(const Crash *crash, GString *out)
{
    g_string_append_printf(
        out, "\nLines %u to %u are one %s report. Its root cause is on line %u:\n  %s\n",
        crash->first_line, crash->last_line, crash->kind, crash->cause_line, crash->cause);
    for (unsigned i = 0; i < MIN(crash->places->len, MOST_PLACES); i++) {
        const CodePlace *place = &g_array_index(crash->places, CodePlace, i);
        g_string_append_printf(out, "  at %s:%u %s\n", place->path, place->line,
                               place->function ? place->function : "");
    }
}

void log_explain(const LogRanking *ranking, LineId line, GString *out)
{
    const LogSet *set = ranking->set;
    uint32_t template = log_set_template(set, line);
    if (template == ID_NONE)
        return;

    g_autoptr(GArray) terms = log_ranking_explain(ranking, line);
    summarise(ranking, line, terms, out);
    g_string_append_printf(out, "\n\nThe order is %s: %s.\n\n", ranking->order->name,
                           ranking->order->summary);
    for (unsigned i = 0; i < terms->len; i++)
        g_string_append_printf(out, "%+6.2f  %s\n", g_array_index(terms, CauseTerm, i).points,
                               g_array_index(terms, CauseTerm, i).reason);

    Occurrences seen = log_set_occurrences(set, template);
    g_autofree char *text = drain_text(set->drain, template);
    g_string_append_printf(
        out, "\nTemplate  %s\nLines     %u in the failed logs, %u in the passing\nSusp      %.2f\n",
        text, seen.fail, seen.pass, log_set_susp(set, template));
    const Segment *segment = segments_holding(ranking->segments, line);
    if (segment)
        g_string_append_printf(out, "Context   %.2f: 1 minus the mean Susp of its segment of %u\n",
                               segment->context, segment->length);

    const Crash *crash = log_crash_at(log_set_log_of(set, line), line);
    if (crash)
        describe_crash(crash, out);
}
