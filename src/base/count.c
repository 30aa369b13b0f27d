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
