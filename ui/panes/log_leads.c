#include "ui/panes/log_leads.h"

void leads_fill(Leads *leads, const LogRanking *ranking)
{
    if (!leads->lines)
        *leads = (Leads){ g_array_new(false, false, sizeof(LineId)),
                          g_array_new(false, false, sizeof(float)) };
    g_array_set_size(leads->lines, 0);
    g_array_set_size(leads->scores, 0);

    g_autofree bool *is_listed = g_new0(bool, drain_count(ranking->set->drain) + 1);
    for (unsigned i = 0; i < ranking->ranked_segments->len; i++) {
        RankedLine best = g_array_index(ranking->ranked_segments, RankedSegment, i).best;
        bool *listed = &is_listed[log_set_template(ranking->set, best.line)];
        if (!*listed) {
            g_array_append_val(leads->lines, best.line);
            g_array_append_val(leads->scores, best.score);
        }
        *listed = true;
    }
}

void leads_clear(Leads *leads)
{
    g_array_unref(leads->lines);
    g_array_unref(leads->scores);
}

size_t leads_keep(Leads *leads, const LogRanking *ranking, LineId line)
{
    const Segment *segment = segments_holding(ranking->segments, line);
    unsigned found = leads->lines->len;
    for (unsigned row = 0; row < leads->lines->len; row++) {
        LineId lead = g_array_index(leads->lines, LineId, row);
        if (segments_holding(ranking->segments, lead) == segment) {
            found = row;
            break;
        }
        if (log_set_template(ranking->set, lead) == log_set_template(ranking->set, line))
            found = row;
    }
    if (found == leads->lines->len)
        return 0;
    g_array_index(leads->lines, LineId, found) = line;
    return found;
}

typedef struct {
    LogSet *set;
    const LogOrder *order;
} Reordering;

void *reordering_new(LogSet *set, const LogOrder *order)
{
    Reordering reordering = { log_set_ref(set), order };
    return g_memdup2(&reordering, sizeof reordering);
}

static void reordering_free(void *reordering)
{
    log_set_free(((Reordering *)reordering)->set);
    g_free(reordering);
}

static void *reorder(App *app G_GNUC_UNUSED, const void *input, Job *job, GError **error)
{
    const Reordering *reordering = input;
    return log_ranking_new(log_set_ref(reordering->set), reordering->order, job, error);
}

const TaskOps reorder_ops = { reorder, reordering_free, (GDestroyNotify)log_ranking_free };
