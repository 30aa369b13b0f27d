/* What holds of the ranking of any spectrum. */
#pragma once

#include "spectrum/call_tree.h"
#include "spectrum/suspects.h"

#include <math.h>

static inline void check_suspects(const Suspects *suspects)
{
    const Spectrum *spectrum = suspects->spectrum;
    double count = suspects->ranked->len, sum = 0;
    for (size_t i = 0; i < suspects->ranked->len; i++) {
        const Suspect *suspect = suspects_at(suspects, i);
        g_assert(isfinite(suspect->score) && suspect->score >= 0);
        g_assert(i == 0 || suspect->score <= suspects_at(suspects, i - 1)->score);
        g_assert(suspect->counts.ef <= spectrum->failed && suspect->counts.ep <= spectrum->passed);
        g_assert(suspect->name[suspect_path(suspect).len] == ':');
        sum += suspect->rank;
    }
    g_assert_cmpfloat(sum, ==, count * (count + 1) / 2);

    g_autoptr(GArray) frames =
        call_tree_through(spectrum, suspects->failing, suspects_at(suspects, 0)->function);
    bool knows_callers = true;
    for (unsigned i = 0; i < suspects->failing->len; i++)
        knows_callers &= ((const Test *)suspects->failing->pdata[i])->kind != STACKS_HITS;
    g_assert(frames->len ? g_array_index(frames, CallFrame, 0).depth == 0 : !knows_callers);
}

static inline void check_rankings(Spectrum *spectrum)
{
    for (size_t i = 0; formula_at(i); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(Suspects) suspects = suspects_rank_for(spectrum, formula_at(i), NULL, &error);
        g_assert(!suspects != !error);
        if (suspects)
            check_suspects(suspects);
    }
}
