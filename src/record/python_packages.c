#include "record/python_packages.h"

#include "base/folder.h"
#include "base/input.h"
#include "base/pattern.h"
#include "record/tool_versions.h"

#define SHEBANG_BYTES 256

static const char *const other_languages[] = { "go",   "cargo",  "node",    "npm",  "npx",
                                               "yarn", "pnpm",   "java",    "mvn",  "mvnw",
                                               "ruby", "gradle", "gradlew", "rake", NULL };

/* Where an environment has its packages, as a folder under its prefix and one below that. */
static const char *const libraries[] = { "local/lib", "lib", "lib64" };
static const char *const sites[] = { "site-packages", "dist-packages" };

typedef struct {
    const CommandContext *context;
    const char *label; /* of the environment; NULL for the command's own */
    Surroundings *surroundings;
} Listing;

static void add(const Listing *listing, FactKind kind, const char *name, const char *version)
{
    g_autofree char *full =
        listing->label ? g_strdup_printf("%s in %s", name, listing->label) : g_strdup(name);
    surroundings_add(listing->surroundings, kind, full, version);
}

/* The project's own version is meant to change, and may do so with each commit. */
static bool is_the_project(const Listing *listing, const char *metadata)
{
    g_autofree char *uri = installed_extract(metadata, "direct_url.json", "\"(file:[^\"]+)\"");
    g_autofree char *path = uri ? g_filename_from_uri(uri, NULL, NULL) : NULL;
    g_autofree char *real = path ? real_path(path) : NULL;
    size_t length = strlen(listing->context->root);
    return real && g_str_has_prefix(real, listing->context->root) &&
           (real[length] == '/' || !real[length]);
}

/* Metadata is called NAME-VERSION.dist-info, or NAME-VERSION[-PYTHON].egg-info. */
static void note_site(const Listing *listing, const char *site)
{
    g_autoptr(GPtrArray) paths = folder_list(site, "-info", NULL);
    for (unsigned i = 0; paths && i < paths->len; i++) {
        g_autofree char *base = g_path_get_basename(paths->pdata[i]);
        if (!g_str_has_suffix(base, ".dist-info") && !g_str_has_suffix(base, ".egg-info"))
            continue;
        *strrchr(base, '.') = '\0';
        g_auto(GStrv) parts = g_strsplit(base, "-", 3);
        if (g_strv_length(parts) < 2 || is_the_project(listing, paths->pdata[i]))
            continue;

        g_autofree char *name = g_strdelimit(g_ascii_strdown(parts[0], -1), "_.", '-');
        add(listing, FACT_PACKAGE, name, parts[1]);
    }
}

/* @series is "python3.12", or NULL for whichever is there. Debian's own are in "python3". */
static void note_prefix(const Listing *listing, const char *prefix, const char *series)
{
    for (size_t i = 0; i < G_N_ELEMENTS(libraries); i++) {
        g_autofree char *library = g_build_filename(prefix, libraries[i], NULL);
        g_autoptr(GPtrArray) folders = folder_list(library, "", NULL);
        for (unsigned at = folders ? folders->len : 0; at-- > 0;) {
            const char *name = strrchr(folders->pdata[at], '/') + 1;
            bool is_meant = series ? g_str_equal(name, series) || g_str_equal(name, "python3")
                                   : g_str_has_prefix(name, "py");
            for (size_t s = 0; is_meant && s < G_N_ELEMENTS(sites); s++) {
                g_autofree char *site = g_build_filename(folders->pdata[at], sites[s], NULL);
                note_site(listing, site);
            }
        }
    }
}

/* In the order in which it would import them. */
static void note_interpreter(const Listing *listing, const char *path)
{
    g_autofree char *version = tool_version_at(listing->context, path);
    add(listing, FACT_TOOL, "python", version);

    g_autofree char *environment = installed_prefix(path);
    if (installed_has(environment, "pyvenv.cfg")) {
        note_prefix(listing, environment, NULL);
        g_autofree char *is_open = installed_extract(environment, "pyvenv.cfg",
                                                     "^include-system-site-packages *= *(true)");
        if (!is_open)
            return;
    }

    g_autofree char *real = real_path(path);
    g_autofree char *prefix = installed_prefix(real);
    g_autofree char *name = g_path_get_basename(real);
    const char *series = strchr(name, '.') ? name : NULL;
    const char *home = g_environ_getenv(listing->context->environment, "HOME");
    g_autofree char *user = home ? g_build_filename(home, ".local", NULL) : NULL;
    if (user)
        note_prefix(listing, user, series);
    note_prefix(listing, prefix, series);
}

/* The interpreter that @word is, or that its first line names; or NULL. */
static char *interpreter_of(const CommandContext *context, const char *word)
{
    g_autofree char *path = installed_find(context, word);
    if (!path)
        return NULL;
    g_autoptr(Pattern) python =
        pattern_builtin("^(?:#! *(?:\\S*/env +)?)?((?:/\\S*/)?(?:python|pypy)[\\d.]*t?)(?:\\s|$)");
    if (pattern_find(python, slice_of(strrchr(path, '/') + 1), 0))
        return g_steal_pointer(&path);

    char head[SHEBANG_BYTES + 1] = { 0 };
    g_autoptr(Input) script = input_open(path, NULL, NULL);
    if (!script || input_read(script, 0, head, SHEBANG_BYTES, NULL) < 0 || *head != '#' ||
        !pattern_find(python, slice_of(head), 0))
        return NULL;
    g_autofree char *named = slice_dup(pattern_group(python, 1));
    return installed_find(context, named);
}

static char *find_interpreter(const CommandContext *context)
{
    char *path = NULL;
    for (char **word = context->words; *word && !path; word++)
        path = interpreter_of(context, *word);
    return path ? path : installed_find(context, "python3");
}

static void note_environment(const CommandContext *context, const char *prefix, const char *own,
                             Surroundings *surroundings)
{
    g_autofree char *python = g_build_filename(prefix, "bin", "python", NULL);
    if (installed_has(prefix, "pyvenv.cfg") && g_strcmp0(prefix, own) != 0)
        note_interpreter(&(Listing){ context, prefix + strlen(context->root) + 1, surroundings },
                         python);
}

/* A makefile, tox, nox or uv may use one without the command's naming it. */
static void note_project(const CommandContext *context, const char *own, Surroundings *surroundings)
{
    static const char *const holders[] = { ".", ".tox", ".nox" };
    for (size_t i = 0; i < G_N_ELEMENTS(holders); i++) {
        g_autofree char *holder = g_canonicalize_filename(holders[i], context->root);
        g_autoptr(GPtrArray) paths = folder_list(holder, "", NULL);
        for (unsigned at = 0; paths && at < paths->len; at++)
            note_environment(context, paths->pdata[at], own, surroundings);
    }
}

void python_packages_note(const CommandContext *context, Surroundings *surroundings)
{
    g_autofree char *program = g_path_get_basename(context->words[0] ? context->words[0] : "");
    if (g_strv_contains(other_languages, program))
        return;

    Listing listing = { context, NULL, surroundings };
    const char *search = g_environ_getenv(context->environment, "PYTHONPATH");
    g_auto(GStrv) entries = g_strsplit(search ? search : "", ":", -1);
    for (char **entry = entries; *entry; entry++) {
        g_autofree char *site = g_canonicalize_filename(*entry, context->folder);
        note_site(&listing, site);
    }

    g_autofree char *interpreter = find_interpreter(context);
    g_autofree char *own = interpreter ? installed_prefix(interpreter) : NULL;
    if (interpreter)
        note_interpreter(&listing, interpreter);
    note_project(context, own, surroundings);
}
