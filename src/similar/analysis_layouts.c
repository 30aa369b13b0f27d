/* The elements on an Android app's screens stand for the steps that reproduce its bug. */
#include "similar/analyses.h"

#include "base/xml.h"
#include "similar/overlap.h"

/* A folder may have qualifiers, as res/layout-land has. */
bool layouts_reads(const char *path)
{
    if (!g_str_has_suffix(path, ".xml"))
        return false;
    Slice parent = slice_of(""), folder = parent, rest = slice_of(path);
    for (Slice part = slice_cut(&rest, '/'); rest.len; part = slice_cut(&rest, '/')) {
        parent = folder;
        folder = part;
    }
    Slice kind = slice_cut(&folder, '-');
    return slice_is(parent, "res") && (slice_is(kind, "layout") || slice_is(kind, "menu"));
}

static void on_element(const char *element, const char *const *attributes, void *declared)
{
    /* A widget is a class. Other elements, such as <include> and <item>, count only by their id. */
    const char *dot = strrchr(element, '.');
    const char *widget = dot ? dot + 1 : element;
    if (g_ascii_isupper(*widget) && !g_str_equal(widget, "View"))
        declared_add_identifier(declared, slice_of(widget));

    Slice id = slice_of(xml_attribute(attributes, ":id"));
    slice_cut(&id, '/');
    declared_add_identifier(declared, id);
}

static void declare(const Manifest *manifest, Declared *declared)
{
    static const XmlHandlers handlers = { .open = on_element };
    if (layouts_reads(manifest->path))
        xml_walk(slice_of_string(manifest->text), &handlers, declared);
}

void layouts_measure(const Study *study)
{
    overlap_measure_mentions(study, declare);
}
