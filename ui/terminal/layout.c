#include "ui/terminal/layout.h"

#define STACKED_WIDTH 60
#define STACKED_HEIGHT 16
#define COLUMNS_WIDTH 120
#define COLUMNS_HEIGHT 30

/* The lists need a certain width for their numbers, and gain little beyond a commit's subject. */
#define LISTS_PERCENT 43
#define LEAST_LISTS_WIDTH 54
#define MOST_LISTS_WIDTH 110

#define FIRST_LINES 2

#define USUAL_DEPTH 3
#define TALL_DEPTH 4
#define TALL_HEIGHT 36

Shape layout_shape(Size size, bool is_maximised)
{
    if (size.width < LAYOUT_LEAST_WIDTH || size.height < LAYOUT_LEAST_HEIGHT)
        return SHAPE_TOO_SMALL;
    if (is_maximised || size.width < STACKED_WIDTH || size.height < STACKED_HEIGHT)
        return SHAPE_ALONE;
    return size.width < COLUMNS_WIDTH || size.height < COLUMNS_HEIGHT ? SHAPE_STACKED
                                                                      : SHAPE_COLUMNS;
}

bool layout_has_columns(void)
{
    return layout_shape(screen_size(), false) == SHAPE_COLUMNS;
}

unsigned layout_depth(Size size, Shape shape)
{
    return shape <= SHAPE_ALONE ? 1 : size.height < TALL_HEIGHT ? USUAL_DEPTH : TALL_DEPTH;
}

Band layout_column(Size size, Shape shape, ScreenColumn column, int footer)
{
    Band band = { 0, LAYOUT_HEADER_LINES, size.width, size.height - LAYOUT_HEADER_LINES - footer };
    if (shape != SHAPE_COLUMNS)
        return band;

    int lists = CLAMP(size.width * LISTS_PERCENT / 100, LEAST_LISTS_WIDTH, MOST_LISTS_WIDTH);
    band.x = column == COLUMN_LISTS ? 0 : lists + 1;
    band.width = column == COLUMN_LISTS ? lists : size.width - band.x;
    return band;
}

/* A band's first lines, its rule and a row, come before all weights. */
static int claim(const Band *band)
{
    return band->height < FIRST_LINES ? 0 : band->height;
}

static bool is_content(const BandRequest *want, const Band *band)
{
    return want->leading && band->height >= want->leading;
}

/* Of the bands that want more, the one with the fewest lines for its weight; later ones win ties.
 */
static Band *neediest(ScreenColumn column, const BandRequest *wants, unsigned count, Band *bands)
{
    unsigned best = count;
    for (unsigned i = 0; i < count; i++) {
        if (wants[i].column != column || bands[i].height >= wants[i].lines)
            continue;
        if (best == count || is_content(&wants[best], &bands[best]) ||
            (!is_content(&wants[i], &bands[i]) &&
             claim(&bands[i]) * wants[best].weight <= claim(&bands[best]) * wants[i].weight))
            best = i;
    }
    return best < count ? &bands[best] : NULL;
}

/*
 * Lines are dealt out one at a time, so that what one band does not want goes to the others. Of
 * what nobody wants, each band has one to set it off from the next, and the last has the rest.
 */
static void fill_column(Band whole, ScreenColumn column, bool has_gaps, const BandRequest *wants,
                        unsigned count, Band *bands)
{
    int spare = whole.height;
    for (Band *band; spare > 0 && (band = neediest(column, wants, count, bands)); spare--)
        band->height++;

    Band *last = NULL;
    for (unsigned i = 0; i < count; i++) {
        if (wants[i].column != column)
            continue;
        int gap = has_gaps && spare > 0 && wants[i].lines > 1;
        spare -= gap;
        bands[i] = (Band){ whole.x, last ? last->y + last->height : whole.y, whole.width,
                           bands[i].height + gap };
        last = &bands[i];
    }
    if (last)
        last->height += spare;
}

void layout_place(Size size, Shape shape, int footer, const BandRequest *wants, unsigned count,
                  Band *bands)
{
    for (unsigned i = 0; i < count; i++)
        bands[i] = (Band){ 0 };
    for (ScreenColumn column = COLUMN_MAIN; column <= COLUMN_LISTS; column++)
        fill_column(layout_column(size, shape, column, footer), column, shape == SHAPE_COLUMNS,
                    wants, count, bands);
}
