#include "record/advice.h"

#include "base/limits.h"
#include "base/pattern.h"
#include "base/reader.h"
#include "base/text.h"
#include "binary/elf_file.h"
#include "record/journal.h"
#include "record/run_language.h"

#include <signal.h>

/* The commands that get a project its hooks, worked out from the command that found none. */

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

/* What to put after "culprit run --scratch --", here, to configure, build and test from nothing. */
static char *recipe_from_nothing(const RecordingPlan *plan, const Journal *journal)
{
    const BuildSystem *system = system_of(plan, journal);
    if (!system)
        return g_strdup(plan->command_line);

    g_autofree char *set_up = fill_in(system->set_up, system, plan, journal);
    g_autofree char *script = g_strconcat(set_up, " && ", plan->command_line, NULL);
    g_autofree char *quoted = g_shell_quote(script);
    return g_strconcat("sh -c ", quoted, NULL);
}

/* What makes the next build in place start over; NULL if that is not known. */
static char *recipe_to_clean(const RecordingPlan *plan, const Journal *journal)
{
    const BuildSystem *system = system_of(plan, journal);
    if (system)
        return fill_in(system->clean, system, plan, journal);

    g_autofree char *makefile = g_build_filename(plan->root, "Makefile", NULL);
    bool has_make = first_to_run(journal, "make") || g_file_test(makefile, G_FILE_TEST_EXISTS);
    return has_make ? g_strdup("make clean") : NULL;
}

/* The advice itself. */

static void say_how_to_get_hooks(const Findings *findings, Job *job)
{
    g_autofree char *afresh = recipe_from_nothing(findings->plan, findings->journal);
    g_autofree char *clean = recipe_to_clean(findings->plan, findings->journal);
    job_notice(job, "to build with hooks in a copy: culprit run --scratch -- %s", afresh);
    if (clean)
        job_notice(job, "or here: %s; culprit run -- %s", clean, findings->plan->command_line);
    else
        job_notice(job, "or here: remove what was built, and build it again under culprit run");
}

static bool log_has(const Findings *findings, const char *expression)
{
    g_autoptr(Pattern) pattern = pattern_builtin(expression);
    g_autoptr(Reader) reader = reader_new(findings->recording->log, LIMIT_LOG_LINE_BYTES, NULL);
    for (Line line; reader && reader_next(reader, &line);)
        if (pattern_find(pattern, line.text, 0))
            return true;
    return false;
}

static bool has_static_program(const Findings *findings)
{
    for (unsigned i = 0; i < findings->journal->all->len; i++) {
        const Process *process = findings->journal->all->pdata[i];
        const char *const *words = (const char *const *)process->words;
        if (g_str_has_prefix(process_program(process), "ld") && g_strv_contains(words, "-static") &&
            g_strcmp0(process_option(process, "-o"), "conftest") != 0)
            return true;
    }

    g_autofree char *path = g_find_program_in_path(findings->plan->words[0]);
    g_autoptr(ElfFile) command = path && !findings->journal->all->len ? elf_file_open(path) : NULL;
    return command && elf_file_is_static(command);
}

static bool has_stacks(const Spectrum *spectrum)
{
    return spectrum->nodes->len > 1;
}

static void say_not_recorded(const RunLanguage *language, Job *job)
{
    job_notice(job, "no stacks: they are recorded for C, C++, Python and Java, and not for %s",
               language->name);
}

/* No hook was ever called. */
static void explain_silence(const Findings *findings, Job *job)
{
    RunLanguage language = run_language_find(findings->plan, findings->journal);
    if (language.name && !language.is_recorded) {
        say_not_recorded(&language, job);
    } else if (has_static_program(findings)) {
        job_notice(job, "no stacks: the probe cannot be loaded into a static program; link the "
                        "tests without -static");
    } else if (findings->journal->compiled && findings->recording->status) {
        job_notice(job, "no stacks: the command failed before any test that it built had run; "
                        "culprit log ranks what it printed");
        if (log_has(findings, "undefined (?:reference|symbol)"))
            job_notice(job, "the hooks need the C library, and an extern definition of each C99 "
                            "inline function; if it links without culprit, that is the cause");
    } else if (findings->journal->compiled) {
        job_notice(job, "no stacks: the command built the project, and ran none of it; now run its "
                        "tests, as in culprit run -- make check");
    } else if (!language.needs_hooks) {
        job_notice(job, "no stacks: no pytest, unittest or JUnit test ran, and none of the "
                        "project's C or C++");
    } else {
        job_notice(job,
                   "no stacks: no pytest, unittest or JUnit test ran, and no C or C++ that has "
                   "hooks, which only a build under culprit run gives it");
        say_how_to_get_hooks(findings, job);
    }
}

static void explain_no_stacks(const Findings *findings, Job *job)
{
    const Omissions *omissions = symbols_omissions(findings->episodes->symbols);
    if (!g_hash_table_size(findings->episodes->by_process) &&
        findings->recording->spectrum->tests->len) {
        job_notice(job,
                   "no stacks: the tests called nothing under %s; start culprit in the project, "
                   "and test its sources rather than an installed copy",
                   findings->plan->root);
    } else if (!g_hash_table_size(findings->episodes->by_process)) {
        explain_silence(findings, job);
    } else if (omissions->outside) {
        job_notice(job,
                   "no stacks: %s lies outside %s; start culprit in the sources, as in "
                   "culprit -C SOURCES run -- make -C BUILD check",
                   omissions->outside, findings->plan->root);
    } else if (!findings->recording->spectrum->tests->len) {
        job_notice(job,
                   "no verdicts: code with hooks ran, but in no test whose end was seen; run the "
                   "tests themselves, and in the foreground");
    } else if (!omissions->stripped && !omissions->gone) {
        job_notice(job, "no stacks: only the tests have hooks, since the code that they test was "
                        "built earlier");
        say_how_to_get_hooks(findings, job);
    }
}

static void explain_gaps(const Findings *findings, Job *job)
{
    const Omissions *omissions = symbols_omissions(findings->episodes->symbols);
    if (omissions->stripped)
        job_notice(job,
                   "%s is stripped, so its functions are left out; build it without -s or strip",
                   omissions->stripped);
    if (omissions->gone)
        job_notice(job,
                   "%s was removed or rebuilt, so its functions are left out; leave it in place "
                   "until the command ends",
                   omissions->gone);
    g_autofree char *doubtful = symbols_doubtful_test(findings->episodes->symbols);
    if (doubtful)
        job_notice(job,
                   "%s is left out as a test, by its name alone; with the tests in a folder such "
                   "as tests/, names do not count",
                   doubtful);
    if (findings->episodes->losses & TREE_WAS_FLATTENED)
        job_notice(job,
                   "a test made too many different stacks, and its later ones lack their callers");
    if (findings->episodes->losses & TREE_WAS_FULL)
        job_notice(job, "some stacks are missing for lack of room; TMPDIR chooses the folder");

    g_autoptr(GList) unhooked =
        g_list_sort(g_hash_table_get_keys(omissions->unhooked), (GCompareFunc)strcmp);
    unsigned count = g_list_length(unhooked);
    if (count && has_stacks(findings->recording->spectrum)) {
        job_notice(job,
                   "%u source file%s built earlier, without hooks, and cannot be suspect: %s%s",
                   count, count == 1 ? " was" : "s were", (const char *)unhooked->data,
                   count > 1 ? ", ..." : "");
        say_how_to_get_hooks(findings, job);
    }
}

static bool lacks_java_agent(const Findings *findings)
{
    if (!findings->plan->probes || !first_to_run(findings->journal, "java"))
        return false;
    g_autofree char *agent = g_build_filename(findings->plan->probes, JAVA_AGENT, NULL);
    return !g_file_test(agent, G_FILE_TEST_EXISTS);
}

static void explain_stacks(const Findings *findings, Job *job)
{
    const Recording *recording = findings->recording;
    bool is_unexplained = !has_stacks(recording->spectrum) && !findings->is_explained;

    /* The C that cgo or a build script compiles gets hooks, but is no reason to build otherwise. */
    RunLanguage language = { 0 };
    if (is_unexplained && g_hash_table_size(findings->episodes->by_process))
        language = run_language_find(findings->plan, findings->journal);
    if (language.is_compiled) {
        say_not_recorded(&language, job);
    } else {
        if (!has_stacks(recording->spectrum) && lacks_java_agent(findings))
            job_notice(job,
                       "no stacks: this culprit was built without its Java agent; install a JDK "
                       "and ASM (default-jdk-headless and libasm-java), and install it again");
        else if (is_unexplained)
            explain_no_stacks(findings, job);
        explain_gaps(findings, job);
    }
}

void advice_give(const Findings *findings, Job *job)
{
    const Recording *recording = findings->recording;
    if (!findings->plan->needs_no_stacks)
        explain_stacks(findings, job);

    if (recording->status && has_stacks(recording->spectrum) && !recording->spectrum->failed)
        job_notice(
            job, "the command failed, but no recorded test did; culprit log ranks what it printed");

    if (!recording->status && recording->spectrum->failed)
        job_notice(job, "the command succeeded, but a test's own status or output says that it "
                        "failed, so this run counts as red");
    if (launch_exit_code(recording->status) == launch_exit_code(SIGINT) &&
        recording->spectrum->failed)
        job_notice(job, "interrupted: a test that was running counts as failed, with its stack");

    unsigned compiled = findings->journal->compiled;
    if (compiled && !findings->plan->workspace)
        job_notice(job,
                   "%u file%s built here will keep the hooks; clean before a release or a "
                   "benchmark, or use --scratch",
                   compiled, text_plural(compiled));
}
