/* The permissions that an Android app asks for stand for the setting in which its bug occurs. */
#include "similar/analyses.h"

#include "base/xml.h"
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

static void on_element(const char *element, const char *const *attributes, void *declared)
{
    if (g_str_has_prefix(element, "uses-permission"))
        declared_add(declared, what_is_permitted(xml_attribute(attributes, ":name")));
}

static void declare(const Manifest *manifest, Declared *declared)
{
    static const XmlHandlers handlers = { .open = on_element };
    if (permissions_reads(manifest->path))
        xml_walk(slice_of_string(manifest->text), &handlers, declared);
}

void permissions_measure(const Study *study)
{
    overlap_measure_mentions(study, declare);
}
