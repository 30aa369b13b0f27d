#include "report/findings.h"

#include "base/secrets.h"
#include "base/text.h"
#include "record/stored_command.h"
#include "report/cause_findings.h"
#include "report/surroundings_report.h"

#define NAMED_TESTS 3
#define SHOWN_GROUPS 3
#define SHOWN_TERMS 4

/* Two reasons that agree in so many first letters would read as a repetition. */
#define SAME_START 12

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
                         "Memory ran out, so the code may be sound, unless it asks for too much." },
    [MACHINE_DISK] = { "disk", "The disk or a quota is full, so the code may be sound." },
    [MACHINE_TIMEOUT] = { "timeout",
                          "Time ran out: the machine was slow, or else the code hangs." },
    [MACHINE_KILLED] = { "killed", "A process got SIGKILL, as when memory runs out or a time limit "
                                   "ends it." },
    [MACHINE_VERSION] = { "version" },
    [MACHINE_FLAKY] = { "flaky" },
    [MACHINE_OUTSIDE] = { "outside" },
};

static const struct {
    const char *subject, *without_evidence, *if_weak;
} engines[] = {
    [ENGINE_SUSPECTS] = { "function", "the run has no stacks", "no failing test ran one" },
    [ENGINE_COMMITS] = { "commit", "this is no git repository",
                         "none changed a token since the good commit" },
    [ENGINE_LOG] = { "log line", "the run has no log", "none stands out" },
    [ENGINE_SIMILAR] = { "similar fix", "the run has no log to search with",
                         "none is close; culprit index adds more" },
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
    g_string_append_printf(why, " test%s failed%s", text_plural(all),
                           failures->left_out ? ", and this is about " : ": ");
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

static void add_group(GArray *findings, const Failures *failures, unsigned group, bool is_only)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (unsigned i = 0; i < failures->all->len; i++)
        if (failures_at(failures, i)->group == group)
            g_ptr_array_add(names, failures_at(failures, i)->name);
    const Failure *first = names->len ? failures_find(failures, names->pdata[0]) : NULL;
    if (!first || (is_only && !first->message))
        return;

    g_autoptr(GString) why = g_string_new(NULL);
    g_string_printf(why, "In %s", first->name);
    if (first->path)
        g_string_append_printf(why, ", at %s", first->path);
    if (first->path && first->line)
        g_string_append_printf(why, ":%u", first->line);
    if (names->len > 1)
        g_string_append_printf(why, "; %u more fail%s alike", names->len - 1,
                               names->len > 2 ? "" : "s");
    Finding *finding = findings_add(findings, FINDING_TEST,
                                    first->message ? first->message : first->kind, "%s.", why->str);
    finding->path = first->path;
    finding->line = first->line;
    finding->group = group;
    finding->tests = first->scope == FAILURE_TEST ? g_steal_pointer(&names) : NULL;
}

/* Of a command that names no test, the message is a line of its log, which need not be said twice.
 */
static bool is_said_by_log(const Verdict *verdict)
{
    const Failure *first = verdict->failures->all->len ? failures_at(verdict->failures, 0) : NULL;
    const BestRow *line = &verdict->best[ENGINE_LOG];
    return first && first->scope == FAILURE_COMMAND && first->message && !line->lack &&
           strstr(first->message, highlights_line(verdict->highlights, line->rank - 1)->message);
}

static void add_groups(GArray *findings, const Failures *failures)
{
    unsigned count = 0;
    for (unsigned i = 0; i < failures->all->len; i++)
        count = MAX(count, failures_at(failures, i)->group);
    for (unsigned group = 1; group <= MIN(count, SHOWN_GROUPS); group++)
        add_group(findings, failures, group, count == 1);
    if (count > SHOWN_GROUPS)
        findings_add(findings, FINDING_TEST, NULL,
                     "Tests fail in %u more way%s; --test NAME looks into one.",
                     count - SHOWN_GROUPS, text_plural(count - SHOWN_GROUPS));
}

static void add_crash(GArray *findings, const Failures *failures)
{
    const Failure *failure = NULL;
    for (unsigned i = 0; !failure && i < failures->all->len; i++)
        if (failures_at(failures, i)->has_crashed)
            failure = failures_at(failures, i);
    if (!failure)
        return;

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
                                    failure->name, failure->kind ? failure->kind : "a signal",
                                    failure->path ? "" : "; build with -g for the line");
    finding->path = failure->path;
    finding->line = failure->line;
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

/* The strongest of @reasons, and the next that does not repeat its start. */
static char *best_reasons(const GPtrArray *reasons)
{
    const char *first = reasons->len ? reasons->pdata[0] : "it ranks first";
    for (unsigned i = 1; i < reasons->len; i++)
        if (strncmp(first, reasons->pdata[i], SAME_START) != 0)
            return g_strjoin("; ", first, reasons->pdata[i], NULL);
    return g_strdup(first);
}

static Finding *add_function(GArray *findings, const Verdict *verdict, size_t place)
{
    const Suspects *suspects = verdict->suspects;
    const Suspect *suspect = suspects_at(suspects, place);
    size_t ties = 0;
    for (size_t i = 0; i < suspects->ranked->len; i++)
        ties += i != place && suspects_at(suspects, i)->rank == suspect->rank;
    g_autofree char *tie =
        ties ? g_strdup_printf("; it ties with %zu other%s", ties, text_plural(ties)) : NULL;

    const char *reason = suspect->reason;
    Finding *finding = findings_add(findings, FINDING_FUNCTION, suspect->name,
                                    "It ran in %u of %u failing and %u of %u passing tests%s%s%s.",
                                    suspect->counts.ef, suspects->failing->len, suspect->counts.ep,
                                    suspects->spectrum->passed, reason ? "; " : "",
                                    reason ? reason : "", tie ? tie : "");
    finding->path = verdict->function.path;
    finding->line = verdict->function.line;
    finding->function = suspect_function(suspect);
    return finding;
}

static Finding *add_commit(GArray *findings, const Oid *commit, const char *subject,
                           const char *why)
{
    g_autofree char *title = oid_is_uncommitted(commit)
                                 ? g_strdup("Uncommitted changes")
                                 : g_strdup_printf("%s %s", oid_short(commit).text, subject);
    Finding *finding = findings_add(findings, FINDING_COMMIT, g_strchomp(title), "%c%s.",
                                    g_ascii_toupper(*why), *why ? why + 1 : "");
    if (!oid_is_uncommitted(commit))
        finding->commit = *commit;
    return finding;
}

static Finding *add_ranked_commit(GArray *findings, const Verdict *verdict, size_t place)
{
    const SuspectCommit *suspect = suspect_commit_at(verdict->commits, place);
    g_autoptr(GPtrArray) reasons = g_ptr_array_new();
    for (unsigned i = 0; i < suspect->reasons->len; i++)
        g_ptr_array_add(reasons, g_array_index(suspect->reasons, Reason, i).text);
    g_autofree char *why = best_reasons(reasons);
    return add_commit(findings, &suspect->commit,
                      commit_book_get(verdict->commits->commits, &suspect->commit)->subject, why);
}

static Finding *add_confirmed_commit(GArray *findings, const Confirmation *confirmed)
{
    g_autofree char *found =
        g_strconcat("likely: a search found it to be the first that fails ",
                    confirmed->other_command ? "another command: " : "in an earlier run",
                    confirmed->other_command, NULL);
    return add_commit(findings, &confirmed->commit, confirmed->subject,
                      confirmed->is_bisected ? found : "confirmed by the user");
}

static Finding *add_line(GArray *findings, const Verdict *verdict, size_t place)
{
    const TopLine *line = highlights_line(verdict->highlights, place);
    g_autofree char *why = best_reasons(line->reasons);
    Finding *finding =
        findings_add(findings, FINDING_LOG, line->message, "Line %u: %s.", line->line, why);
    finding->log = line->log;
    finding->log_line = line->line;
    finding->quote = line->message;
    finding->digest = run_log_digest(verdict->log, line->log);
    finding->path = verdict->crash.path;
    finding->line = verdict->crash.line;
    return finding;
}

static Finding *add_similar(GArray *findings, const Verdict *verdict, size_t place)
{
    const Match *match = verdict->similar->matches->pdata[place];
    const Bug *bug = match->bug;
    g_autoptr(GString) shared = g_string_new(NULL);
    for (unsigned i = 0; i < MIN(match->terms->len, SHOWN_TERMS); i++)
        g_string_append_printf(shared, "%s%s", i ? ", " : "", (const char *)match->terms->pdata[i]);
    g_autofree char *title = g_strjoin(" ", bug->number ? bug->number : "", bug->title, NULL);

    Finding *finding = findings_add(
        findings, FINDING_SIMILAR, g_strstrip(title), "It is %s, and shares with this failure: %s.",
        bug->is_commit ? "a commit" : bug_state_name(bug->state), shared->str);
    if (bug->fix_commit)
        oid_parse(slice_of(bug->fix_commit), &finding->commit);
    finding->url = bug->url;
    finding->key = verdict_bug_key(bug);
    return finding;
}

static bool has_hunks(const Verdict *verdict)
{
    return causes_at(verdict->causes, 0) && causes_at(verdict->causes, 0)->hunks->len;
}

/* What blames the code must not sound surer than it is. */
static const char *say_standing(const Verdict *verdict, Engine engine)
{
    if (verdict->best[engine].is_confirmed)
        return "Confirmed by the user. ";
    if (engine == ENGINE_SUSPECTS && has_hunks(verdict))
        return "It holds the change. ";
    return engine == ENGINE_SUSPECTS || engine == ENGINE_COMMITS ? "A guess. " : "";
}

static void add_pick(GArray *findings, const Verdict *verdict, Engine engine)
{
    static Finding *(*const adders[ENGINE_COUNT])(GArray *, const Verdict *,
                                                  size_t) = { add_function, add_ranked_commit,
                                                              add_line, add_similar };
    const BestRow *pick = &verdict->best[engine];
    Finding *finding;
    if (engine == ENGINE_COMMITS && oid_is_set(&verdict->confirmed.commit)) {
        finding = add_confirmed_commit(findings, &verdict->confirmed);
    } else {
        finding = adders[engine](findings, verdict, pick->rank - 1);
        g_autofree char *why = finding->why;
        finding->why = g_strconcat(say_standing(verdict, engine), why, NULL);
    }
    bool holds_change = engine == ENGINE_SUSPECTS && has_hunks(verdict);
    finding->certainty =
        certainty_name(pick->is_confirmed || holds_change ? CERTAINTY_LIKELY : CERTAINTY_GUESS);
    if (holds_change && !pick->is_confirmed)
        finding->certainty = certainty_name(causes_at(verdict->causes, 0)->hunks_certainty);
    finding->rank = pick->rank;
    finding->is_confirmed = pick->is_confirmed;
}

static void add_agreements(GArray *findings, const Verdict *verdict)
{
    size_t rank = verdict->best[ENGINE_SUSPECTS].rank, named = verdict->mentioned;
    if (named) {
        const Mention *mention = &verdict->mention;
        Slice name = links_identifier(suspects_at(verdict->suspects, named - 1)->name);
        g_autofree char *place = named > rank ? g_strdup_printf(", suspect %zu", named) : NULL;
        Finding *finding =
            findings_add(findings, FINDING_AGREEMENT, NULL,
                         mention->is_crash ? "The crash at log line %u passes through %.*s%s."
                                           : "Log line %u names %.*s%s.",
                         mention->line, (int)name.len, name.data, place ? place : "");
        finding->log = mention->log;
        finding->log_line = mention->line;
    }
    if (verdict->commit_wrote_function) {
        Finding *finding =
            findings_add(findings, FINDING_AGREEMENT, NULL, "The commit wrote lines of %s.",
                         suspect_function(suspects_at(verdict->suspects, rank - 1)));
        if (!oid_is_uncommitted(&verdict->commit))
            finding->commit = verdict->commit;
    }
}

static const char *lack_of(const Verdict *verdict, Engine engine)
{
    switch (verdict->best[engine].lack) {
    case LACK_EVIDENCE:
        return engines[engine].without_evidence;
    case LACK_FAILED:
        return verdict->best[engine].error->message;
    case LACK_UNRELATED:
        return "nothing ties this failure to this repository";
    case LACK_RULED_OUT:
        return "all are ruled out";
    default:
        return engines[engine].if_weak;
    }
}

/* The engines that have no row, and what the others lacked. */
static void add_missing(GArray *findings, const Verdict *verdict)
{
    for (Engine engine = 0; engine < ENGINE_COUNT; engine++)
        if (verdict->best[engine].lack && verdict->best[engine].lack != LACK_SETTLED)
            findings_add(findings, FINDING_MISSING, NULL, "No %s: %s.", engines[engine].subject,
                         lack_of(verdict, engine))
                ->engine = engine_command(engine);

    const SuspectCommits *commits =
        verdict->best[ENGINE_COMMITS].is_confirmed || verdict->causes ? NULL : verdict->commits;
    for (unsigned i = 0; commits && i < commits->remarks->len; i++)
        findings_add(findings, FINDING_MISSING, NULL, "For commits, %s.",
                     (const char *)commits->remarks->pdata[i])
            ->engine = engine_command(ENGINE_COMMITS);
    if (verdict->highlights && !verdict->highlights->passed)
        findings_add(findings, FINDING_MISSING, NULL,
                     "No passing log: the line is a guess from error words.")
            ->engine = engine_command(ENGINE_LOG);
}

/* Beside a cause that experiments have found, what the guesses agree on or lack is of no use. */
static void add_rankings(GArray *findings, const Verdict *verdict)
{
    bool has_cause = causes_at(verdict->causes, 0);
    for (Engine engine = 0; engine < ENGINE_COUNT; engine++)
        if (!verdict->best[engine].lack)
            add_pick(findings, verdict, engine);
    if (has_cause)
        return;
    add_agreements(findings, verdict);
    add_missing(findings, verdict);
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
        *why = "After your next change; this run is the baseline for a failure.";
        return g_strdup_printf("%s run -- %s", culprit, verdict->run->command);
    case NEXT_OLDER_RED:
        *why = "This run has nothing to look into; that is the last one that failed.";
        return g_strdup_printf("%s report --run %" G_GINT64_FORMAT, culprit, verdict->older_red);
    case NEXT_SHOW_COMMIT:
        *why = "It shows the whole commit.";
        return g_strdup_printf("%s show %.*s", git, TYPED_HASH_SIZE,
                               oid_hex(&verdict->commit).text);
    case NEXT_RETRY:
        *why = "See to the machine, then try again before you blame the code.";
        if (verdict->run->outcome == RUN_INTERRUPTED)
            *why = "Let it finish; if a test hangs, add --timeout.";
        return g_strdup_printf("%s run -- %s", culprit, verdict->run->command);
    case NEXT_SHOW_CHANGES:
        *why = "It shows the uncommitted changes.";
        return g_strdup_printf("%s diff HEAD", git);
    case NEXT_UNSHALLOW:
        *why = "The culprit may be older than this shallow clone.";
        return g_strdup_printf("%s fetch --unshallow", git);
    case NEXT_PROVE:
    case NEXT_RESUME:
        *why = verdict->next == NEXT_PROVE
                   ? "It proves which lines broke it, by running the tests in a copy of the tree."
                   : "It goes on from where the search stopped.";
        if (!verdict->run->id)
            return g_strdup_printf("%s why -- %s", culprit, verdict->run->command);
        return g_strdup_printf("%s why --run %" G_GINT64_FORMAT, culprit, verdict->run->id);
    case NEXT_OPEN:
        *why = verdict->run->id ? "It opens the evidence." : "A recording has more evidence.";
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

GArray *findings_of(const Verdict *verdict, const Programs *programs)
{
    GArray *findings = g_array_new(false, false, sizeof(Finding));
    g_array_set_clear_func(findings, finding_clear);
    cause_findings_add(findings, verdict);
    if (verdict->run)
        add_outcome(findings, verdict);
    else
        findings_add(findings, FINDING_MISSING, NULL, "No run is recorded here.");

    if (verdict->run && verdict->run->outcome != RUN_GREEN) {
        for (unsigned i = 0; i < verdict->machine->len; i++)
            add_machine(findings, verdict, verdict->machine->pdata[i]);
        if (verdict->causes)
            cause_findings_add_limits(findings, verdict);
        if (verdict->failures && !is_said_by_log(verdict))
            add_groups(findings, verdict->failures);
        if (verdict->failures)
            add_crash(findings, verdict->failures);
        add_rankings(findings, verdict);
    }

    const char *why = NULL;
    g_autofree char *command = next_command(verdict, programs, &why);
    bool runs_again = verdict->next == NEXT_KEEP_RUNNING || verdict->next == NEXT_RETRY ||
                      verdict->next == NEXT_PROVE;
    g_autofree char *advice = runs_again ? stored_command_advice(verdict->run->command) : NULL;
    findings_add(findings, FINDING_NEXT, command, "%s%s%s", why, advice ? " " : "",
                 advice ? advice : "");

    g_autoptr(SecretMasker) masker = secret_masker_new();
    for (unsigned i = 0; i < findings->len; i++) {
        mask(masker, &g_array_index(findings, Finding, i).title);
        mask(masker, &g_array_index(findings, Finding, i).why);
    }
    return findings;
}
