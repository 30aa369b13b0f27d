/* The elements on an Android app's screens stand for the steps that reproduce its bug. */
#include "similar/analyses.h"

#include "similar/markup.h"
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

static void on_element(GMarkupParseContext *context G_GNUC_UNUSED, const char *element,
                       const char **names, const char **values, void *declared,
                       GError **error G_GNUC_UNUSED)
{
    /* A widget is a class. Other elements, such as <include> and <item>, count only by their id. */
    const char *dot = strrchr(element, '.');
    const char *widget = dot ? dot + 1 : element;
    if (g_ascii_isupper(*widget) && !g_str_equal(widget, "View"))
        declared_add_identifier(declared, slice_of(widget));

    Slice id = slice_of(markup_attribute(names, values, "id"));
    slice_cut(&id, '/');
    declared_add_identifier(declared, id);
}

static void declare(const Manifest *manifest, Declared *declared)
{
    static const GMarkupParser parser = { .start_element = on_element };
    if (layouts_reads(manifest->path))
        markup_walk(manifest, &parser, declared);
}

void layouts_measure(const Study *study)
{
    overlap_measure_mentions(study, declare);
}
