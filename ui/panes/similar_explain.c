/* Why a bug is thought to be like the one at hand. */
#include "ui/panes/panes.h"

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
    g_string_append_printf(out, "Shares %s", match->terms->len ? "" : "no word of the query");
    append_list(out, match->terms);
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
