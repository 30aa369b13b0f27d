#include "similar/manifest_readers.h"

#include "base/pattern.h"

#include <fnmatch.h>

/* Far more than any real file lists, and it keeps a generated one from taking long. */
#define MAX_MATCHES 2000

static const struct {
    const char *name; /* a shell pattern */
    ManifestReader *read;
} kinds[] = {
    { "pom.xml", maven_declare },
    { "build.gradle", gradle_declare },
    { "build.gradle.kts", gradle_declare },
    { "dependencies.gradle", gradle_declare },
    { "*.versions.toml", gradle_catalog_declare },
    { "configure.ac", autoconf_declare },
    { "configure.in", autoconf_declare },
    { "acinclude.m4", autoconf_declare },
    { "*.pc.in", pkg_config_declare },
    { "CMakeLists.txt", cmake_declare },
    { "meson.build", meson_declare },
    { "Cargo.toml", cargo_declare },
    { "package.json", npm_declare },
    { "go.mod", go_declare },
    { "*requirements*.txt", requirements_declare },
    { "requirements*.in", requirements_declare },
    { "pyproject.toml", pyproject_declare },
    { "Pipfile", pipfile_declare },
    { "setup.py", setup_py_declare },
    { "setup.cfg", setup_cfg_declare },
};

static ManifestReader *reader_for(const char *path)
{
    const char *slash = strrchr(path, '/');
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (fnmatch(kinds[i].name, slash ? slash + 1 : path, 0) == 0)
            return kinds[i].read;
    return NULL;
}

bool manifest_has_dependencies(const char *path)
{
    return reader_for(path) != NULL;
}

void manifest_declare_dependencies(const Manifest *manifest, Declared *declared)
{
    ManifestReader *read = reader_for(manifest->path);
    if (read)
        read(manifest, declared);
}

void manifest_scan(Slice text, const char *source, NameFunc *take, Declared *declared)
{
    g_autofree char *by_lines = g_strconcat("(?m)", source, NULL);
    g_autoptr(Pattern) pattern = pattern_builtin(by_lines);
    for (size_t from = 0, count = 0; count < MAX_MATCHES && pattern_find(pattern, text, from);
         count++) {
        Slice match = pattern_group(pattern, 0);
        from = MAX(from + 1, (size_t)(match.data - text.data) + match.len);
        take(pattern_capture(pattern), declared);
    }
}

void manifest_scan_code(const Manifest *manifest, const char *comment, const char *pattern,
                        NameFunc *take, Declared *declared)
{
    g_autofree char *source = g_strdup_printf("(?m)(?:^|[ \\t])(?:%s).*", comment);
    g_autoptr(Pattern) comments = pattern_builtin(source);
    g_autoptr(GString) code = g_string_new(NULL);
    pattern_replace(comments, slice_of_string(manifest->text), "", code);
    manifest_scan(slice_of_string(code), pattern, take, declared);
}

void manifest_take_name(Slice name, Declared *declared)
{
    declared_add(declared, name);
}
