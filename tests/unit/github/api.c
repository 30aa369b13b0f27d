#include "github/api.h"

#include "tests/unit/unit.h"

#define NOW 1000

TEST(the_pause_is_retry_after_or_the_reset_or_a_minute_that_doubles)
{
    static const struct {
        unsigned status, tries;
        const char *after, *remaining, *reset;
        int64_t pause;
    } cases[] = {
        { 403, 0, "7", "0", "1030", 7 },     { 403, 0, NULL, "0", "1030", 30 },
        { 429, 0, NULL, "9", "1030", 60 },   { 429, 1, NULL, NULL, NULL, 120 },
        { 429, 2, "soon", NULL, NULL, 240 }, { 403, 0, NULL, "0", "990", 1 },
        { 200, 0, NULL, "0", "1030", 30 },   { 200, 0, NULL, "1", "1030", 0 },
        { 403, 0, NULL, "9", "1030", 0 },
    };
    for (EACH(row, cases)) {
        g_autoptr(GString) body = g_string_new("{}");
        g_autoptr(GHashTable) headers =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
        g_hash_table_insert(headers, g_strdup("retry-after"), g_strdup(row->after));
        g_hash_table_insert(headers, g_strdup("x-ratelimit-remaining"), g_strdup(row->remaining));
        g_hash_table_insert(headers, g_strdup("x-ratelimit-reset"), g_strdup(row->reset));
        HttpReply reply = { row->status, body, headers };
        ck_assert_int_eq(github_pause(&reply, row->tries, NOW), row->pause);
    }
}
