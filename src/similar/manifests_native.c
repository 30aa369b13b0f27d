/* The build systems of C and C++, which ask for a library by its own name or by pkg-config's. */
#include "similar/manifest_readers.h"

/* "glib-2.0 >= 2.74, zlib", without versions, variables and CMake's keywords. */
static void take_modules(Slice list, Declared *declared)
{
    manifest_scan(list,
                  "(?<![^\\s,\\[\"])"
                  "(?!(?:REQUIRED|QUIET|GLOBAL|IMPORTED_TARGET|NO_CMAKE_\\w+|dnl)\\b)"
                  "[A-Za-z][\\w.+-]*+(?!\\()",
                  manifest_take_name, declared);
}

void autoconf_declare(const Manifest *manifest, Declared *declared)
{
    static const char *const lists[] = {
        "\\bPKG_CHECK_MODULES(?:_STATIC)?\\([^,]{0,200},\\s*(\\[[^\\]]*|[^,)]*)",
        "\\b(?:PKG_CHECK_EXISTS|AC_CHECK_LIB)\\(\\s*(\\[[^\\]]*|[^,)]*)",
        "\\bAC_SEARCH_LIBS\\([^,]{0,200},([^,)]*)",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        manifest_scan_code(manifest, "#|dnl\\b", lists[i], take_modules, declared);
}

void pkg_config_declare(const Manifest *manifest, Declared *declared)
{
    manifest_scan_code(manifest, "#", "^Requires(?:\\.private)?:(.*)", take_modules, declared);
}

void cmake_declare(const Manifest *manifest, Declared *declared)
{
    manifest_scan_code(manifest, "#",
                       "(?i)\\b(?:find_package|find_dependency|FetchContent_Declare)\\s*\\(\\s*\"?"
                       "(?!PkgConfig\\b)([\\w.+-]+)",
                       manifest_take_name, declared);
    manifest_scan_code(manifest, "#",
                       "(?i)\\bpkg_(?:check_modules|search_module)\\s*\\(\\s*[^\\s)]+([^)]*)",
                       take_modules, declared);
}

void meson_declare(const Manifest *manifest, Declared *declared)
{
    manifest_scan_code(manifest, "#", "\\b(?:dependency|find_library)\\s*\\(\\s*'([\\w.+-]+)'",
                       manifest_take_name, declared);
}
