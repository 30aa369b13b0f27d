#include "spectrum/formula.h"

#include <float.h>
#include <glib.h>
#include <math.h>

static double barinel(const Counts *m, double hits)
{
    return hits / (m->ef + m->ep);
}

static double jaccard(const Counts *m, double hits)
{
    return hits / (m->ef + m->nf + m->ep);
}

static double ochiai(const Counts *m, double hits)
{
    return hits / sqrt((double)(m->ef + m->nf) * (m->ef + m->ep));
}

static double russell_rao(const Counts *m, double hits)
{
    return hits / (m->ef + m->nf + m->ep + m->np);
}

static double sorensen_dice(const Counts *m, double hits)
{
    return 2 * hits / (2.0 * m->ef + m->nf + m->ep);
}

static double tarantula(const Counts *m, double hits)
{
    double failing_share = hits / (m->ef + m->nf);
    double passing_share = m->ep ? (double)m->ep / (m->ep + m->np) : 0;
    return failing_share / (failing_share + passing_share);
}

static double dstar(const Counts *m, double hits)
{
    return m->ep + m->nf ? hits * hits / (m->ep + m->nf) : DBL_MAX;
}

static const Formula formulas[] = {
    { "auto", "coverage, calls, names and crashes combined", ochiai, .uses_terms = true },
    { "barinel", "ef / (ef + ep)", barinel, false },
    { "barinel-c", "C(ef) / (ef + ep)", barinel, true },
    { "jaccard", "ef / (ef + nf + ep)", jaccard, false },
    { "jaccard-c", "C(ef) / (ef + nf + ep)", jaccard, true },
    { "ochiai", "ef / sqrt((ef + nf) (ef + ep))", ochiai, false },
    { "ochiai-c", "C(ef) / sqrt((ef + nf) (ef + ep))", ochiai, true },
    { "russell-rao", "ef / (ef + nf + ep + np)", russell_rao, false },
    { "russell-rao-c", "C(ef) / (ef + nf + ep + np)", russell_rao, true },
    { "sorensen-dice", "2 ef / (2 ef + nf + ep)", sorensen_dice, false },
    { "sorensen-dice-c", "2 C(ef) / (2 ef + nf + ep)", sorensen_dice, true },
    { "tarantula", "f / (f + p), where f = ef / (ef + nf) and p = ep / (ep + np)", tarantula,
      false },
    { "dstar", "ef^2 / (ep + nf)", dstar, false },
};

const Formula *formula_at(size_t index)
{
    return index < G_N_ELEMENTS(formulas) ? &formulas[index] : NULL;
}

const Formula *formula_find(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(formulas); i++)
        if (g_str_equal(formulas[i].name, name))
            return &formulas[i];
    return NULL;
}

double formula_score(const Formula *formula, const Counts *counts)
{
    /* Every denominator is positive once a failing test has run the function. */
    if (counts->ef == 0)
        return 0;
    return formula->score(counts, formula->uses_call_frequency ? (double)counts->cef : counts->ef);
}
