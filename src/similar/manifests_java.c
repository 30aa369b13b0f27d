/* Maven and Gradle, which name a dependency by its group and its artifact. */
#include "similar/manifest_readers.h"

#include "base/xml.h"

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
    GString *field; /* whichever of those the text belongs to, or NULL */
    unsigned depth; /* 1 in a <dependency>, 2 in its children and so on; 0 outside */
} Pom;

static void on_open(const char *element, const char *const *attributes G_GNUC_UNUSED, void *data)
{
    Pom *pom = data;
    pom->depth += pom->depth || g_str_equal(element, "dependency");
    if (pom->depth == 2 && g_str_equal(element, "groupId"))
        pom->field = pom->group;
    if (pom->depth == 2 && g_str_equal(element, "artifactId"))
        pom->field = pom->artifact;
}

static void on_text(Slice piece, void *data)
{
    const Pom *pom = data;
    if (pom->field)
        slice_append(pom->field, piece);
}

static void on_close(const char *element, void *data)
{
    Pom *pom = data;
    pom->field = NULL;
    pom->depth -= pom->depth > 0;
    if (!g_str_equal(element, "dependency"))
        return;
    add_artifact(slice_of_string(pom->group), slice_of_string(pom->artifact), pom->declared);
    g_string_truncate(pom->group, 0);
    g_string_truncate(pom->artifact, 0);
}

void maven_declare(const Manifest *manifest, Declared *declared)
{
    static const XmlHandlers handlers = { on_open, on_close, on_text };
    g_autoptr(GString) group = g_string_new(NULL);
    g_autoptr(GString) artifact = g_string_new(NULL);
    xml_walk(slice_of_string(manifest->text), &handlers, &(Pom){ declared, group, artifact });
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
