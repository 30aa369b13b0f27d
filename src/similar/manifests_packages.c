/* The package managers of Rust, JavaScript, Go and Python. */
#include "similar/manifest_readers.h"

#include "base/json.h"

/* What follows a heading in TOML or INI, up to the next. */
#define SECTION_BODY "((?:\\n(?![ \\t]*\\[[\\w.\\[ -]).*+)*+)"
#define TOML_TABLE(name) "^[ \\t]*\\[" name "\\].*" SECTION_BODY

/* What lies between brackets, which the strings there may hold too: "requests[socks]". */
#define LIST_BODY "[\\[({]((?:\"[^\"]*+\"|'[^']*+'|[^\\])}\"']++)*+)"

static void take_keys(Slice table, Declared *declared)
{
    /* A table that is a value may run over lines, and its keys name no package. */
    manifest_scan(table, "\\{[^}]*+(*SKIP)(*FAIL)|^[ \\t]*\"?([\\w-]+)[\\w.\"]*[ \\t]*=",
                  manifest_take_name, declared);
}

void cargo_declare(const Manifest *manifest, Declared *declared)
{
    manifest_scan_code(manifest, "#", TOML_TABLE("(?:.*[.-])?dependencies"), take_keys, declared);
    manifest_scan_code(manifest, "#", "^[ \\t]*\\[(?:.*[.-])?dependencies\\.([\\w-]+)\\]",
                       manifest_take_name, declared);
}

void npm_declare(const Manifest *manifest, Declared *declared)
{
    static const char *const lists[] = { "dependencies", "devDependencies", "peerDependencies",
                                         "optionalDependencies" };
    g_autoptr(json_t) package = json_read(slice_of_string(manifest->text), 0, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        json_t *list = json_object_get(package, lists[i]);
        for (void *at = json_object_iter(list); at; at = json_object_iter_next(list, at))
            declared_add(declared, slice_of(json_object_iter_key(at)));
    }
}

/* A module is known by the last part of its path that is no version. */
static void take_module(Slice path, Declared *declared)
{
    const char *slash;
    while ((slash = memrchr(path.data, '/', path.len))) {
        size_t at = (size_t)(slash - path.data);
        if (declared_add(declared, slice_skip(path, at)))
            return;
        path.len = at;
    }
    declared_add(declared, path);
}

static void take_requires(Slice lines, Declared *declared)
{
    manifest_scan(lines, "^[ \\t]*\"?([\\w.~/-]+)\"?[ \\t]+v\\d(?!.*// indirect)", take_module,
                  declared);
}

void go_declare(const Manifest *manifest, Declared *declared)
{
    manifest_scan(slice_of_string(manifest->text),
                  "^require[ \\t]*(?|\\(((?:.*+\\n(?![ \\t]*\\)))*+.*)|(.*))", take_requires,
                  declared);
}

/* The name that starts a requirement, such as "requests[socks] >= 2", but not a path or a URL. */
#define REQUIREMENT "([A-Za-z][\\w.-]*+)(?![:/+])"

static void take_requirement_lines(Slice lines, Declared *declared)
{
    manifest_scan(lines, "^[ \\t]*" REQUIREMENT, manifest_take_name, declared);
}

static void take_requirement_strings(Slice list, Declared *declared)
{
    manifest_scan(list,
                  "(?|\"(?:" REQUIREMENT ")?[^\"]*+\"|'(?:" REQUIREMENT
                  ")?[^']*+')(?(1)|(*SKIP)(*FAIL))",
                  manifest_take_name, declared);
}

static void take_requirement_lists(Slice table, Declared *declared)
{
    manifest_scan(table, "[=:]\\s*(?=\\[)" LIST_BODY, take_requirement_strings, declared);
}

void requirements_declare(const Manifest *manifest, Declared *declared)
{
    take_requirement_lines(slice_of_string(manifest->text), declared);
}

void pyproject_declare(const Manifest *manifest, Declared *declared)
{
    manifest_scan_code(manifest, "#", "^[ \\t]*dependencies\\s*=\\s*" LIST_BODY,
                       take_requirement_strings, declared);
    manifest_scan_code(manifest, "#",
                       TOML_TABLE("(?:project\\.optional-dependencies|dependency-groups)"),
                       take_requirement_lists, declared);
    manifest_scan_code(manifest, "#", TOML_TABLE("tool\\.poetry\\.(?:.*[.-])?dependencies"),
                       take_keys, declared);
}

void pipfile_declare(const Manifest *manifest, Declared *declared)
{
    manifest_scan_code(manifest, "#", TOML_TABLE("(?:dev-)?packages"), take_keys, declared);
}

void setup_py_declare(const Manifest *manifest, Declared *declared)
{
    manifest_scan_code(manifest, "#",
                       "(?i)(?<!python_)require(?:s|d|ments)?\\s*=\\s*(?!\\{)" LIST_BODY,
                       take_requirement_strings, declared);
    manifest_scan_code(manifest, "#", "\\bextras_require\\s*=\\s*\\{([^}]*)",
                       take_requirement_lists, declared);
}

void setup_cfg_declare(const Manifest *manifest, Declared *declared)
{
    manifest_scan_code(manifest, "#",
                       "^(?:install_requires|tests_require)[ \\t]*=(.*(?:\\n(?!\\S).*+)*+)",
                       take_requirement_lines, declared);
}
