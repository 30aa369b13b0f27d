#include "report/log_report.h"

#include "base/text.h"

static const Column line_columns[] = {
    { "file", "file", CELL_FILE },
    { "line", "line", CELL_NUMBER },
    { "template", NULL, CELL_NUMBER },
    { "susp", "susp", CELL_SCORE },
    { "score", "score", CELL_SCORE },
    { "text", "text", CELL_CODE },
    { 0 },
};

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

static json_t *line_to_json(const LogSet *set, const RankedLine *ranked)
{
    const Log *log = log_set_log_of(set, ranked->line);
    uint32_t template = log_set_template(set, ranked->line);
    g_autofree char *text = log_line_text(log, ranked->line);
    return json_pack("{s:o, s:I, s:o, s:o, s:f, s:f}", "file", json_text(log->input->name), "line",
                     (json_int_t)log_line_number(log, ranked->line), "text", json_text(text),
                     "template", template_id(template), "susp", log_set_susp(set, template),
                     "score", (double)ranked->score);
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

json_t *log_ranking_to_json(const LogRanking *ranking, size_t top)
{
    const LogSet *set = ranking->set;
    json_t *lines = json_array(), *segments = json_array();
    for (size_t i = 0; i < MIN(top, ranking->lines->len); i++)
        json_array_append_new(lines,
                              line_to_json(set, &g_array_index(ranking->lines, RankedLine, i)));
    for (size_t i = 0; i < MIN(top, ranking->ranked_segments->len); i++)
        json_array_append_new(
            segments,
            segment_to_json(ranking,
                            g_array_index(ranking->ranked_segments, RankedSegment, i).segment));

    return json_pack("{s:s, s:I, s:I, s:o, s:o}", "order", ranking->order->name, "failed",
                     (json_int_t)set->failed, "passed", (json_int_t)set->passed, "lines", lines,
                     "segments", segments);
}

void log_ranking_describe(const json_t *answer, Document *document)
{
    json_int_t passed = json_get_integer(answer, "passed");
    json_t *lines = json_object_get(answer, "lines");
    document_heading(document, "Log lines by %s, against %lld passing run%s",
                     json_get_text(answer, "order"), passed, text_plural((size_t)passed));
    if (!passed)
        document_sentence(document, "Every line is new. Add a passing run with --passed FILE.");
    else if (!json_array_size(json_object_get(answer, "segments")))
        document_sentence(document, "No line is more common here than in a passing run.");
    document_table(document, line_columns, lines);
}

static int most_frequent_first(const void *left, const void *right, void *set)
{
    return COMPARE(log_set_occurrences(set, *(const uint32_t *)right).fail,
                   log_set_occurrences(set, *(const uint32_t *)left).fail);
}

json_t *templates_to_json(const LogSet *set, size_t top)
{
    g_autoptr(GArray) order = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t template = 0; template <drain_count(set->drain); template ++)
        g_array_append_val(order, template);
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
    for (LineId line = 0; line < set->templates->len; line++)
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
