#include "eval/effort.h"

Effort effort_to_reach(const LogRanking *ranking, const GArray *causes)
{
    g_autoptr(IdMap) wanted = idmap_new();
    for (unsigned i = 0; i < causes->len; i++)
        idmap_set(wanted, g_array_index(causes, LineId, i), 0);

    g_autofree bool *is_read = g_new0(bool, drain_count(ranking->set->drain) + 1);
    Effort effort = { 0 };
    while (effort.lines < ranking->lines->len) {
        LineId line = g_array_index(ranking->lines, RankedLine, effort.lines++).line;
        bool *read = &is_read[log_set_template(ranking->set, line)];
        effort.templates += !*read;
        *read = true;
        if (idmap_get(wanted, line) != ID_NONE)
            return effort;
    }
    return (Effort){ 0 };
}
