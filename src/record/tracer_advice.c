#include "record/tracer_advice.h"

#include "base/pattern.h"
#include "binary/project_path.h"
#include "record/program.h"

#define HOOKS_INSTEAD "use run --full-stacks, which records C and C++ without tracing"

/* Whether the kernel's file at @path has a match. */
static bool kernel_says(const char *path, const char *expression)
{
    g_autoptr(Pattern) pattern = pattern_builtin(expression);
    g_autofree char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) && pattern_find(pattern, slice_of(text), 0);
}

static void explain_denial(Slice reason, Job *job)
{
    const char *remedy = "allow ptrace (in a container, --cap-add SYS_PTRACE)";
    if (kernel_says("/proc/self/status", "TracerPid:\\s*[1-9]"))
        remedy = "start culprit outside the debugger or strace that follows it";
    else if (kernel_says("/proc/sys/kernel/yama/ptrace_scope", "^[23]"))
        remedy = "have kernel.yama.ptrace_scope set to 1";
    job_notice(
        job,
        "no stacks: tracing is denied (%.*s), so the command ran unrecorded; %s, or " HOOKS_INSTEAD,
        (int)strnlen(reason.data, reason.len), reason.data, remedy);
}

/* The name of the first program that ran and matches, or NULL. */
static const char *find_program(const Journal *journal, const char *expression)
{
    g_autoptr(Pattern) pattern = pattern_builtin(expression);
    for (unsigned i = 0; i < journal->all->len; i++)
        if (pattern_find(pattern, slice_of(process_program(journal->all->pdata[i])), 0))
            return process_program(journal->all->pdata[i]);
    return NULL;
}

/* Go replays what a package printed when it last passed, and runs nothing. */
static bool has_cached_passes(const Findings *findings)
{
    if (!find_program(findings->journal, "^go$"))
        return false;
    g_autoptr(GRefString) results = results_of_input(findings->recording->log);
    return strstr(results, "\\t(cached)") || strstr(results, "\t(cached)");
}

static bool has_compiled(const Journal *journal)
{
    for (unsigned i = 0; i < journal->all->len; i++)
        if (process_is_c_compiler(journal->all->pdata[i]))
            return true;
    return find_program(journal, "^(?:rustc|compile)$"); /* the second is Go's */
}

void tracer_advice_explain_silence(const Findings *findings, Job *job)
{
    const Journal *journal = findings->journal;
    const Entry *denial = journal_find_gap(journal, GAP_DENIED);
    const char *emulator = find_program(journal, "^(?:valgrind|qemu-.*|wine\\d*)$");
    bool has_built = has_compiled(journal);
    if (findings->plan->probes && !escort_is_installed(findings->plan->probes)) {
        job_notice(job, "no stacks: the tracer is for x86-64 only, so the command ran "
                        "unrecorded; " HOOKS_INSTEAD);
    } else if (denial) {
        explain_denial(denial->body, job);
    } else if (emulator) {
        job_notice(job,
                   "no stacks: the tests ran inside %s, where culprit cannot trace them; run them "
                   "directly",
                   emulator);
    } else if (journal_find_gap(journal, GAP_STRIPPED) ||
               journal_find_gap(journal, GAP_UNREADABLE) ||
               journal_find_gap(journal, GAP_OTHER_USER)) {
        return;
    } else if (has_cached_passes(findings) && !findings->recording->status) {
        job_notice(job,
                   "no stacks: go test replayed its cached results, and ran nothing; add -count=1");
    } else if (has_built && findings->recording->status) {
        job_notice(job, "no stacks: the command failed before any test that it built had run; "
                        "culprit log ranks what it printed");
    } else if (has_built) {
        job_notice(job, "no stacks: the command built the project, and ran none of it; now run its "
                        "tests, as in culprit run -- make check");
    } else {
        job_notice(job,
                   "no stacks: nothing ran that was built from the sources under %s; if they are "
                   "elsewhere, name them, as in culprit -C SOURCES run -- make -C BUILD check",
                   findings->plan->root);
    }
}

/* The file or the process that the gap is about, as a new string. */
static char *subject_of(const Entry *gap, const char *root)
{
    if (!gap->body.len)
        return gap->process ? program_name_of(gap->process, root) : g_strdup("a process");
    g_autofree char *path = slice_dup(gap->body);
    char *inside = project_path(root, NULL, path);
    return inside ? inside : g_steal_pointer(&path);
}

void tracer_advice_explain_gaps(const Findings *findings, Job *job)
{
    static const struct {
        Gap gap;
        const char *text;
    } texts[] = {
        { GAP_STRIPPED,
          "is stripped, so its functions are left out; build it without -s or strip" },
        { GAP_UNREADABLE, "is not an x86-64 program, or is not readable, so it ran unrecorded" },
        { GAP_DEBUGGED,
          "was left to a debugger or another tracer, and its later calls are missing" },
        { GAP_SHIELDED, "blocked access to its memory, so its later calls are missing" },
        { GAP_OTHER_USER, "ran as another user, so calls may be missing; to follow it, root needs "
                          "CAP_SYS_PTRACE (in a container, --cap-add SYS_PTRACE)" },
        { GAP_LEAK_CHECK, "ran a leak check before it exited, so its later calls are missing" },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        const Entry *gap = journal_find_gap(findings->journal, texts[i].gap);
        g_autofree char *subject = gap ? subject_of(gap, findings->plan->root) : NULL;
        if (subject)
            job_notice(job, "%s %s", subject, texts[i].text);
    }

    if (findings->recording->spectrum->failed && has_cached_passes(findings))
        job_notice(job, "go test did not run the packages marked (cached), so their passing tests "
                        "are missing; add -count=1");

    if (symbols_omissions(findings->episodes->symbols)->has_undescribed &&
        findings->recording->spectrum->failed)
        job_notice(job, "some code was built without -g, so its files were found by name; -g would "
                        "add inlined functions, and the line of a crash");
}
