#include "similar/overlap.h"

#include <math.h>

#define MAX_REPORT_BYTES 65536
#define NAMES_SHOWN 6

/* How the names of a report and its project are chosen, and what their overlap is divided by. */
typedef struct {
    DeclareFunc declare;
    bool must_be_mentioned;
    double (*scale)(double ours, double theirs);
} Measure;

static Declared *read_names(const BugDetails *details, DeclareFunc declare)
{
    Declared *declared = declared_new();
    for (unsigned i = 0; i < details->manifests->len; i++)
        declare(details->manifests->pdata[i], declared);
    return declared;
}

static Declared *choose_names(const Measure *measure, Declared *declared, const char *title,
                              const char *body, const char *discussion)
{
    if (!measure->must_be_mentioned)
        return g_hash_table_ref(declared);
    g_autofree char *text =
        g_strjoin("\n", title ? title : "", body ? body : "", discussion ? discussion : "", NULL);
    return declared_mentioned(declared, slice_head(slice_of(text), MAX_REPORT_BYTES));
}

static char *list_names(const GPtrArray *names)
{
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < MIN(names->len, NAMES_SHOWN); i++)
        g_string_append_printf(text, "%s%s", i ? ", " : "", (const char *)names->pdata[i]);
    if (names->len > NAMES_SHOWN)
        g_string_append_printf(text, " and %u more", names->len - NAMES_SHOWN);
    return g_string_free(text, false);
}

static void compare(const Measure *measure, Declared *ours, Assessment *assessment)
{
    const Bug *bug = assessment->match->bug;
    g_autoptr(Declared) declared = read_names(assessment->match->details, measure->declare);
    if (!g_hash_table_size(declared))
        return;

    g_autoptr(Declared) theirs =
        choose_names(measure, declared, bug->title, bug->body, bug->discussion);
    g_autoptr(GPtrArray) shared = declared_shared(ours, theirs);
    assessment->applies = true;
    if (shared->len) {
        assessment->value =
            shared->len / measure->scale(g_hash_table_size(ours), g_hash_table_size(theirs));
        assessment->detail = list_names(shared);
    }
}

static void compare_all(const Measure *measure, const Study *study)
{
    if (!study->codebase)
        return;
    g_autoptr(Declared) declared = read_names(study->codebase->details, measure->declare);
    if (!g_hash_table_size(declared))
        return;

    g_autoptr(Declared) ours =
        choose_names(measure, declared, study->subject->title, study->subject->body, NULL);
    for (Assessment *assessment = study->assessments;
         assessment < study->assessments + study->count; assessment++)
        if (assessment->match->details && !assessment->is_own && !job_is_cancelled(study->job))
            compare(measure, ours, assessment);
}

static double geometric_mean(double left, double right)
{
    return sqrt(left * right);
}

void overlap_measure_mentions(const Study *study, DeclareFunc declare)
{
    compare_all(&(Measure){ declare, true, fmin }, study);
}

void overlap_measure_projects(const Study *study, DeclareFunc declare)
{
    compare_all(&(Measure){ declare, false, geometric_mean }, study);
}
