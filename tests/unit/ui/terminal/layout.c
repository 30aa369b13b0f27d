#include "ui/terminal/layout.h"

#include "tests/unit/unit.h"

#define TRIALS 3000
#define LISTS 5

typedef struct {
    Size size;
    Shape shape;
    int footer;
    unsigned count;
    BandRequest wants[LAYOUT_MOST_BANDS];
    Band bands[LAYOUT_MOST_BANDS];
} Trial;

static void add_wants(Trial *trial, GRand *random, ScreenColumn column, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        int lines = g_rand_int_range(random, 1, g_rand_boolean(random) ? 8 : 200);
        trial->wants[trial->count++] = (BandRequest){ .column = column,
                                                      .lines = lines,
                                                      .weight = g_rand_int_range(random, 1, 5) };
    }
}

static Trial random_trial(GRand *random)
{
    Trial trial = { .footer = g_rand_int_range(random, 2, 5) };
    trial.size.width = g_rand_int_range(random, LAYOUT_LEAST_WIDTH, 320);
    trial.size.height = g_rand_int_range(random, LAYOUT_LEAST_HEIGHT, 90);
    trial.shape = layout_shape(trial.size, g_rand_int_range(random, 0, 8) == 0);

    int depth = (int)layout_depth(trial.size, trial.shape);
    add_wants(&trial, random, COLUMN_LISTS, trial.shape == SHAPE_COLUMNS ? LISTS : 0);
    add_wants(&trial, random, COLUMN_MAIN, (unsigned)g_rand_int_range(random, 1, depth + 1));
    layout_place(trial.size, trial.shape, trial.footer, trial.wants, trial.count, trial.bands);
    return trial;
}

/* How many bands cover the cell. */
static int cover(const Trial *trial, int x, int y)
{
    int count = 0;
    for (const Band *band = trial->bands; band < trial->bands + trial->count; band++)
        count +=
            x >= band->x && x < band->x + band->width && y >= band->y && y < band->y + band->height;
    return count;
}

TEST(bands_tile_the_screen_between_the_header_and_the_footer)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(9);
    for (int i = 0; i < TRIALS / 10; i++) {
        Trial trial = random_trial(random);
        int divider = layout_column(trial.size, trial.shape, COLUMN_MAIN, 0).x - 1, wrong = 0;
        for (int y = 0; y <= trial.size.height; y++)
            for (int x = 0; x <= trial.size.width; x++)
                wrong += cover(&trial, x, y) !=
                         (y >= LAYOUT_HEADER_LINES && y < trial.size.height - trial.footer &&
                          x < trial.size.width && x != divider);
        ck_assert_msg(!wrong, "trial %d", i);
    }
}

TEST(every_band_has_a_row_and_none_has_spare_lines_that_another_wants)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(9);
    for (int i = 0; i < TRIALS; i++) {
        Trial trial = random_trial(random);
        bool is_short[2] = { false }, has_spare[2] = { false }, have_rows = true;
        for (unsigned j = 0; j < trial.count; j++) {
            const BandRequest *want = &trial.wants[j];
            have_rows &= trial.bands[j].height >= MIN(want->lines, 2);
            is_short[want->column] |= trial.bands[j].height < want->lines;
            has_spare[want->column] |= trial.bands[j].height > want->lines;
        }
        ck_assert_msg(have_rows && !(is_short[0] && has_spare[0]) && !(is_short[1] && has_spare[1]),
                      "trial %d", i);
    }
}

TEST(a_long_list_has_half_of_a_small_screen)
{
    const BandRequest wants[] = { { .lines = 200, .weight = 2 },
                                  { .lines = 50, .weight = 1 },
                                  { .lines = 50, .weight = 1 } };
    Band bands[G_N_ELEMENTS(wants)];
    layout_place((Size){ 80, 24 }, SHAPE_STACKED, 2, wants, G_N_ELEMENTS(wants), bands);
    ck_assert_int_eq(bands[0].height, 10);
}

TEST(a_list_has_more_than_its_leading_lines_only_if_nothing_else_wants_them)
{
    const struct {
        int wanted_below, height;
    } cases[] = { { 50, 6 }, { 8, 13 } };
    for (EACH(c, cases)) {
        const BandRequest wants[] = { { .lines = 200, .weight = 1, .leading = 6 },
                                      { .lines = c->wanted_below, .weight = 1 } };
        Band bands[G_N_ELEMENTS(wants)];
        layout_place((Size){ 80, 24 }, SHAPE_STACKED, 2, wants, G_N_ELEMENTS(wants), bands);
        ck_assert_int_eq(bands[0].height, c->height);
    }
}

TEST(the_shape_changes_at_the_stated_sizes)
{
    static const struct {
        Size size;
        Shape shape;
    } cases[] = {
        { { 39, 8 }, SHAPE_TOO_SMALL }, { { 40, 7 }, SHAPE_TOO_SMALL },
        { { 40, 8 }, SHAPE_ALONE },     { { 59, 16 }, SHAPE_ALONE },
        { { 60, 15 }, SHAPE_ALONE },    { { 60, 16 }, SHAPE_STACKED },
        { { 119, 30 }, SHAPE_STACKED }, { { 120, 29 }, SHAPE_STACKED },
        { { 120, 30 }, SHAPE_COLUMNS },
    };
    for (EACH(each, cases))
        ck_assert_int_eq(layout_shape(each->size, false), each->shape);
}
