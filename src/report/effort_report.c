#include "report/effort_report.h"

#define FIRST_SCREEN 10

static const Column case_columns[] = {
    { "case", "case", CELL_CODE },
    { "order", "order", CELL_TEXT },
    { "templates", "templates", CELL_NUMBER },
    { "lines", "lines", CELL_NUMBER },
    { "template_reduction", "% fewer templates", CELL_SCORE },
    { "line_reduction", "% fewer lines", CELL_SCORE },
    { "error", "error", CELL_TEXT },
    { 0 },
};

static const Column order_columns[] = {
    { "order", "order", CELL_TEXT },
    { "reached", "reached", CELL_NUMBER },
    { "top1", "first", CELL_NUMBER },
    { "top10", "in ten", CELL_NUMBER },
    { "template_reduction", "% fewer templates", CELL_SCORE },
    { "line_reduction", "% fewer lines", CELL_SCORE },
    { 0 },
};

static json_t *count_or_null(unsigned count)
{
    return count ? json_integer(count) : json_null();
}

static json_t *reduction_or_null(double baseline, double value)
{
    return baseline > 0 && value > 0 ? json_real(effort_reduction(baseline, value)) : json_null();
}

void efforts_add_to_json(const char *name, const GArray *efforts, json_t *cases)
{
    Effort time = g_array_index(efforts, Effort, log_order_find("time") - log_order_at(0));
    for (unsigned i = 0; i < efforts->len; i++) {
        Effort effort = g_array_index(efforts, Effort, i);
        json_array_append_new(
            cases,
            json_pack("{s:o, s:s, s:o, s:o, s:o, s:o, s:o, s:o}", "case", json_text(name), "order",
                      log_order_at(i)->name, "templates", count_or_null(effort.templates), "lines",
                      count_or_null(effort.lines), "templates_by_time",
                      count_or_null(time.templates), "lines_by_time", count_or_null(time.lines),
                      "template_reduction", reduction_or_null(time.templates, effort.templates),
                      "line_reduction", reduction_or_null(time.lines, effort.lines)));
    }
}

/* The reductions are of the sums, over the cases that both this order and time reach. */
static json_t *order_to_json(const char *order, const json_t *cases)
{
    json_int_t reached = 0, top1 = 0, top10 = 0;
    double lines = 0, lines_by_time = 0, templates = 0, templates_by_time = 0;
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const json_t *row = json_array_get(cases, i);
        json_int_t read = json_get_integer(row, "lines");
        if (!read || !g_str_equal(json_get_text(row, "order"), order))
            continue;

        reached++;
        top1 += read == 1;
        top10 += read <= FIRST_SCREEN;
        if (json_get_integer(row, "lines_by_time")) {
            lines += (double)read;
            lines_by_time += json_get_number(row, "lines_by_time");
            templates += json_get_number(row, "templates");
            templates_by_time += json_get_number(row, "templates_by_time");
        }
    }
    return json_pack("{s:s, s:I, s:I, s:I, s:o, s:o}", "order", order, "reached", reached, "top1",
                     top1, "top10", top10, "template_reduction",
                     reduction_or_null(templates_by_time, templates), "line_reduction",
                     reduction_or_null(lines_by_time, lines));
}

json_t *log_evaluation_to_json(json_t *cases)
{
    json_t *orders = json_array();
    for (size_t i = 0; log_order_at(i); i++)
        json_array_append_new(orders, order_to_json(log_order_at(i)->name, cases));
    return json_pack("{s:o, s:O}", "orders", orders, "cases", cases);
}

void log_evaluation_describe(const json_t *answer, Document *document)
{
    document_heading(document, "What is read up to the cause, against the order of time");
    document_table(document, case_columns, json_object_get(answer, "cases"));
    document_heading(document, "All cases");
    document_aside(document, order_columns, json_object_get(answer, "orders"));
}
