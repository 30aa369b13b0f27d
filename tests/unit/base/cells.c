#include "base/cells.h"

#include "tests/unit/unit.h"

TEST(cells_lose_their_quotes_and_the_space_around_them)
{
    const TextCase cases[] = {
        { "a, b ,,c,,\r", "a|b||c" },
        { " \"a,b\",\"say \"\"hi\"\"\"", "a,b|say \"hi\"" },
        { "6\" nail,b", "6\" nail|b" },
        { "\u00a0\"a,b\",1\u00a0000", "a,b|1 000" },
        { " , ,", "" },
    };
    for (EACH(c, cases)) {
        g_autoptr(GPtrArray) cells = cells_split(slice_of(c->given), ',');
        g_ptr_array_add(cells, NULL);
        assert_new_str_eq(g_strjoinv("|", (char **)cells->pdata), c->expected);
    }
}
