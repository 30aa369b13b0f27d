#include "ui/panes/similar_rows.h"

#define MOST_NUMBER_CELLS 14

/* One word in common is chance, unless the query's title has hardly more. */
#define CLOSE_TERMS 2

typedef struct {
    size_t least_width, shared_cells;
    bool has_state, has_score;
} Columns;

/* The title comes first, and the other columns as there is room. */
static const Columns *columns_for(size_t width)
{
    static const Columns choices[] = {
        { 130, 32, true, true }, { 90, 20, true, true }, { 66, 18, true }, { 48, 12 }, { 0 },
    };
    const Columns *columns = choices;
    while (width < columns->least_width)
        columns++;
    return columns;
}

static const Match *match_at(const SimilarRows *rows, size_t row)
{
    return g_array_index(rows->list, SimilarRow, row).match;
}

/* The query's own words will not do, as they leave out those that no bug has. */
static bool is_brief(const Similar *similar)
{
    unsigned words = 0;
    for (Slice rest = slice_of(similar->title); rest.len;)
        words += slice_cut(&rest, ' ').len > 0;
    return words <= CLOSE_TERMS;
}

void similar_rows_fill(SimilarRows *rows, const Similar *similar, Repo *repo, const Oid *source)
{
    g_array_set_size(rows->list, 0);
    rows->has_close = is_brief(similar);
    rows->number_cells = strlen("bug");

    for (unsigned i = 0; i < similar->matches->len; i++) {
        SimilarRow row = { .match = similar->matches->pdata[i] };
        const Bug *bug = row.match->bug;
        Oid fix;
        if (repo && bug->fix_commit && repo_resolve(repo, bug->fix_commit, &fix, NULL))
            row.fix = fix;
        if (bug->is_commit && oid_is_set(&row.fix) && oid_equal(&row.fix, source))
            continue;

        size_t cells = MIN(bug->number ? strlen(bug->number) : 0, MOST_NUMBER_CELLS);
        rows->number_cells = MAX(rows->number_cells, cells);
        rows->has_close = rows->has_close || row.match->terms->len >= CLOSE_TERMS;
        g_array_append_val(rows->list, row);
    }
}

size_t similar_rows_keep(SimilarRows *rows, SimilarRow chosen)
{
    for (size_t row = 0; row < rows->list->len; row++)
        if (g_str_equal(match_at(rows, row)->bug->key, chosen.match->bug->key))
            return row;
    g_array_append_val(rows->list, chosen);
    return rows->list->len - 1;
}

void similar_rows_heading(const SimilarRows *rows, size_t width, Row *out)
{
    const Columns *columns = columns_for(width);
    row_printf(out, ROLE_HEADING, " #  %-*s  %s", (int)rows->number_cells, "bug",
               columns->has_state ? "state   " : "");
    if (columns->has_score)
        row_printf(out, ROLE_HEADING, "score%*s  ", ROW_BAR_CELLS, "");
    if (columns->shared_cells)
        row_add_field(out, ROLE_HEADING, "shared", columns->shared_cells + 2);
    row_add(out, ROLE_HEADING, slice_of("title"));
}

/* As many whole terms as fit, and always the first. */
static void add_terms(const GPtrArray *terms, size_t cells, Row *out)
{
    g_autoptr(GString) text = g_string_new(terms->len ? terms->pdata[0] : "");
    for (unsigned i = 1; i < terms->len; i++)
        if (text->len + 1 + strlen(terms->pdata[i]) <= cells)
            g_string_append_printf(text, " %s", (const char *)terms->pdata[i]);
    row_add_field(out, ROLE_NUMBER, text->str, cells);
    row_add(out, ROLE_TEXT, slice_of("  "));
}

void similar_rows_format(const SimilarRows *rows, size_t row, size_t width, Row *out)
{
    const Columns *columns = columns_for(width);
    const Match *match = match_at(rows, row);
    const Bug *bug = match->bug;
    row_printf(out, ROLE_TEXT, "%2zu  ", row + 1);
    row_add_field(out, ROLE_COMMIT, bug->number ? bug->number : "-", rows->number_cells);
    row_add(out, ROLE_TEXT, slice_of("  "));

    if (columns->has_state)
        row_printf(out, bug->state == BUG_FIXED ? ROLE_ADDED : ROLE_MUTED, "%-6s  ",
                   bug->is_commit ? "commit" : bug_state_name(bug->state));
    if (columns->has_score) {
        double best = match_at(rows, 0)->score;
        row_printf(out, ROLE_NUMBER, "%4.2f ", match->score);
        row_add_bar(out, best > 0 ? MIN(match->score / best, 1) : 0);
        row_add(out, ROLE_TEXT, slice_of("  "));
    }
    if (columns->shared_cells)
        add_terms(match->terms->len ? match->terms : match->code_terms, columns->shared_cells, out);
    row_begin_body(out);
    row_add(out, ROLE_TEXT, slice_of(bug->title));
}

static void append_list(GString *out, const GPtrArray *words)
{
    for (unsigned i = 0; i < words->len; i++)
        g_string_append_printf(out, "%s%s", i ? ", " : "", (const char *)words->pdata[i]);
}

static void append_factors(GString *out, const GArray *factors)
{
    int width = (int)strlen("factor");
    for (unsigned i = 0; i < factors->len; i++)
        width = MAX(width, (int)strlen(g_array_index(factors, Factor, i).name));

    g_string_append_printf(out, "\n%-*s  value  weight  meaning\n", width, "factor");
    for (unsigned i = 0; i < factors->len; i++) {
        const Factor *factor = &g_array_index(factors, Factor, i);
        g_string_append_printf(out, "%-*s  %5.2f  %6.3f  %s%s%s\n", width, factor->name,
                               factor->value, factor->weight, factor->meaning,
                               factor->detail ? ": " : "", factor->detail ? factor->detail : "");
    }
}

void match_explain(const Similar *similar, const Match *match, GString *out)
{
    g_string_append_printf(out, "Matches: %s", match->terms->len ? "" : "no word of its text");
    append_list(out, match->terms);
    if (match->code_terms->len)
        g_string_append(out, "\nIn its change: ");
    append_list(out, match->code_terms);
    g_string_append_c(out, '\n');
    if (match->factors->len)
        append_factors(out, match->factors);

    g_string_append_printf(out, "\nFound in  %s\nSearched  %zu on this machine\n", match->source,
                           similar->searched);
    if (similar->cause)
        g_string_append_printf(out, "Cause     %s\n", similar->cause);
    g_string_append(out, "Query     ");
    append_list(out, similar->words);
    g_string_append(out, "\n\nThe first match is only the nearest: it need not be the same bug.");
}
