/* A file that the analyses read from another project. The first line is its name. */
#include "similar/analyses.h"
#include "similar/manifests.h"
#include "similar/passage.h"
#include "tests/fuzz/fuzz.h"

static void check_names(const Manifest *manifest)
{
    g_autoptr(Declared) declared = declared_new();
    manifest_declare_dependencies(manifest, declared);
    g_autoptr(GPtrArray) names = declared_shared(declared, declared);
    for (unsigned i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        g_assert(*name && !name[strspn(name, G_CSET_a_2_z G_CSET_DIGITS "-")]);
    }
}

/* The project is compared with one that has the same file, and whose bug is told by that file. */
static void compare_with_twin(const char *path, Slice text)
{
    g_autoptr(Bug) bug = g_new0(Bug, 1);
    bug->title = slice_dup(text);
    g_autoptr(BugDetails) details = bug_details_new();
    bug_details_add_manifest(details, path, text);
    check_names(details->manifests->pdata[0]);

    for (AnalysisKind kind = 0; kind < ANALYSIS_COUNT; kind++) {
        const Analysis *analysis = analysis_get(kind);
        if (!analysis->reads || !analysis->reads(path))
            continue;
        Assessment assessment = { &(Match){ .bug = bug, .details = details } };
        analysis->measure(&(Study){ &(Subject){ .title = bug->title, .body = "" },
                                    &(Codebase){ .details = details }, &assessment, 1 });
        g_assert(assessment.value == 0 || G_APPROX_VALUE(assessment.value, 1, 1e-9));
        g_free(assessment.detail);
    }
}

FUZZ(bytes)
{
    g_autofree char *name = fuzz_take_name(&bytes);
    g_autofree char *path = g_strconcat("res/layout/", name, NULL);
    if (g_str_has_suffix(path, ".patch"))
        g_ptr_array_unref(passages_of_patch(bytes));
    else
        compare_with_twin(path, bytes);
}
