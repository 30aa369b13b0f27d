#include "report/findings.h"

#include "base/secrets.h"
#include "base/text.h"
#include "record/stored_command.h"
#include "report/cause_findings.h"
#include "report/ranked_findings.h"
#include "report/surroundings_report.h"

#define NAMED_TESTS 3

/* Long enough to stay unique in a very large history. */
#define TYPED_HASH_SIZE 12

static const struct {
    const char *name, *label;
} kinds[] = {
    [FINDING_CHANGE] = { "change", "Change" },    [FINDING_FAILURE] = { "failure", "Failed" },
    [FINDING_SUCCESS] = { "success", "Passed" },  [FINDING_TEST] = { "test", "Error" },
    [FINDING_MACHINE] = { "machine", "Machine" }, [FINDING_FUNCTION] = { "function", "Function" },
    [FINDING_COMMIT] = { "commit", "Commit" },    [FINDING_LOG] = { "log", "Log" },
    [FINDING_SIMILAR] = { "similar", "Similar" }, [FINDING_AGREEMENT] = { "agreement", "Agrees" },
    [FINDING_MISSING] = { "missing", "Missing" }, [FINDING_NEXT] = { "next", "Next" },
    [FINDING_CRASH] = { "crash", "Crash" },       [FINDING_OUTSIDE] = { "machine", "Outside" },
};

static const struct {
    const char *name, *why;
} causes[] = {
    [MACHINE_MEMORY] = { "memory",
                         "Out of memory: the code may be fine, unless it allocates too much." },
    [MACHINE_DISK] = { "disk", "The disk or a quota is full, so the code may be fine." },
    [MACHINE_TIMEOUT] = { "timeout", "Timed out: either the machine was slow, or the code hangs." },
    [MACHINE_KILLED] = { "killed", "A process was killed by SIGKILL, often a sign of the OOM "
                                   "killer or a time limit." },
    [MACHINE_VERSION] = { "version" },
    [MACHINE_FLAKY] = { "flaky" },
    [MACHINE_OUTSIDE] = { "outside" },
};

const char *finding_kind_name(FindingKind kind)
{
    return kinds[kind].name;
}

const char *finding_kind_label(FindingKind kind)
{
    return kinds[kind].label;
}

static void finding_clear(void *finding)
{
    g_free(((Finding *)finding)->title);
    g_free(((Finding *)finding)->why);
    g_clear_pointer(&((Finding *)finding)->tests, g_ptr_array_unref);
}

Finding *findings_add(GArray *findings, FindingKind kind, const char *title, const char *why, ...)
{
    va_list args;
    va_start(args, why);
    Finding finding = { kind, g_strdup(title ? title : ""), g_strdup_vprintf(why, args) };
    va_end(args);
    if (kind == FINDING_CRASH || kind == FINDING_MACHINE || kind == FINDING_OUTSIDE)
        finding.certainty = certainty_name(CERTAINTY_LIKELY);
    g_array_append_val(findings, finding);
    return &g_array_index(findings, Finding, findings->len - 1);
}

static void append_tests(GString *why, const Failures *failures)
{
    size_t count = failures->all->len, failed = count + failures->left_out,
           all = failed + failures->passed;
    /* Some runners do not tell of the tests that pass. */
    g_string_append_printf(why, "; %zu", failed);
    if (failures->passed)
        g_string_append_printf(why, " of %zu", all);
    g_string_append_printf(why, " test%s failed", text_plural(all));

    /* Those with a message are named beside it. */
    if (failures_at(failures, 0)->message && !failures->left_out)
        return;
    g_string_append(why, failures->left_out ? "; this verdict covers only " : ": ");
    for (size_t i = 0; i < MIN(count, NAMED_TESTS); i++)
        g_string_append_printf(why, "%s%s", i ? ", " : "", failures_at(failures, i)->name);
    if (count > NAMED_TESTS)
        g_string_append_printf(why, " and %zu more", count - NAMED_TESTS);
}

static void add_outcome(GArray *findings, const Verdict *verdict)
{
    const Run *run = verdict->run;
    g_autoptr(GString) why = g_string_new(NULL);
    if (run->id)
        g_string_printf(why, "Run %" G_GINT64_FORMAT, run->id);
    else
        g_string_assign(why, "The run");
    if (run->outcome == RUN_INTERRUPTED)
        g_string_append(why, " was interrupted");
    else if (run->command)
        g_string_append_printf(why, " ended with status %d", run->status);
    else
        g_string_append(why, " was read from files");
    if (run->commit)
        g_string_append_printf(why, " at %.*s", OID_SHORT_SIZE, run->commit);
    if (run->is_dirty)
        g_string_append(why, ", with uncommitted changes");
    if (verdict->failures && failures_has_tests(verdict->failures))
        append_tests(why, verdict->failures);

    Finding *finding =
        findings_add(findings, run->outcome == RUN_GREEN ? FINDING_SUCCESS : FINDING_FAILURE,
                     run->command ? run->command : run->title, "%s.", why->str);
    if (run->commit)
        oid_parse(slice_of(run->commit), &finding->commit);
}

static void append_place(GString *text, const Failure *failure)
{
    g_string_append(text, failure->path);
    if (failure->line)
        g_string_append_printf(text, ":%u", failure->line);
}

static void set_place(Finding *finding, const Verdict *verdict, const Failure *failure)
{
    const char *file = verdict_file_of(verdict, failure);
    finding->path = file ? file : failure->path;
    finding->line = failure->line;
    finding->is_foreign = failure->path && !file;
}

/* A relative path that the repository lacks was only quoted by the test, or its file is gone. */
static bool has_true_place(const Verdict *verdict, const Failure *failure)
{
    return failure->path &&
           (verdict_file_of(verdict, failure) || g_path_is_absolute(failure->path));
}

static void append_leak(GString *why, const Failure *failure)
{
    if (function_is_allocator(failure->site)) {
        g_string_append_printf(why,
                               ". Its stack ends in the wrapper %s; for the caller, set "
                               "ASAN_OPTIONS=fast_unwind_on_malloc=0",
                               failure->site);
        return;
    }
    append_place(g_string_append(why, "; the memory was allocated at "), failure);
    if (failure->site)
        g_string_append_printf(why, " in %s", failure->site);
}

/* pytest's names begin with their file, which the place would say again. */
static const char *name_beside_place(const Failure *failure)
{
    const char *end = failure->path && g_str_has_prefix(failure->name, failure->path)
                          ? failure->name + strlen(failure->path)
                          : "";
    return g_str_has_prefix(end, "::") ? end + strlen("::") : failure->name;
}

static void add_group(GArray *findings, const Verdict *verdict, unsigned group, unsigned count)
{
    const Failures *failures = verdict->failures;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (unsigned i = 0; i < failures->all->len; i++)
        if (failures_at(failures, i)->group == group)
            g_ptr_array_add(names, failures_at(failures, i)->name);
    const Failure *first = names->len ? failures_find(failures, names->pdata[0]) : NULL;
    if (!first || (count == 1 && !first->message))
        return;

    g_autoptr(GString) why = g_string_new("In ");
    if (first->scope == FAILURE_TEST)
        g_string_append(why, name_beside_place(first));
    else
        g_string_append(why, first->scope == FAILURE_BUILD ? "the build" : "the command's output");
    bool is_leak = first->path && failure_is_leak(first);
    if (has_true_place(verdict, first) && !is_leak && first != verdict_crashed(verdict))
        append_place(g_string_append(why, ", at "), first);
    if (names->len > 1)
        g_string_append_printf(why, "; %u more fail%s the same way", names->len - 1,
                               names->len > 2 ? "" : "s");
    if (is_leak)
        append_leak(why, first);
    if (group == VERDICT_GROUPS && count > VERDICT_GROUPS)
        g_string_append_printf(why, ". Others fail in %u more way%s; pick one with --test NAME",
                               count - VERDICT_GROUPS, text_plural(count - VERDICT_GROUPS));

    const char *title = first->message ? first->message : first->kind;
    Finding *finding =
        findings_add(findings, FINDING_TEST, title ? title : "No message", "%s.", why->str);
    if (!is_leak || !function_is_allocator(first->site))
        set_place(finding, verdict, first);
    finding->group = group;
    finding->tests = first->scope == FAILURE_TEST ? g_steal_pointer(&names) : NULL;
}

static void add_groups(GArray *findings, const Verdict *verdict)
{
    unsigned count = 0;
    for (unsigned i = 0; i < verdict->failures->all->len; i++)
        count = MAX(count, failures_at(verdict->failures, i)->group);
    for (unsigned group = 1; group <= MIN(count, VERDICT_GROUPS); group++)
        add_group(findings, verdict, group, count);
}

static void add_crash(GArray *findings, const Verdict *verdict, const Failure *failure)
{
    /* Where a report names no function, the site is the file. */
    const char *function = failure->site;
    if (function && failure->path && strchr(function, '.') &&
        g_str_has_suffix(failure->path, function))
        function = NULL;
    g_autoptr(GString) title = g_string_new(failure->path);
    if (failure->path && failure->line)
        g_string_append_printf(title, ":%u", failure->line);
    if (function)
        g_string_append_printf(title, "%s%s", title->len ? " in " : "", function);

    Finding *finding = findings_add(findings, FINDING_CRASH, title->str, "Where %s crashed (%s)%s.",
                                    failure->scope == FAILURE_TEST ? failure->name : "the command",
                                    failure->kind ? failure->kind : "a signal",
                                    failure->path ? "" : "; build with -g for the line");
    set_place(finding, verdict, failure);
    finding->function = function;
}

static Finding *add_flaky(GArray *findings, const MachineFault *fault)
{
    const GPtrArray *tests = fault->tests;
    g_autofree char *subject = tests->len > 1 ? g_strdup_printf("It and %u more", tests->len - 1)
                                              : g_strdup(tests->len ? "It" : "The command");
    return findings_add(
        findings, FINDING_MACHINE, tests->len ? tests->pdata[0] : NULL,
        "%s passed in run %" G_GINT64_FORMAT " and failed in run %" G_GINT64_FORMAT
        ", both at %s with no change: a flaky test, or a change outside the repository.",
        subject, fault->passed_in, fault->failed_in, oid_short(&fault->commit).text);
}

static Finding *add_outside(GArray *findings, const MachineFault *fault)
{
    g_autofree char *changes = differences_summarise(fault->differences);
    return findings_add(findings, FINDING_OUTSIDE, NULL,
                        "Since green run %" G_GINT64_FORMAT "%s: %s.", fault->passed_in,
                        fault->is_same_code ? ", at the same commit" : "", changes);
}

static void add_machine(GArray *findings, const Verdict *verdict, const MachineFault *fault)
{
    g_autofree char *ending = g_strdup_printf("exit status %d", verdict->run->status);
    Finding *finding;
    if (fault->cause == MACHINE_FLAKY)
        finding = add_flaky(findings, fault);
    else if (fault->cause == MACHINE_OUTSIDE)
        finding = add_outside(findings, fault);
    else if (fault->cause == MACHINE_VERSION)
        finding = findings_add(findings, FINDING_MACHINE, fault->quote,
                               "%s was %s in the last green run, and is now %s.", fault->tool,
                               fault->was, fault->is);
    else
        finding = findings_add(findings, FINDING_MACHINE, fault->quote ? fault->quote : ending,
                               "%s", causes[fault->cause].why);
    finding->cause = causes[fault->cause].name;
    finding->log = fault->log;
    finding->log_line = fault->line;
    finding->quote = fault->quote;
    finding->commit = fault->commit;
    finding->tests = fault->tests ? g_ptr_array_ref(fault->tests) : NULL;
    finding->differences = fault->differences;
}

/* The command works as it is typed. */
static char *next_command(const Verdict *verdict, const Programs *programs, const char **why)
{
    const char *culprit = programs->culprit, *git = programs->git;
    g_assert(verdict->run || verdict->next == NEXT_RECORD);
    switch (verdict->next) {
    case NEXT_RECORD:
        *why = "Record the tests, as in culprit run -- make check.";
        return g_strdup("culprit run --help");
    case NEXT_KEEP_RUNNING:
        *why = "Run this after your next change; a failure will be compared with this run.";
        return g_strdup_printf("%s %s", culprit, run_request_line(verdict->run));
    case NEXT_OLDER_RED:
        *why = "This run has no failure to explain; that command shows the last one that failed.";
        return g_strdup_printf("%s report --run %" G_GINT64_FORMAT, culprit, verdict->older_red);
    case NEXT_SHOW_COMMIT:
        *why = "It shows the whole commit.";
        return g_strdup_printf("%s show %.*s", git, TYPED_HASH_SIZE,
                               oid_hex(&verdict->commit).text);
    case NEXT_RETRY:
        *why = "Fix the problem with the machine, then try again before you blame the code.";
        if (verdict->run->outcome == RUN_INTERRUPTED)
            *why = "Let it finish; if a test hangs, add --timeout.";
        return g_strdup_printf("%s %s", culprit, run_request_line(verdict->run));
    case NEXT_SHOW_CHANGES:
        *why = "It shows the uncommitted changes.";
        return g_strdup_printf("%s diff HEAD", git);
    case NEXT_UNSHALLOW:
        *why = "The culprit may be older than this shallow clone.";
        return g_strdup_printf("%s fetch --unshallow", git);
    case NEXT_PROVE:
    case NEXT_RESUME:
        *why = verdict->next == NEXT_PROVE
                   ? "This command proves which lines broke it, by testing a copy of the tree."
                   : "It resumes the search where it stopped.";
        if (!verdict->run->id)
            return g_strdup_printf("%s why -- %s", culprit, verdict->run->command);
        return g_strdup_printf("%s why --run %" G_GINT64_FORMAT, culprit, verdict->run->id);
    case NEXT_OPEN:
        *why = verdict->run->id ? "It opens this run in the workbench."
                                : "Recording the tests with culprit run gives more evidence.";
        if (!verdict->run->id)
            return g_strdup("culprit run --help");
        return g_strdup_printf("%s --run %" G_GINT64_FORMAT, culprit, verdict->run->id);
    }
    g_assert_not_reached();
}

static void mask(SecretMasker *masker, char **text)
{
    g_autofree char *plain = *text;
    *text = secret_masker_quote(masker, plain);
}

static GArray *findings_new(void)
{
    GArray *findings = g_array_new(false, false, sizeof(Finding));
    g_array_set_clear_func(findings, finding_clear);
    return findings;
}

/* Leaves in @findings those that are aside, or those that are not, and masks their secrets. */
static GArray *finish(GArray *findings, bool is_aside)
{
    g_autoptr(SecretMasker) masker = secret_masker_new();
    for (unsigned i = findings->len; i-- > 0;)
        if (g_array_index(findings, Finding, i).is_aside != is_aside)
            g_array_remove_index(findings, i);
    for (unsigned i = 0; i < findings->len; i++) {
        mask(masker, &g_array_index(findings, Finding, i).title);
        mask(masker, &g_array_index(findings, Finding, i).why);
    }
    return findings;
}

/* Of a command that names no test, the message is one line of the log, and the ranked one another.
 */
static bool is_said_by_log(const Verdict *verdict)
{
    const Failure *first = verdict->failures->all->len ? failures_at(verdict->failures, 0) : NULL;
    const BestRow *line = &verdict->best[ENGINE_LOG];
    if (!first || first->scope != FAILURE_COMMAND || !first->message || line->lack ||
        failure_is_leak(first))
        return false;
    const char *ranked = highlights_line(verdict->highlights, line->rank - 1)->message;
    return strstr(first->message, ranked) || strstr(ranked, first->message);
}

static void add_blame(GArray *findings, const Verdict *verdict)
{
    ranked_findings_add_code(findings, verdict);
    cause_findings_add(findings, verdict);
    ranked_findings_add_commit(findings, verdict);
}

static void add_story(GArray *findings, const Verdict *verdict)
{
    if (!verdict->run || verdict->run->outcome == RUN_GREEN)
        return;
    for (unsigned i = 0; i < verdict->machine->len; i++)
        add_machine(findings, verdict, verdict->machine->pdata[i]);
    if (verdict->failures && !is_said_by_log(verdict))
        add_groups(findings, verdict);
    if (verdict_crashed(verdict))
        add_crash(findings, verdict, verdict_crashed(verdict));
    ranked_findings_add_line(findings, verdict);
    add_blame(findings, verdict);
    if (verdict->causes)
        cause_findings_add_limits(findings, verdict);
    ranked_findings_add_rest(findings, verdict);
}

GArray *findings_of(const Verdict *verdict, const Programs *programs)
{
    GArray *findings = findings_new();
    if (verdict->run)
        add_outcome(findings, verdict);
    else
        findings_add(findings, FINDING_MISSING, NULL, "No run is recorded here.");
    add_story(findings, verdict);

    const char *why = NULL;
    g_autofree char *command = next_command(verdict, programs, &why);
    bool runs_again = verdict->next == NEXT_KEEP_RUNNING || verdict->next == NEXT_RETRY ||
                      verdict->next == NEXT_PROVE;
    g_autofree char *advice = runs_again ? stored_command_advice(verdict->run->command) : NULL;
    findings_add(findings, FINDING_NEXT, command, "%s%s%s", why, advice ? " " : "",
                 advice ? advice : "");
    return finish(findings, false);
}

GArray *findings_aside(const Verdict *verdict)
{
    GArray *findings = findings_new();
    add_story(findings, verdict);
    return finish(findings, true);
}

GArray *findings_of_blame(const Verdict *verdict)
{
    GArray *findings = findings_new();
    add_blame(findings, verdict);
    return finish(findings, false);
}
