#include "crash/crash.h"
#include "tests/unit/unit.h"

static char *first_place(const char *line)
{
    Slice path;
    uint32_t number;
    if (!crash_find_place(slice_of(line), &path, &number))
        return g_strdup("");
    return g_strdup_printf("%.*s %u", (int)path.len, path.data, number);
}

TEST(every_spelling_of_a_place_is_found)
{
    static const TextCase cases[] = {
        { "src/a.c:12:5: error: see b.c:3", "src/a.c 12" },
        { "/s/A.java:[12,5] no", "/s/A.java 12" },
        { "  File \"my dir/p.py\", line 3, in f", "my dir/p.py 3" },
        { "\tat a.A.f(A.java:12)", "A.java 12" },
        { "a.ts(12,5): error", "a.ts 12" },
        { "at A.F() in C:\\s\\x.cs:line 7", "C:\\s\\x.cs 7" },
        { "at file:///s/a.mjs:4:2", "/s/a.mjs 4" },
        { "12:30:01 make: *** [Makefile:9: all]", "Makefile 9" },
    };
    for (EACH(each, cases))
        assert_new_str_eq(first_place(each->given), each->expected);
}

TEST(times_hosts_and_urls_are_no_places)
{
    static const char *const lines[] = {
        "",
        "at 12:30:01.5",
        "db.example.com:5432",
        "10.0.0.1:80",
        "localhost:8080",
        "http://a.rs:80/b.js:3",
        "list.get(3)",
        "org.shop:cart.api:1.2",
        "a.c:0",
        "a.c:99999999999",
    };
    for (EACH(line, lines))
        assert_new_str_eq(first_place(*line), "");
}
