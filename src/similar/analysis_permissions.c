/* The permissions that an Android app asks for stand for the setting in which its bug occurs. */
#include "similar/analyses.h"

#include "similar/markup.h"
#include "similar/overlap.h"

bool permissions_reads(const char *path)
{
    return g_str_equal(path, "AndroidManifest.xml") ||
           g_str_has_suffix(path, "/AndroidManifest.xml");
}

/* People write "location" for android.permission.ACCESS_FINE_LOCATION. */
static Slice what_is_permitted(const char *permission)
{
    static const char *const manners[] = { "ACCESS_", "READ_",   "WRITE_", "MANAGE_", "USE_",
                                           "POST_",   "RECORD_", "FINE_",  "COARSE_", "EXTERNAL_" };
    const char *dot = strrchr(permission, '.');
    Slice name = slice_of(dot ? dot + 1 : permission);
    for (size_t i = 0; i < G_N_ELEMENTS(manners); i++)
        if (slice_starts(name, manners[i]))
            name = slice_skip(name, strlen(manners[i]));
    return name;
}

static void on_element(GMarkupParseContext *context G_GNUC_UNUSED, const char *element,
                       const char **names, const char **values, void *declared,
                       GError **error G_GNUC_UNUSED)
{
    if (g_str_has_prefix(element, "uses-permission"))
        declared_add(declared, what_is_permitted(markup_attribute(names, values, "name")));
}

static void declare(const Manifest *manifest, Declared *declared)
{
    static const GMarkupParser parser = { .start_element = on_element };
    if (permissions_reads(manifest->path))
        markup_walk(manifest, &parser, declared);
}

void permissions_measure(const Study *study)
{
    overlap_measure_mentions(study, declare);
}
