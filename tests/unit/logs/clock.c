#include "logs/log_reader.h"
#include "tests/unit/unit.h"

#define MOST_LOGS 4
#define LINES 40

static LogSet *read_logs(const char *const *texts)
{
    const LogOptions options = { 0 };
    LogReader *reader = log_reader_new(&options);
    for (; *texts; texts++) {
        g_autoptr(Input) input = unit_input(slice_of(*texts));
        ck_assert(log_reader_add(reader, input, true, true, NULL, NULL));
    }
    return log_reader_finish(reader);
}

/* The last letter of each line, in the merged order. */
static char *merged_letters(const LogSet *set)
{
    GString *letters = g_string_new(NULL);
    for (unsigned i = 0; i < set->timeline->len; i++) {
        g_auto(LogLine) line = log_set_read(set, g_array_index(set->timeline, LineId, i));
        g_string_append_c(letters, line.message[strlen(line.message) - 1]);
    }
    return g_string_free(letters, false);
}

/* For g_date_time_format(). Each is followed by a message. */
static const char *const local_forms[] = {
    "%Y-%m-%d %H:%M:%S,%f",  "%b %e %H:%M:%S host app[1]:",
    "%b %d, %Y %I:%M:%S %p", "%H:%M:%S",
    "[%I:%M:%S %p]",         "I%m%d %H:%M:%S.%f 7 a.cc:1]",
    "%m/%d/%Y %H:%M:%S",     "[%a %b %d %H:%M:%S %Y]",
    "%d.%m.%Y %H:%M:%S",
};
static const char *const zoned_forms[] = {
    "%Y-%m-%dT%H:%M:%S.%f%:z",
    "[%d/%b/%Y:%H:%M:%S %z]",
    "%s.%f",
    "%a, %d %b %Y %H:%M:%S %z",
};

typedef struct {
    const char *form;
    int zone_seconds;
    GString *text;
    int count;
} Writer;

static void write_line(Writer *writer, int64_t seconds, char letter)
{
    g_autoptr(GTimeZone) zone = g_time_zone_new_offset(writer->zone_seconds);
    g_autoptr(GDateTime) utc = g_date_time_new_from_unix_utc(seconds);
    g_autoptr(GDateTime) local = g_date_time_to_timezone(utc, zone);
    g_autofree char *stamp = g_date_time_format(local, writer->form);
    g_autoptr(GString) plain = g_string_new(stamp);
    g_string_replace(plain, "\xe2\x80\x87", " ", 0); /* GLib pads with a figure space */
    g_string_append_printf(writer->text, "%s said %c\n", plain->str, letter);
    writer->count++;
}

/* Deals lines to logs of any forms around a turn of the clock, with one wild stamp among them. */
static void check_random_merge(GRand *random)
{
    /* The new year, noon, the ends of February with and without a leap day, and 12 March. */
    static const int64_t turns[] = { 1704067200, 1709640000, 1709251200, 1677628800, 1710288000 };
    bool is_zoned = g_rand_boolean(random);
    int count = g_rand_int_range(random, 2, MOST_LOGS + 1);
    Writer writers[MOST_LOGS];
    for (int i = 0; i < count; i++) {
        writers[i] = (Writer){ local_forms[g_rand_int(random) % G_N_ELEMENTS(local_forms)], 0,
                               g_string_new(NULL) };
        if (is_zoned) {
            writers[i].form = zoned_forms[g_rand_int(random) % G_N_ELEMENTS(zoned_forms)];
            writers[i].zone_seconds = g_rand_int_range(random, -48, 57) * 900;
        }
    }

    char expected[LINES + 1] = "";
    int64_t now =
        turns[g_rand_int(random) % G_N_ELEMENTS(turns)] - g_rand_int_range(random, 0, 900);
    int wild_after = g_rand_int_range(random, 0, LINES);
    for (int i = 0; i < LINES; i++) {
        Writer *writer = &writers[i < count ? i : g_rand_int_range(random, 0, count)];
        now += g_rand_int_range(random, 1, 60);
        write_line(writer, now, expected[i] = (char)('A' + i));
        if (i == wild_after)
            write_line(writer,
                       now + (int64_t)(g_rand_boolean(random) ? 1 : -1) *
                                 (g_rand_int_range(random, 1, 150) * 86400 +
                                  g_rand_int_range(random, 2, 22) * 3600),
                       '!');
    }

    const char *texts[MOST_LOGS + 1] = { 0 };
    for (int i = 0; i < count; i++)
        texts[i] = writers[i].text->str;
    g_autoptr(LogSet) set = read_logs(texts);
    g_autofree char *letters = merged_letters(set);
    g_autoptr(GString) tame = g_string_new(letters);
    ck_assert_uint_eq(g_string_replace(tame, "!", "", 0), 1);
    ck_assert_msg(g_str_equal(tame->str, expected), "%s from '%s' and '%s'", letters,
                  writers[0].form, writers[1].form);
    for (int i = 0; i < count; i++)
        g_string_free(writers[i].text, true);
}

TEST(logs_of_any_forms_merge_in_the_order_that_they_were_written)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 200; trial++)
        check_random_merge(random);
}

TEST(a_merge_says_what_it_had_to_assume)
{
    static const struct {
        const char *logs[4], *order, *doubt;
    } cases[] = {
        { { "2024-03-05T10:00:01.000000002Z b", "2024-03-05T10:00:01.000000001Z a" }, "ab", "" },
        { { "2024-03-05 11:00:02 CET b", "2024-03-05 02:00:01 PST a" }, "ab", "" },
        { { "10:00:01 a\n10:00:03 c", "10:00:02 b" }, "abc", "" },
        { { "c", "10:00:02 b", "10:00:01 a" }, "abc", "no-stamps" },
        { { "[ 1.000000] c", "10:00:02 b", "10:00:01 a" }, "abc", "since-start" },
        { { "2024-03-05 10:00:02 b", "2024-03-05T10:00:01-05:00 a" }, "ab", "no-zone" },
        { { "2024-03-05 15:00:00 a", "2024-03-05T10:00:01-05:00 b" }, "ab", "no-zone" },
        { { "2024-03-05 10:00:00 a\n2024-03-07 10:00:00 c", "11:00:00 b" }, "abc", "no-date" },
        { { "01/02/2024 10:00:00 a", "05/06/2024 10:00:00 b" }, "ab", "day-or-month" },
        { { "10:00:01.5 b", "10:00:01 a" }, "ab", "same-time" },
        { { "02:59:58 b\n02:59:59 c\n02:00:01 d\n02:00:02 e", "01:00:00 a" },
          "abcde",
          "steps-back" },
    };
    for (EACH(each, cases)) {
        g_autoptr(LogSet) set = read_logs(each->logs);
        assert_new_str_eq(merged_letters(set), each->order);
        ck_assert_uint_eq(set->time_doubts->len, each->doubt[0] != '\0');
        if (set->time_doubts->len)
            ck_assert_str_eq(g_array_index(set->time_doubts, TimeDoubt, 0).kind, each->doubt);
    }
}
