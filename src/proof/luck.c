/*
 * A test that fails at the rate p whatever the sources gives f failures and n passes, each where it
 * was foretold, with the chance p^f (1 - p)^n. The rate is not known, so the worst is taken, which
 * is f / (f + n). Runs of one kind alone are therefore no evidence, and a run of the rarer kind is
 * worth the most.
 */
#include "proof/luck.h"

#include <glib.h>
#include <math.h>

double luck_chance(Tally tally)
{
    if (!tally.failures || !tally.passes)
        return 1;
    double rate = (double)tally.failures / (tally.failures + tally.passes);
    return pow(rate, tally.failures) * pow(1 - rate, tally.passes);
}

Tally luck_repeats(Tally known, double most)
{
    g_assert(most > 0);
    Tally all = { known.failures + 1, known.passes + 1 };
    while (luck_chance(all) > most)
        if (all.failures < all.passes)
            all.failures++;
        else
            all.passes++;
    return (Tally){ all.failures - known.failures, all.passes - known.passes };
}
