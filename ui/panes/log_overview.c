#include "ui/panes/log_overview.h"

/* So many of the best lines count as hot. */
#define HOT_LINES 10

typedef enum {
    HEAT_NONE,
    HEAT_NEW,
    HEAT_HOT,
    HEAT_FIRST
} Heat;

static const struct {
    const char *marks[2]; /* by Charset */
    Role role;
} looks[] = {
    [HEAT_NONE] = { { "\u00b7", "." }, ROLE_MUTED },
    [HEAT_NEW] = { { "\u2582", "+" }, ROLE_NEW_LINE },
    [HEAT_HOT] = { { "\u2585", "*" }, ROLE_NEW_LINE },
    [HEAT_FIRST] = { { "\u2588", "#" }, ROLE_ERROR },
};

static size_t scaled(uint64_t value, uint64_t from, uint64_t to)
{
    return (size_t)MIN(value * to / MAX(from, 1), to - 1);
}

void overview_fill(Overview *overview, const LogRanking *ranking, const Log *log)
{
    *overview = (Overview){ .lines = log->end - log->first };
    for (unsigned place = 0; place < ranking->lines->len; place++) {
        LineId line = g_array_index(ranking->lines, RankedLine, place).line;
        if (line < log->first || line >= log->end || !log_ranking_stands_out(ranking, line))
            continue;

        uint8_t *heat = &overview->heat[scaled(line - log->first, overview->lines, OVERVIEW_PARTS)];
        uint8_t own = place == 0 ? HEAT_FIRST : place < HOT_LINES ? HEAT_HOT : HEAT_NEW;
        if (own > *heat)
            *heat = own;
    }
}

void overview_format(const Overview *overview, uint32_t line, size_t cells, Row *out)
{
    g_autofree uint8_t *heat = g_new0(uint8_t, cells);
    for (size_t part = 0; part < OVERVIEW_PARTS; part++) {
        uint8_t *cell = &heat[scaled(part, OVERVIEW_PARTS, cells)];
        *cell = MAX(*cell, overview->heat[part]);
    }

    size_t here = scaled(scaled(line, overview->lines, OVERVIEW_PARTS), OVERVIEW_PARTS, cells);
    for (size_t cell = 0; cell < cells; cell++)
        row_add(out, cell == here ? ROLE_SELECTED : looks[heat[cell]].role,
                slice_of(looks[heat[cell]].marks[out->charset]));
}
