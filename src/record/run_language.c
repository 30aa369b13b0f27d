#include "record/run_language.h"

#include "base/pattern.h"

typedef enum {
    ROLE_COMPILED,    /* the programs that run are its own */
    ROLE_INTERPRETED, /* it may test a program in C */
    ROLE_GLUE,        /* the same, and build systems run it for their own ends */
} Role;

typedef struct {
    const char *name;
    Role role;
    const char *programs;
    const char *runners; /* those under which it is recorded; NULL if it is not */
} Language;

/* The first that ran is taken, so those that mostly start others come last. */
static const Language languages[] = {
    { "Go", ROLE_COMPILED, "go|gotestsum", "go test" },
    { "Rust", ROLE_COMPILED, "cargo|cargo-nextest|rustc", "cargo test" },
    { "Swift", ROLE_COMPILED, "swift" },
    { "Zig", ROLE_COMPILED, "zig" },
    { "Haskell", ROLE_COMPILED, "cabal|stack|ghc|runghc" },
    { "OCaml", ROLE_COMPILED, "dune|ocaml" },
    { ".NET", ROLE_INTERPRETED, "dotnet|mono" },
    { "JavaScript", ROLE_INTERPRETED, "node|nodejs|npm|npx|yarn|pnpm|deno|bun",
      "node --test, jest, vitest or mocha" },
    { "Ruby", ROLE_INTERPRETED, "ruby" },
    { "PHP", ROLE_INTERPRETED, "php" },
    { "Erlang or Elixir", ROLE_INTERPRETED, "beam\\.smp" },
    { "Lua", ROLE_INTERPRETED, "lua|luajit" },
    { "R", ROLE_INTERPRETED, "R|Rscript" },
    { "Julia", ROLE_INTERPRETED, "julia" },
    { "Java", ROLE_INTERPRETED, "java", "JUnit" },
    { "Python", ROLE_GLUE, "python|pypy", "pytest or unittest" },
    { "Perl", ROLE_GLUE, "perl" },
    { "Tcl", ROLE_GLUE, "tclsh|expect" },
    { "shell scripts", ROLE_GLUE, "sh|bash|dash|ksh|zsh|fish" },
};

static bool has_run(const Language *language, const RecordingPlan *plan, const Journal *journal)
{
    g_autofree char *source = g_strdup_printf("^(?:%s)[\\d.]*$", language->programs);
    g_autoptr(Pattern) programs = pattern_builtin(source);
    for (unsigned i = 0; i < journal->all->len; i++)
        if (pattern_find(programs, slice_of(process_program(journal->all->pdata[i])), 0))
            return true;
    return pattern_find(programs, slice_of(path_name(plan->words[0])), 0);
}

static const Language *language_that_ran(const RecordingPlan *plan, const Journal *journal)
{
    for (size_t i = 0; i < G_N_ELEMENTS(languages); i++)
        if (has_run(&languages[i], plan, journal))
            return &languages[i];
    return NULL;
}

/* Not counting those of dependencies. It looks at no more than *@budget names. */
static bool has_c_sources(const char *folder, unsigned *budget)
{
    static const char *const endings[] = { ".c", ".cc", ".cpp", ".cxx", ".c++", ".C", NULL };
    static const char *const foreign[] = { "node_modules", "site-packages", "vendor", "target",
                                           NULL };
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && *budget && (name = g_dir_read_name(entries));) {
        --*budget;
        const char *ending = strrchr(name, '.');
        if (ending && g_strv_contains(endings, ending))
            return true;
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (*name != '.' && !g_strv_contains(foreign, name) &&
            !g_file_test(path, G_FILE_TEST_IS_SYMLINK) && has_c_sources(path, budget))
            return true;
    }
    return false;
}

static bool is_build_tool(const Process *process)
{
    return process_is_make(process) || process_is_c_compiler(process) ||
           process_runs(process, "ctest") || process_runs(process, "meson");
}

static bool is_program_of(const Process *process, const char *root)
{
    if (!process->words || !strchr(process->words[0], '/') || process_script(process))
        return false;
    g_autofree char *path = g_canonicalize_filename(process->words[0], process->folder);
    return g_str_has_prefix(path, root) && !strstr(path, "/node_modules/");
}

static bool may_have_run_c(const Language *language, const char *root, const Journal *journal)
{
    if (language->role == ROLE_COMPILED)
        return false;
    if (!journal->all->len)
        return language->role == ROLE_GLUE; /* it was not traced */
    for (unsigned i = 0; i < journal->all->len; i++) {
        const Process *process = journal->all->pdata[i];
        if (is_program_of(process, root) || (language->role == ROLE_GLUE && is_build_tool(process)))
            return true;
    }
    return false;
}

RunLanguage run_language_find(const RecordingPlan *plan, const Journal *journal)
{
    const Language *language = language_that_ran(plan, journal);
    unsigned budget = 100000;
    if (!language || (may_have_run_c(language, plan->root, journal) &&
                      (has_c_sources(plan->root, &budget) || !budget)))
        return (RunLanguage){ 0 };
    return (RunLanguage){ language->name, language->runners, language->role == ROLE_COMPILED };
}
