#include "record/hooks_advice.h"

#include "base/limits.h"
#include "base/pattern.h"
#include "base/reader.h"
#include "probes/native/layout.h"

static bool log_has(const Findings *findings, const char *expression)
{
    g_autoptr(Pattern) pattern = pattern_builtin(expression);
    g_autoptr(Reader) reader = reader_new(findings->recording->log, LIMIT_LOG_LINE_BYTES, NULL);
    for (Line line; reader && reader_next(reader, &line);)
        if (pattern_find(pattern, line.text, 0))
            return true;
    return false;
}

static bool probe_left(const Findings *findings, const char *name)
{
    g_autofree char *path = g_build_filename(findings->journal->folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static bool links_statically(const Journal *journal)
{
    for (unsigned i = 0; i < journal->all->len; i++) {
        const Process *process = journal->all->pdata[i];
        const char *const *words = (const char *const *)process->words;
        if (g_str_has_prefix(process_program(process), "ld") && g_strv_contains(words, "-static") &&
            g_strcmp0(process_option(process, "-o"), "conftest") != 0)
            return true;
    }
    return false;
}

void hooks_advice_explain_silence(const Findings *findings, Job *job)
{
    if (!findings->journal->compiled) {
        job_notice(job, "no stacks: the command compiled none of the project's C or C++ into the "
                        "copy; put the build first, as in culprit run --full-stacks -- sh -c "
                        "'make && ./test', or leave out --full-stacks");
    } else if (links_statically(findings->journal)) {
        job_notice(job, "no stacks: the hooks do not work in a static program; link the tests "
                        "without -static, or leave out --full-stacks");
    } else if (findings->recording->status) {
        job_notice(job, "no stacks: the command failed before any test that it built had run; "
                        "culprit log ranks what it printed");
    } else {
        job_notice(job, "no stacks: the command built the project, and ran none of it; the copy "
                        "is not kept, so build and test in one command");
    }
}

static void explain_losses(const Findings *findings, Job *job)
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
    if (findings->episodes->losses & TREE_WAS_FLATTENED)
        job_notice(job,
                   "a test made too many different stacks, and its later ones lack their callers");
    if (findings->episodes->losses & TREE_WAS_FULL)
        job_notice(job,
                   "some stacks are missing for lack of room; set TMPDIR to use another folder");

    GHashTable *files = omissions->unhooked;
    g_autoptr(GList) unhooked = g_list_sort(g_hash_table_get_keys(files), (GCompareFunc)strcmp);
    unsigned count = g_list_length(unhooked);
    if (count)
        job_notice(job,
                   "%u source file%s not compiled again with hooks, and cannot be suspect: %s%s; "
                   "begin the command with a clean build",
                   count, count == 1 ? " was" : "s were", (const char *)unhooked->data,
                   count > 1 ? ", ..." : "");
}

static void explain_installing(const Findings *findings, Job *job)
{
    if (probe_left(findings, UNCONFINED_NAME) && findings->journal->compiled)
        job_notice(job, "WARNING: the command installs or copies what it builds, and this system "
                        "has no Landlock to keep that in the copy; whatever it put elsewhere has "
                        "hooks, and should be installed again");
    else if (probe_left(findings, CONFINED_NAME) && log_has(findings, "Permission denied"))
        job_notice(job, "--full-stacks blocks installing instrumented files outside the copy; use "
                        "a prefix in the project or in $TMPDIR");
}

void hooks_advice_explain_gaps(const Findings *findings, Job *job)
{
    explain_losses(findings, job);
    explain_installing(findings, job);
}
