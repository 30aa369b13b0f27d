#include "record/recipe.h"

#include "base/text.h"

typedef struct {
    const char *runner;         /* a program by which the command shows that it uses it */
    const char *flag;           /* with which that program is told the build folder */
    const char *sign;           /* a file at the project's root */
    const char *set_up, *clean; /* SOURCES and BUILD stand for those folders */
} BuildSystem;

#define CMAKE_SET_UP "cmake -S SOURCES -B BUILD && cmake --build BUILD"
#define CONFIGURE "(mkdir -p BUILD && cd BUILD && \"$OLDPWD\"/SOURCES/configure && make)"

static const BuildSystem build_systems[] = {
    { "meson", "-C", "meson.build", "meson setup BUILD SOURCES", "ninja -C BUILD clean" },
    { "ctest", "--test-dir", "CMakeLists.txt", CMAKE_SET_UP,
      "culprit run -- cmake --build BUILD --clean-first" },
    { "make", "-C", "configure.ac", "autoreconf -i SOURCES && " CONFIGURE, "make -C BUILD clean" },
    { "make", "-C", "configure", CONFIGURE, "make -C BUILD clean" },
};

static const Process *first_to_run(const Journal *journal, const char *name)
{
    for (unsigned i = 0; i < journal->all->len; i++)
        if (process_runs(journal->all->pdata[i], name))
            return journal->all->pdata[i];
    return NULL;
}

static const BuildSystem *system_of(const RecordingPlan *plan, const Journal *journal)
{
    for (size_t i = 0; i < G_N_ELEMENTS(build_systems); i++) {
        g_autofree char *sign = g_build_filename(plan->root, build_systems[i].sign, NULL);
        if (first_to_run(journal, build_systems[i].runner) && g_file_test(sign, G_FILE_TEST_EXISTS))
            return &build_systems[i];
    }
    return NULL;
}

/* The way from the folder @from to the folder @to, both absolute, as a word for the shell. */
static char *way_between(const char *from, const char *to)
{
    g_auto(GStrv) left = g_strsplit(from, "/", -1);
    g_auto(GStrv) right = g_strsplit(to, "/", -1);
    size_t shared = 0;
    while (left[shared] && g_strcmp0(left[shared], right[shared]) == 0)
        shared++;

    g_autoptr(GString) way = g_string_new(NULL);
    for (size_t i = shared; left[i]; i++)
        g_string_append(way, "/..");
    for (size_t i = shared; right[i]; i++)
        g_string_append_printf(way, "/%s", right[i]);
    return text_shell_word(way->len ? way->str + 1 : ".");
}

static char *fill_in(const char *form, const BuildSystem *system, const RecordingPlan *plan,
                     const Journal *journal)
{
    const char *here = ((const Process *)journal->all->pdata[0])->folder;
    const Process *runner = first_to_run(journal, system->runner);
    const char *named = process_option(runner, system->flag);
    g_autofree char *folder = g_canonicalize_filename(named ? named : ".", runner->folder);
    g_autofree char *build = way_between(here, folder);
    g_autofree char *sources = way_between(here, plan->root);

    GString *line = g_string_new(NULL);
    for (const char *at = form; *at;) {
        const char *word = g_str_has_prefix(at, "BUILD") ? "BUILD" : "SOURCES";
        if (g_str_has_prefix(at, word)) {
            g_string_append(line, *word == 'B' ? build : sources);
            at += strlen(word);
        } else {
            g_string_append_c(line, *at++);
        }
    }
    if (g_str_equal(build, ".")) {
        g_string_replace(line, "(mkdir -p . && cd . && \"$OLDPWD\"/", "(", 1);
        g_string_replace(line, " -C .", "", 1);
    }
    return g_string_free(line, false);
}

char *recipe_from_nothing(const RecordingPlan *plan, const Journal *journal)
{
    const BuildSystem *system = system_of(plan, journal);
    if (!system)
        return g_strdup(plan->command_line);

    g_autofree char *set_up = fill_in(system->set_up, system, plan, journal);
    g_autofree char *script = g_strconcat(set_up, " && ", plan->command_line, NULL);
    g_autofree char *quoted = g_shell_quote(script);
    return g_strconcat("sh -c ", quoted, NULL);
}

char *recipe_to_clean(const RecordingPlan *plan, const Journal *journal)
{
    const BuildSystem *system = system_of(plan, journal);
    return system ? fill_in(system->clean, system, plan, journal) : g_strdup("make clean");
}
