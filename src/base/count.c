#include "base/count.h"

#include <glib.h>

CountText count_text(size_t count)
{
    CountText digits, grouped = { "" };
    int length = g_snprintf(digits.text, sizeof digits.text, "%zu", count);
    for (int from = 0, to = 0; from < length; from++) {
        if (from && (length - from) % 3 == 0)
            grouped.text[to++] = ',';
        grouped.text[to++] = digits.text[from];
    }
    return grouped;
}

char *count_of_lines(size_t part, size_t whole)
{
    if (part != whole)
        return g_strdup_printf("%zu of the %zu lines", part, whole);
    if (whole == 1)
        return g_strdup("the only line");
    return whole == 2 ? g_strdup("both lines") : g_strdup_printf("all %zu lines", whole);
}
