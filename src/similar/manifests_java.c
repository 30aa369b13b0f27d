/* Maven and Gradle, which name a dependency by its group and its artifact. */
#include "similar/manifest_readers.h"

#include "similar/markup.h"

/* An artifact such as "core" is known by the end of its group. */
static void add_artifact(Slice group, Slice artifact, Declared *declared)
{
    artifact = slice_cut(&artifact, '$');
    if (!artifact.len || declared_add(declared, artifact) || !group.len)
        return;
    const char *dot = memrchr(group.data, '.', group.len);
    declared_add(declared, slice_skip(group, dot ? (size_t)(dot - group.data) : 0));
}

typedef struct {
    Declared *declared;
    GString *group, *artifact;
} Pom;

static void on_text(GMarkupParseContext *context, const char *text, gsize length, void *data,
                    GError **error G_GNUC_UNUSED)
{
    const Pom *pom = data;
    const GSList *open = g_markup_parse_context_get_element_stack(context);
    if (!open || !open->next || !g_str_equal(open->next->data, "dependency"))
        return;
    if (g_str_equal(open->data, "groupId"))
        g_string_append_len(pom->group, text, (gssize)length);
    if (g_str_equal(open->data, "artifactId"))
        g_string_append_len(pom->artifact, text, (gssize)length);
}

static void on_end(GMarkupParseContext *context G_GNUC_UNUSED, const char *element, void *data,
                   GError **error G_GNUC_UNUSED)
{
    const Pom *pom = data;
    if (!g_str_equal(element, "dependency"))
        return;
    add_artifact(slice_of_string(pom->group), slice_of_string(pom->artifact), pom->declared);
    g_string_truncate(pom->group, 0);
    g_string_truncate(pom->artifact, 0);
}

void maven_declare(const Manifest *manifest, Declared *declared)
{
    static const GMarkupParser parser = { .end_element = on_end, .text = on_text };
    g_autoptr(GString) group = g_string_new(NULL);
    g_autoptr(GString) artifact = g_string_new(NULL);
    markup_walk(manifest, &parser, &(Pom){ declared, group, artifact });
}

static void take_coordinates(Slice text, Declared *declared)
{
    Slice group = slice_cut(&text, ':');
    add_artifact(group, text, declared);
}

/* "group:artifact:version". Plugins, on a classpath, are the build's and not the product's. */
#define COORDINATES "(?:classpath.*(*SKIP)(*FAIL))|[\"']([A-Za-z][\\w.-]*:[A-Za-z][\\w.-]*)[:\"'$]"

void gradle_declare(const Manifest *manifest, Declared *declared)
{
    manifest_scan_code(manifest, "//", COORDINATES, take_coordinates, declared);
    manifest_scan_code(
        manifest, "//",
        "\\bgroup\\s*[:=]\\s*[\"'][^\"']+[\"']\\s*,\\s*name\\s*[:=]\\s*[\"']([\\w.-]+)",
        manifest_take_name, declared);
}

void gradle_catalog_declare(const Manifest *manifest, Declared *declared)
{
    manifest_scan_code(manifest, "#", COORDINATES, take_coordinates, declared);
    manifest_scan_code(manifest, "#", "[{,]\\s*name\\s*=\\s*[\"']([\\w.-]+)", manifest_take_name,
                       declared);
}
