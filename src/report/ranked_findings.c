#include "report/ranked_findings.h"

#include "base/date.h"
#include "base/text.h"
#include "investigation/verdict_code.h"

#define SHOWN_REASONS 2
#define SHOWN_TERMS 4

/* Two reasons that agree in so many first letters would read as a repetition. */
#define SAME_START 12

static const struct {
    const char *subject, *without_evidence, *if_weak, *without_signal;
} engines[] = {
    [ENGINE_SUSPECTS] = { "function", "the run has no stacks",
                          "no failing test ran any of the project's functions",
                          "no test passes and no green run is known, so there is nothing to "
                          "compare with" },
    [ENGINE_COMMITS] = { "commit", "this is not a git repository",
                         "only white space or comments changed since the good commit",
                         "nothing in the failure points to one, and no green run is known" },
    [ENGINE_LOG] = { "log line", "the run has no log", "none stands out" },
    [ENGINE_SIMILAR] = { "similar fix", "the run has no log to search with",
                         "none is close; culprit index adds more" },
};

/* The reasons of one finding, in the order of their strength. */
typedef struct {
    const GArray *findings; /* those before it, which it must not repeat */
    GString *text;
    unsigned count;
} Reasons;

static void reasons_clear(Reasons *reasons)
{
    g_string_free(reasons->text, true);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reasons, reasons_clear)

static void give_reason(Reasons *reasons, const char *reason)
{
    if (!reason || !*reason || reasons->count == SHOWN_REASONS ||
        (reasons->count && strncmp(reasons->text->str, reason, SAME_START) == 0))
        return;
    for (unsigned i = 0; i < reasons->findings->len; i++)
        if (strstr(g_array_index(reasons->findings, Finding, i).why, reason))
            return;
    g_string_append_printf(reasons->text, "%s%s", reasons->count++ ? "; " : "", reason);
}

/* @ranked is of Reason. */
static void give_reasons(Reasons *reasons, const GArray *ranked)
{
    for (unsigned i = 0; i < ranked->len; i++)
        give_reason(reasons, g_array_index(ranked, Reason, i).text);
}

/* What blames the code must not sound surer than it is, so its first words say how sure that is. */
static Finding *add_blamed(GArray *findings, FindingKind kind, const char *title,
                           Certainty certainty, const Reasons *reasons)
{
    static const char *const openings[] = {
        [CERTAINTY_GUESS] = "A guess", [CERTAINTY_LIKELY] = "Likely", [CERTAINTY_PROVEN] = "Proven"
    };
    Finding *finding = findings_add(findings, kind, title, "%s%s%s%s.", openings[certainty],
                                    kind == FINDING_CHANGE ? ", not yet tested" : "",
                                    reasons->count ? ": " : "", reasons->text->str);
    finding->certainty = certainty_name(certainty);
    return finding;
}

static void append_sentence(Finding *finding, const char *sentence)
{
    g_autofree char *before = finding->why;
    finding->why = g_strjoin(" ", before, sentence, NULL);
}

static bool is_said(const GArray *findings, const char *line)
{
    for (unsigned i = 0; i < findings->len; i++) {
        const Finding *finding = &g_array_index(findings, Finding, i);
        if (finding->kind != FINDING_FAILURE && *finding->title &&
            (strstr(finding->title, line) || strstr(line, finding->title)))
            return true;
    }
    return false;
}

void ranked_findings_add_line(GArray *findings, const Verdict *verdict)
{
    const BestRow *pick = &verdict->best[ENGINE_LOG];
    if (pick->lack)
        return;
    const TopLine *line = highlights_line(verdict->highlights, pick->rank - 1);
    g_auto(Reasons) reasons = { findings, g_string_new(NULL) };
    give_reason(&reasons, pick->is_confirmed ? "confirmed by the user" : NULL);
    for (unsigned i = 0; i < line->reasons->len; i++)
        give_reason(&reasons, line->reasons->pdata[i]);

    const Failures *failures = verdict->failures;
    const Failure *first = failures && failures->all->len ? failures_at(failures, 0) : NULL;
    bool has_own_message = first && first->scope != FAILURE_COMMAND && first->message;
    bool is_aside = !pick->is_confirmed && (has_own_message || is_said(findings, line->message));
    Certainty certainty = pick->is_confirmed ? CERTAINTY_LIKELY : CERTAINTY_GUESS;
    Finding *finding = findings_add(findings, FINDING_LOG, line->message, "%s at line %u%s%s.",
                                    certainty ? "Likely the cause," : "A guess at the cause,",
                                    line->line, reasons.count ? ": " : "", reasons.text->str);
    finding->is_aside = is_aside;
    finding->certainty = certainty_name(certainty);
    finding->rank = pick->rank;
    finding->is_confirmed = pick->is_confirmed;
    finding->log = line->log;
    finding->log_line = line->line;
    finding->quote = line->message;
    finding->digest = run_log_digest(verdict->log, line->log);
    finding->path = verdict->crash.path;
    finding->line = verdict->crash.line;
}

static void add_change(GArray *findings, const Verdict *verdict)
{
    const SuspectHunk *hunk = verdict->change;
    g_autofree char *title =
        g_strdup_printf("%s:%u%s%s", hunk->path, hunk->line, hunk->function ? " in " : "",
                        hunk->function ? hunk->function : "");
    g_auto(Reasons) reasons = { findings, g_string_new(NULL) };
    give_reasons(&reasons, hunk->reasons);
    Finding *finding =
        add_blamed(findings, FINDING_CHANGE, title, verdict->change_certainty, &reasons);
    finding->path = hunk->path;
    finding->line = hunk->line;
    finding->function = hunk->function;
    finding->diff = hunk->diff;
    if (!oid_is_uncommitted(&hunk->commit))
        finding->commit = hunk->commit;
}

static char *say_counts(const Suspects *suspects, const Suspect *suspect)
{
    GString *text = g_string_new(NULL);
    unsigned failing = suspects->failing->len, passing = suspects->spectrum->passed;
    g_string_printf(text, "it ran in %u of %u failing", suspect->counts.ef, failing);
    if (passing)
        g_string_append_printf(text, " and %u of %u passing", suspect->counts.ep, passing);
    g_string_append_printf(text, " test%s", text_plural(failing + passing));
    return g_string_free(text, false);
}

static void add_function(GArray *findings, const Verdict *verdict)
{
    const BlamedFunction *function = &verdict->function;
    const BestRow *pick = &verdict->best[ENGINE_SUSPECTS];
    const Suspect *suspect = pick->rank ? suspects_at(verdict->suspects, pick->rank - 1) : NULL;
    g_autofree char *counts = suspect ? say_counts(verdict->suspects, suspect) : NULL;
    bool is_by_experiment = function->holds_change && !verdict->change;

    g_auto(Reasons) reasons = { findings, g_string_new(NULL) };
    give_reason(&reasons, pick->is_confirmed ? "confirmed by the user" : NULL);
    give_reason(&reasons, is_by_experiment ? "it contains the change" : NULL);
    give_reason(&reasons, function->has_crashed ? "the crash is in it" : NULL);
    give_reason(&reasons, counts);
    give_reason(&reasons, suspect && !function->has_crashed ? suspect->reason : NULL);
    if (function->ranked && !counts && !function->holds_change)
        give_reasons(&reasons, function->ranked->reasons);
    if (function->holds_change && (function->certainty || !reasons.count) && !is_by_experiment)
        give_reason(&reasons, "it contains the change");

    Finding *finding =
        add_blamed(findings, FINDING_FUNCTION, function->name, function->certainty, &reasons);
    /* Beside a change that is in no function, a guess at one would begin another story. */
    bool is_elsewhere = verdict->change && !function->holds_change && !function->has_crashed;
    finding->is_aside = is_by_experiment || (is_elsewhere && !function->certainty);
    finding->path = function->place.path;
    finding->line = function->place.line;
    finding->function = function->own_name;
    finding->is_foreign = function->is_foreign;
    finding->rank = pick->rank;
    finding->is_confirmed = pick->is_confirmed;
}

void ranked_findings_add_code(GArray *findings, const Verdict *verdict)
{
    if (verdict->change)
        add_change(findings, verdict);
    if (verdict->function.name)
        add_function(findings, verdict);
}

static char *say_confirmation(const Confirmation *confirmed)
{
    if (!confirmed->is_bisected)
        return g_strdup("confirmed by the user");
    return g_strconcat("bisection found it to be the first bad commit ",
                       confirmed->other_command ? "for another command: " : "in an earlier run",
                       confirmed->other_command, NULL);
}

void ranked_findings_add_commit(GArray *findings, const Verdict *verdict)
{
    const BestRow *pick = &verdict->best[ENGINE_COMMITS];
    if (pick->lack)
        return;
    g_auto(Reasons) reasons = { findings, g_string_new(NULL) };
    if (oid_is_set(&verdict->confirmed.commit)) {
        g_autofree char *confirmation = say_confirmation(&verdict->confirmed);
        g_string_assign(reasons.text, confirmation);
        reasons.count++;
    } else {
        give_reasons(&reasons, suspect_commit_at(verdict->commits, pick->rank - 1)->reasons);
        give_reason(&reasons, verdict->change && !reasons.count ? "it made that change" : NULL);
    }

    bool is_uncommitted = oid_is_uncommitted(&verdict->commit);
    const CommitInfo *info =
        is_uncommitted ? NULL : commit_book_get(verdict->book, &verdict->commit);
    g_autofree char *title = is_uncommitted ? g_strdup("Uncommitted changes")
                                            : g_strjoin(" ", oid_short(&verdict->commit).text,
                                                        info ? info->subject : NULL, NULL);
    Finding *finding = add_blamed(findings, FINDING_COMMIT, g_strchomp(title),
                                  verdict->commit_certainty, &reasons);
    if (info) {
        g_autofree char *by =
            g_strdup_printf("By %s, %s.", info->author, date_day(info->author_time).text);
        append_sentence(finding, by);
        finding->author = info->author;
    }
    if (!is_uncommitted)
        finding->commit = verdict->commit;
    finding->rank = pick->rank;
    finding->is_confirmed = pick->is_confirmed;
}

static char *say_likeness(const Verdict *verdict, const Match *match)
{
    Likeness likeness = verdict_likeness(verdict, match);
    if (likeness == LIKENESS_LINES || likeness == LIKENESS_NAME)
        return g_strdup_printf("an earlier fix %s %s",
                               likeness == LIKENESS_LINES ? "of" : "that names",
                               verdict->function.own_name);

    GString *text = g_string_new("an earlier bug that shares words with this failure");
    for (unsigned i = 0; i < MIN(match->terms->len, SHOWN_TERMS); i++)
        g_string_append_printf(text, "%s%s", i ? ", " : ": ", (const char *)match->terms->pdata[i]);
    return g_string_free(text, false);
}

static void add_similar(GArray *findings, const Verdict *verdict)
{
    const BestRow *pick = &verdict->best[ENGINE_SIMILAR];
    const Match *match = verdict->similar->matches->pdata[pick->rank - 1];
    const Bug *bug = match->bug;
    g_autofree char *title = g_strjoin(" ", bug->number ? bug->number : "", bug->title, NULL);
    g_autofree char *likeness = say_likeness(verdict, match);
    g_auto(Reasons) reasons = { findings, g_string_new(NULL) };
    give_reason(&reasons, pick->is_confirmed ? "confirmed by the user" : NULL);
    give_reason(&reasons, likeness);

    Finding *finding =
        add_blamed(findings, FINDING_SIMILAR, g_strstrip(title),
                   pick->is_confirmed ? CERTAINTY_LIKELY : CERTAINTY_GUESS, &reasons);
    if (bug->fix_commit)
        oid_parse(slice_of(bug->fix_commit), &finding->commit);
    finding->url = bug->url;
    finding->key = verdict_bug_key(bug);
    finding->rank = pick->rank;
    finding->is_confirmed = pick->is_confirmed;
}

static void add_agreements(GArray *findings, const Verdict *verdict)
{
    size_t rank = verdict->best[ENGINE_SUSPECTS].rank, named = verdict->mentioned;
    if (named) {
        const Mention *mention = &verdict->mention;
        Slice name = links_identifier(suspects_at(verdict->suspects, named - 1)->name);
        g_autofree char *place =
            named > rank ? g_strdup_printf(" (number %zu in culprit suspects)", named) : NULL;
        Finding *finding =
            findings_add(findings, FINDING_AGREEMENT, NULL,
                         mention->is_crash ? "The crash at log line %u passes through %.*s%s."
                                           : "Log line %u names %.*s%s.",
                         mention->line, (int)name.len, name.data, place ? place : "");
        finding->is_aside = true;
        finding->log = mention->log;
        finding->log_line = mention->line;
    }
    if (verdict->commit_wrote_function) {
        Finding *finding =
            findings_add(findings, FINDING_AGREEMENT, NULL, "The commit wrote lines of %s.",
                         verdict->function.own_name);
        finding->is_aside = true;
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
    case LACK_SIGNAL:
        return engines[engine].without_signal;
    default:
        return engines[engine].if_weak;
    }
}

/* A reader must know why nothing is blamed, and of an engine that broke. */
static bool lack_matters(const Verdict *verdict, Engine engine)
{
    if (verdict->best[engine].lack == LACK_FAILED || engine == ENGINE_COMMITS)
        return true;
    return engine == ENGINE_SUSPECTS && !verdict->change &&
           verdict->best[engine].lack != LACK_EVIDENCE;
}

static void add_missing(GArray *findings, Engine engine, bool is_aside, const char *subject,
                        const char *why)
{
    Finding *finding = findings_add(findings, FINDING_MISSING, NULL, "%s %s.", subject, why);
    finding->engine = engine_command(engine);
    finding->is_aside = is_aside;
}

/* The engines that have no row, and what the others lacked. */
static void add_lacks(GArray *findings, const Verdict *verdict)
{
    for (Engine engine = 0; engine < ENGINE_COUNT; engine++) {
        g_autofree char *subject = g_strdup_printf("No %s:", engines[engine].subject);
        if (verdict->best[engine].lack && verdict->best[engine].lack != LACK_SETTLED)
            add_missing(findings, engine, !lack_matters(verdict, engine), subject,
                        lack_of(verdict, engine));
    }

    const SuspectCommits *commits =
        verdict->best[ENGINE_COMMITS].is_confirmed || verdict->causes ? NULL : verdict->commits;
    for (unsigned i = 0; commits && i < commits->remarks->len; i++)
        add_missing(findings, ENGINE_COMMITS, true, "For commits,", commits->remarks->pdata[i]);
    if (verdict->highlights && !verdict->highlights->passed)
        add_missing(findings, ENGINE_LOG, true,
                    "No passing log:", "the line is a guess from error words");
}

/* Beside a cause that experiments have found, what the guesses agree on or lack is of no use. */
void ranked_findings_add_rest(GArray *findings, const Verdict *verdict)
{
    if (!verdict->best[ENGINE_SIMILAR].lack)
        add_similar(findings, verdict);
    if (causes_at(verdict->causes, 0))
        return;
    add_agreements(findings, verdict);
    add_lacks(findings, verdict);
}
