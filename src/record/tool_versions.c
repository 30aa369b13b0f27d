#include "record/tool_versions.h"

#include "base/date.h"
#include "base/folder.h"
#include "base/pattern.h"

#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const char *name;
    const char *debian, *conda;   /* its packages, where the program's real name is not theirs */
    const char *file, *statement; /* a file under its prefix that states its version, and how */
} Tool;

static const Tool tools[] = {
    { "cc" },
    { "c++" },
    { "gcc" },
    { "g++" },
    { "clang" },
    { "gfortran" },
    { "ld", "binutils" },
    { "make" },
    { "ninja", "ninja-build" },
    { "cmake" },
    { "meson" },
    { "autoconf" },
    { "automake", "automake" },
    { "python", NULL, "python" },
    { "python3", NULL, "python" },
    { "node", "nodejs", "nodejs" },
    { "npm", NULL, NULL, "package.json", "\"version\": *\"([^\"]+)\"" },
    { "go", NULL, NULL, "VERSION", "^go(\\S+)" },
    { "rustc", NULL, "rust" },
    { "cargo", NULL, "rust" },
    { "java", NULL, "openjdk", "release", "^JAVA_VERSION=\"([^\"]+)\"" },
    { "mvn", "maven", "maven" },
    { "gradle" },
    { "ruby" },
    { "perl", "perl-base" },
};

typedef struct {
    const CommandContext *context;
    char *dpkg; /* its status file, after a line feed; NULL until it is needed */
    size_t dpkg_size;
} Sources;

static void sources_clear(Sources *sources)
{
    g_free(sources->dpkg);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sources, sources_clear)

static char *debian_version(Sources *sources, const char *package)
{
    if (!sources->dpkg) {
        g_autofree char *status = installed_read("/var/lib/dpkg", "status");
        sources->dpkg = g_strconcat("\n", status, NULL);
        sources->dpkg_size = strlen(sources->dpkg);
    }

    static const char field[] = "\nVersion: ";
    g_autofree char *heading = g_strdup_printf("\nPackage: %s\n", package);
    const char *entry = memmem(sources->dpkg, sources->dpkg_size, heading, strlen(heading));
    const char *version = entry
                              ? memmem(entry, sources->dpkg_size - (size_t)(entry - sources->dpkg),
                                       field, strlen(field))
                              : NULL;
    if (!version || !g_strstr_len(entry, version - entry + 1, " ok installed\n"))
        return NULL;
    version += strlen(field);
    return g_strndup(version, strcspn(version, "\n"));
}

/* Searching dpkg's lists of files would take a second. A program's real name tells its package. */
static char *from_debian(Sources *sources, const Tool *tool, const char *real)
{
    if (!g_str_has_prefix(real, "/bin/") &&
        (!g_str_has_prefix(real, "/usr/") || g_str_has_prefix(real, "/usr/local/")))
        return NULL;

    /* As in /usr/bin/x86_64-linux-gnu-gcc-12 and /usr/lib/llvm-14/bin/clang. */
    g_autoptr(Pattern) parts =
        pattern_builtin("^(?:/usr/lib/llvm(-\\d+))?.*/(?:\\w+-linux-[a-z0-9]+-)?([^/]+)$");
    if (!pattern_find(parts, slice_of(real), 0))
        return NULL;
    g_autofree char *name = slice_dup(pattern_group(parts, 2));
    g_autofree char *series = slice_dup(pattern_group(parts, 1));
    g_autofree char *package = g_strconcat(name, series, NULL);
    char *version = debian_version(sources, package);
    if (!version && tool->debian)
        version = debian_version(sources, tool->debian);
    return version;
}

/* Its records are called NAME-VERSION-BUILD.json. */
static char *from_conda(const Tool *tool, const char *prefix)
{
    g_autofree char *folder = g_build_filename(prefix, "conda-meta", NULL);
    g_autoptr(GDir) records = g_dir_open(folder, 0, NULL);
    for (const char *record; records && (record = g_dir_read_name(records));) {
        g_autofree char *name = g_strdup(record);
        char *build = strrchr(name, '-');
        if (build)
            *build = '\0';
        char *version = strrchr(name, '-');
        if (version)
            *version++ = '\0';
        if (version && g_str_equal(name, tool->conda ? tool->conda : tool->name))
            return g_strdup(version);
    }
    return NULL;
}

static char *chosen_toolchain(const CommandContext *context, const char *home)
{
    static const char channel[] = "^(?:channel *= *\"|(?=[\\w.-]+$))([\\w.-]+)";
    char *name = g_strdup(g_environ_getenv(context->environment, "RUSTUP_TOOLCHAIN"));
    if (!name)
        name = installed_extract(context->root, "rust-toolchain.toml", channel);
    if (!name)
        name = installed_extract(context->root, "rust-toolchain", channel);
    if (!name)
        name = installed_extract(home, "settings.toml", "^default_toolchain *= *\"([^\"]+)");
    return name;
}

/* cargo and rustc are then one proxy, which stays the same when the toolchain is updated. */
static char *from_rustup(const CommandContext *context, const Tool *tool, const char *prefix)
{
    const char *named = g_environ_getenv(context->environment, "RUSTUP_HOME");
    const char *user = g_environ_getenv(context->environment, "HOME");
    if (g_strcmp0(tool->conda, "rust") != 0 || !installed_has(prefix, "bin/rustup") ||
        (!named && !user))
        return NULL;

    g_autofree char *home = named ? g_strdup(named) : g_build_filename(user, ".rustup", NULL);
    g_autofree char *name = chosen_toolchain(context, home);
    g_autofree char *folder = g_build_filename(home, "toolchains", NULL);
    g_autofree char *start = g_build_filename(folder, name, NULL);
    g_autoptr(GPtrArray) toolchains = name ? folder_list(folder, "", NULL) : NULL;
    for (unsigned i = 0; toolchains && i < toolchains->len; i++)
        if (g_str_has_prefix(toolchains->pdata[i], start))
            return installed_extract(toolchains->pdata[i],
                                     "lib/rustlib/multirust-channel-manifest.toml",
                                     "^\\[pkg\\.rustc\\]\\nversion = \"([^\"]+)");
    return NULL;
}

/* Version managers name a folder for each: node/v20.11.1/bin/node. */
static char *from_path(const char *real)
{
    g_autoptr(Pattern) version = pattern_builtin("[/@v-](\\d+\\.\\d+\\.\\d+)(?=[/_-]).*/");
    return pattern_find(version, slice_of(real), 0) ? slice_dup(pattern_group(version, 1)) : NULL;
}

static char *from_python_headers(const char *real, const char *prefix)
{
    g_autofree char *name = g_path_get_basename(real);
    g_autofree char *header = g_build_filename("include", name, "patchlevel.h", NULL);
    return installed_extract(prefix, header, "^#define PY_VERSION\\s+\"([^\"]+)");
}

static char *from_file_status(const char *real)
{
    struct stat status = { 0 };
    stat(real, &status);
    return g_strdup_printf("a file of %" G_GINT64_FORMAT " bytes dated %s", (int64_t)status.st_size,
                           date_moment(status.st_mtime).text);
}

static char *version_of(Sources *sources, const Tool *tool, const char *path)
{
    g_autofree char *real = real_path(path);
    g_autofree char *prefix = installed_prefix(real);
    char *version = from_rustup(sources->context, tool, prefix);
    if (!version && tool->file)
        version = installed_extract(prefix, tool->file, tool->statement);
    if (!version)
        version = from_debian(sources, tool, real);
    if (!version)
        version = from_conda(tool, prefix);
    if (!version)
        version = from_python_headers(real, prefix);
    if (!version)
        version = from_path(real);
    return version ? version : from_file_status(real);
}

static Tool tool_called(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(tools); i++)
        if (g_str_equal(tools[i].name, name))
            return tools[i];
    return (Tool){ name };
}

char *tool_version_at(const CommandContext *context, const char *path)
{
    g_auto(Sources) sources = { context };
    g_autofree char *name = g_path_get_basename(path);
    Tool tool = tool_called(name);
    return version_of(&sources, &tool, path);
}

/* A program within the project is its own work, and is meant to change. */
static void note_program(Sources *sources, const char *word, Surroundings *surroundings)
{
    g_autofree char *path = installed_find(sources->context, word);
    g_autofree char *real = path ? real_path(path) : NULL;
    g_autofree char *inside = g_strconcat(sources->context->root, "/", NULL);
    if (!real || g_str_has_prefix(real, inside))
        return;

    g_autofree char *name = g_path_get_basename(word);
    Tool tool = tool_called(name);
    g_autofree char *version = version_of(sources, &tool, path);
    surroundings_add(surroundings, FACT_TOOL, name, version);
}

/* The value may have a wrapper and flags: "ccache gcc -m32". */
static void note_compiler(Sources *sources, const char *variable, Surroundings *surroundings)
{
    const char *value = g_environ_getenv(sources->context->environment, variable);
    g_auto(GStrv) words = g_strsplit(value ? value : "", " ", -1);
    for (char **word = words; *word; word++)
        if (**word && **word != '-')
            note_program(sources, *word, surroundings);
}

void tool_versions_note(const CommandContext *context, Surroundings *surroundings)
{
    g_auto(Sources) sources = { context };
    if (context->words[0])
        note_program(&sources, context->words[0], surroundings);
    note_compiler(&sources, "CC", surroundings);
    note_compiler(&sources, "CXX", surroundings);

    /* Maven and Gradle prefer it to the one on PATH. */
    const char *jdk = g_environ_getenv(context->environment, "JAVA_HOME");
    g_autofree char *java = jdk ? g_build_filename(jdk, "bin", "java", NULL) : NULL;
    if (java)
        note_program(&sources, java, surroundings);
    for (size_t i = 0; i < G_N_ELEMENTS(tools); i++)
        note_program(&sources, tools[i].name, surroundings);

    g_autofree char *libc = debian_version(&sources, "libc6");
    char own[64];
    if (libc)
        surroundings_add(surroundings, FACT_TOOL, "libc", libc);
    else if (confstr(_CS_GNU_LIBC_VERSION, own, sizeof own))
        surroundings_add(surroundings, FACT_TOOL, "libc", own);
}
