#include "report/log_report.h"

#include "base/text.h"
#include "logs/cause.h"

#include <math.h>

static const Column line_columns[] = {
    { "file", "file", CELL_FILE },
    { "line", "line", CELL_NUMBER },
    { "template", NULL, CELL_NUMBER },
    { "susp", "susp", CELL_SCORE },
    { "score", "score", CELL_SCORE },
    { "text", NULL, CELL_CODE },
    { "message", "message", CELL_CODE },
    { "reasons", NULL, CELL_TEXT },
    { 0 },
};

static const Column crash_columns[] = {
    { "file", "file", CELL_FILE },        { "line", "line", CELL_NUMBER },
    { "kind", "kind", CELL_TEXT },        { "at", "at", CELL_CODE },
    { "cause", "root cause", CELL_CODE }, { 0 },
};

static const Column missing_columns[] = {
    { "file", "file", CELL_FILE },
    { "after_line", "after line", CELL_NUMBER },
    { "message", "line in a passing run", CELL_CODE },
    { 0 },
};

/* Below the ranking, no more than these are printed; JSON has --top of them. */
#define ASIDE_ROWS 5

static const Column template_columns[] = {
    { "id", "id", CELL_NUMBER },
    { "count", "count", CELL_NUMBER },
    { "text", "template", CELL_CODE },
    { 0 },
};

/* Users see templates numbered from 1. */
static json_t *template_id(uint32_t template)
{
    return template == ID_NONE ? json_null() : json_integer(template + 1);
}

static json_t *reasons_to_json(const LogRanking *ranking, LineId line)
{
    g_autoptr(GArray) terms = log_ranking_explain(ranking, line);
    json_t *reasons = json_array();
    for (unsigned i = 0; i < terms->len; i++)
        json_array_append_new(reasons, json_string(g_array_index(terms, CauseTerm, i).reason));
    return reasons;
}

/* Where a line is, and what it says. */
static json_t *text_to_json(const LogSet *set, LineId line)
{
    const Log *log = log_set_log_of(set, line);
    g_auto(LogLine) read = log_set_read(set, line);
    return json_pack("{s:o, s:I, s:o, s:o, s:o}", "file", json_text(log->input->name), "line",
                     (json_int_t)log_line_number(log, line), "text", json_text(read.text),
                     "message", json_slice(slice_trim(slice_of(read.message))), "template",
                     template_id(log_set_template(set, line)));
}

static json_t *line_to_json(const LogRanking *ranking, const RankedLine *ranked)
{
    const LogSet *set = ranking->set;
    double steps = ranking->order->is_scored ? 1e2 : 1e6;
    json_t *json = text_to_json(set, ranked->line);
    json_object_update_new(json,
                           json_pack("{s:f, s:f, s:b, s:o}", "susp",
                                     log_set_susp(set, log_set_template(set, ranked->line)),
                                     "score", round(ranked->score * steps) / steps, "stands_out",
                                     log_ranking_stands_out(ranking, ranked->line), "reasons",
                                     reasons_to_json(ranking, ranked->line)));
    return json;
}

static json_t *crash_to_json(const Log *log, const Crash *crash)
{
    json_t *places = json_array();
    for (unsigned i = 0; i < crash->places->len; i++) {
        const CodePlace *place = &g_array_index(crash->places, CodePlace, i);
        json_array_append_new(places, json_pack("{s:o, s:I, s:o}", "path", json_text(place->path),
                                                "line", (json_int_t)place->line, "function",
                                                json_text(place->function)));
    }
    return json_pack("{s:o, s:s, s:I, s:I, s:I, s:o, s:o}", "file", json_text(log->input->name),
                     "kind", crash->kind, "line", (json_int_t)crash->cause_line, "first_line",
                     (json_int_t)crash->first_line, "last_line", (json_int_t)crash->last_line,
                     "cause", json_text(crash->cause), "places", places);
}

/* In the order in which their root causes rank. */
static json_t *crashes_to_json(const LogRanking *ranking, size_t top)
{
    json_t *crashes = json_array();
    for (unsigned i = 0; i < ranking->lines->len && json_array_size(crashes) < top; i++) {
        LineId line = g_array_index(ranking->lines, RankedLine, i).line;
        if ((log_set_facts(ranking->set, line)->cues & CUE_ROOT_CAUSE) &&
            log_ranking_stands_out(ranking, line)) {
            const Log *log = log_set_log_of(ranking->set, line);
            json_array_append_new(crashes, crash_to_json(log, log_crash_at(log, line)));
        }
    }
    return crashes;
}

static json_t *missing_to_json(const LogSet *set, const Missing *missing)
{
    const Log *log =
        log_set_log_of(set, missing->after == ID_NONE ? set->first_failed : missing->after);
    json_t *json = text_to_json(set, missing->passing);
    json_object_set(json, "passed_file", json_object_get(json, "file"));
    json_object_set(json, "passed_line", json_object_get(json, "line"));
    json_object_del(json, "line");
    json_object_set_new(json, "file", json_text(log->input->name));
    json_object_set_new(
        json, "after_line",
        json_integer(missing->after == ID_NONE ? 0 : log_line_number(log, missing->after)));
    return json;
}

static json_t *segment_to_json(const LogRanking *ranking, const Segment *segment)
{
    const LineId *lines = segment_lines(ranking->segments, segment);
    const Log *log = log_set_log_of(ranking->set, lines[0]);
    json_t *numbers = json_array();
    for (uint32_t i = 0; i < segment->length; i++)
        json_array_append_new(numbers, json_integer(log_line_number(log, lines[i])));
    return json_pack("{s:o, s:o, s:f}", "file", json_text(log->input->name), "lines", numbers,
                     "context", segment->context);
}

static json_t *step_to_json(const Log *log, const LogStep *step)
{
    return json_pack("{s:o, s:o, s:s, s:I, s:I, s:I, s:s, s:b}", "file",
                     json_text(log->input->name), "name", json_text(step->name), "system",
                     step->system, "first_line", (json_int_t)step->first_line, "last_line",
                     (json_int_t)step->last_line, "depth", (json_int_t)step->depth, "result",
                     step_result_name(step->result), "cleanup", step->is_cleanup);
}

static json_t *steps_to_json(const LogSet *set)
{
    json_t *steps = json_array();
    for (unsigned i = 0; i < set->logs->len; i++) {
        const Log *log = set->logs->pdata[i];
        for (unsigned j = 0; j < log->steps->len; j++)
            json_array_append_new(steps, step_to_json(log, steps_get(log->steps, j)));
    }
    return steps;
}

static json_t *time_doubts_to_json(const LogSet *set)
{
    json_t *doubts = json_array();
    for (unsigned i = 0; i < set->time_doubts->len; i++) {
        const TimeDoubt *doubt = &g_array_index(set->time_doubts, TimeDoubt, i);
        json_array_append_new(doubts, json_pack("{s:o, s:s, s:s}", "file",
                                                json_text(doubt->log->input->name), "kind",
                                                doubt->kind, "why", doubt->why));
    }
    return doubts;
}

json_t *log_ranking_to_json(const LogRanking *ranking, size_t top)
{
    const LogSet *set = ranking->set;
    json_t *lines = json_array(), *segments = json_array();
    for (size_t i = 0; i < MIN(top, ranking->lines->len); i++)
        json_array_append_new(lines,
                              line_to_json(ranking, &g_array_index(ranking->lines, RankedLine, i)));
    for (size_t i = 0; i < MIN(top, ranking->ranked_segments->len); i++)
        json_array_append_new(
            segments,
            segment_to_json(ranking,
                            g_array_index(ranking->ranked_segments, RankedSegment, i).segment));

    json_t *missing = json_array();
    for (size_t i = 0; i < MIN(top, ranking->missing->len); i++)
        json_array_append_new(missing,
                              missing_to_json(set, &g_array_index(ranking->missing, Missing, i)));

    return json_pack("{s:s, s:I, s:I, s:o, s:o, s:o, s:o, s:o, s:o}", "order", ranking->order->name,
                     "failed", (json_int_t)set->failed, "passed", (json_int_t)set->passed, "lines",
                     lines, "segments", segments, "crashes", crashes_to_json(ranking, top),
                     "missing", missing, "steps", steps_to_json(set), "time_doubts",
                     time_doubts_to_json(set));
}

void log_ranking_add_features(const LogRanking *ranking, json_t *answer)
{
    const json_t *lines = json_object_get(answer, "lines");
    for (size_t i = 0; ranking->scores && i < json_array_size(lines); i++) {
        LineId line = g_array_index(ranking->lines, RankedLine, i).line;
        const LineCandidate *candidate = cause_candidate(ranking->scores, line);
        if (!candidate)
            continue;

        json_t *traits = json_array();
        for (Trait trait = 0; trait < TRAIT_COUNT; trait++)
            if (traits_have(&candidate->traits, trait))
                json_array_append_new(traits, json_string(trait_name(trait)));
        json_int_t headline =
            log_line_number(log_set_log_of(ranking->set, line), candidate->headline);
        json_object_update_new(json_array_get(lines, i),
                               json_pack("{s:o, s:I}", "features", traits, "headline", headline));
    }
}

static void describe_aside(Document *document, const char *heading, const Column *columns,
                           const json_t *list)
{
    g_autoptr(json_t) rows = json_array();
    for (size_t i = 0; i < MIN(json_array_size(list), ASIDE_ROWS); i++) {
        json_t *row = json_copy(json_array_get(list, i));
        const json_t *place = json_array_get(json_object_get(row, "places"), 0);
        if (place)
            json_object_set_new(row, "at",
                                json_sprintf("%s:%lld", json_get_text(place, "path"),
                                             json_get_integer(place, "line")));
        json_array_append_new(rows, row);
    }
    if (json_array_size(rows)) {
        document_heading(document, "%s%s", heading,
                         json_array_size(list) > ASIDE_ROWS ? ": the first few" : "");
        document_aside(document, columns, rows);
    }
}

/* A table has no column for the file when its rows share one, so the heading names that. */
static const char *source_of(const json_t *lines)
{
    const char *first = json_get_text(json_array_get(lines, 0), "file");
    for (size_t i = 1; i < json_array_size(lines); i++)
        if (g_strcmp0(first, json_get_text(json_array_get(lines, i), "file")) != 0)
            return "several logs";
    return json_array_size(lines) ? first : "the log";
}

static void describe_failed_steps(const json_t *steps, Document *document)
{
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(steps) && count < ASIDE_ROWS; i++) {
        const json_t *step = json_array_get(steps, i);
        if (json_get_integer(step, "depth") ||
            !g_str_equal(json_get_text(step, "result"), "failed"))
            continue;
        document_sentence(document, "Failed step, at lines %lld-%lld of %s: %s",
                          json_get_integer(step, "first_line"), json_get_integer(step, "last_line"),
                          json_get_text(step, "file"), json_get_text(step, "name"));
        count++;
    }
}

void log_ranking_describe(const json_t *answer, Document *document)
{
    json_int_t passed = json_get_integer(answer, "passed");
    const char *order = json_get_text(answer, "order");
    json_t *lines = json_object_get(answer, "lines");
    document_heading(document, "Lines of %s in %s order, compared with %lld passing run%s",
                     source_of(lines), order, passed, text_plural((size_t)passed));
    describe_failed_steps(json_object_get(answer, "steps"), document);
    if (!passed)
        document_sentence(document, "%s. Add a passing run with --passed FILE.",
                          log_order_find(order) == log_order_at(0)
                              ? "This is a guess from error words"
                              : "Every line is new");

    /* The lines that stand out come first, and the rest are set off from them. */
    g_autoptr(json_t) leading = json_array();
    g_autoptr(json_t) trailing = json_array();
    size_t count = json_array_size(lines);
    while (count && !json_is_true(json_object_get(json_array_get(lines, count - 1), "stands_out")))
        count--;

    for (size_t i = 0; i < json_array_size(lines); i++)
        json_array_append(i < count ? leading : trailing, json_array_get(lines, i));

    if (!count && log_order_find(order) != log_order_at(0))
        document_sentence(document, "No template is more common than in a passing run.");
    else if (!count)
        document_sentence(document, passed ? "Every line also occurs in a passing run."
                                           : "No line looks like an error.");
    document_table(document, line_columns, leading);
    if (json_array_size(trailing)) {
        document_heading(document, "Other lines");
        document_table(document, line_columns, trailing);
    }
    describe_aside(document, "Crashes and diagnostics", crash_columns,
                   json_object_get(answer, "crashes"));
    describe_aside(document, "Lines missing from the failed run", missing_columns,
                   json_object_get(answer, "missing"));
}

static int most_frequent_first(const void *left, const void *right, void *set)
{
    return COMPARE(log_set_occurrences(set, *(const uint32_t *)right).fail,
                   log_set_occurrences(set, *(const uint32_t *)left).fail);
}

json_t *templates_to_json(const LogSet *set, size_t top)
{
    g_autoptr(GArray) order = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t id = 0; id < drain_count(set->drain); id++)
        g_array_append_val(order, id);
    g_array_sort_with_data(order, most_frequent_first, (LogSet *)set);

    json_t *templates = json_array(), *lines = json_array();
    for (size_t i = 0; i < MIN(top, order->len); i++) {
        uint32_t template = g_array_index(order, uint32_t, i);
        g_autofree char *text = drain_text(set->drain, template);
        json_array_append_new(templates,
                              json_pack("{s:o, s:o, s:I}", "id", template_id(template), "text",
                                        json_text(text), "count",
                                        (json_int_t)log_set_occurrences(set, template).fail));
    }
    for (LineId line = 0; line < set->facts->len; line++)
        json_array_append_new(lines, template_id(log_set_template(set, line)));
    return json_pack("{s:I, s:o, s:o}", "count", (json_int_t)order->len, "templates", templates,
                     "lines", lines);
}

void templates_describe(const json_t *answer, Document *document)
{
    size_t count = (size_t)json_get_integer(answer, "count");
    size_t lines = json_array_size(json_object_get(answer, "lines"));
    document_heading(document, "%zu template%s in %zu line%s", count, text_plural(count), lines,
                     text_plural(lines));
    document_table(document, template_columns, json_object_get(answer, "templates"));
}
