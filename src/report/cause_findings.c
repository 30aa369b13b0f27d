#include "report/cause_findings.h"

#include "base/date.h"
#include "base/text.h"

#define SHOWN_HUNKS 5

/* "the 3 failing tests pass" */
static char *say_passing(const Verdict *verdict, const Cause *cause)
{
    const Failures *failures = verdict->failures;
    unsigned count = cause->tests->len;
    if (!count)
        return g_strdup(failures && failures->all->len &&
                                failures_at(failures, 0)->scope == FAILURE_BUILD
                            ? "it builds"
                            : "the command passes");
    if (count == 1)
        return g_strdup_printf("%s passes", (const char *)cause->tests->pdata[0]);
    bool is_all = failures && count == failures->all->len;
    return g_strdup_printf("%s%u failing tests pass", is_all ? "the " : "", count);
}

static const char *say_mending(const Verdict *verdict, const Cause *cause)
{
    if (verdict->causes->is_tried || commit_is_same(&cause->commit, &verdict->causes->bad))
        return "";
    if (cause->mends == MENDS_YES)
        return " The same revert works on the failing code.";
    if (cause->mends == MENDS_NO)
        return " On the failing code, that revert is not enough.";
    return verdict->causes->is_stopped
               ? ""
               : " That was tested at the first bad commit; the lines were later moved or edited.";
}

static char *say_change(const Verdict *verdict, const Cause *cause)
{
    g_autofree char *passing = say_passing(verdict, cause);
    unsigned count = cause->hunks->len;
    g_autofree char *these =
        count > 1 ? g_strdup_printf("these %u hunks", count) : g_strdup("this change");
    if (cause->hunks_certainty == CERTAINTY_PROVEN)
        return g_strdup_printf("Proven: without %s %s, and with %s the failure is back.%s", these,
                               passing, count > 1 ? "them" : "it", say_mending(verdict, cause));
    return g_strdup_printf("Likely, but not proven: without %s %s.%s", these, passing,
                           say_mending(verdict, cause));
}

static void add_changes(GArray *findings, const Verdict *verdict, const Cause *cause,
                        unsigned group)
{
    g_autofree char *why = say_change(verdict, cause);
    for (unsigned i = 0; i < MIN(cause->hunks->len, SHOWN_HUNKS); i++) {
        const FaultyHunk *hunk = cause_hunk(cause, i);
        g_autofree char *title =
            g_strdup_printf("%s:%u%s%s", hunk->path, hunk->line, hunk->function ? " in " : "",
                            hunk->function ? hunk->function : "");
        Finding *finding = i ? findings_add(findings, FINDING_CHANGE, title, "Hunk %u of %u.",
                                            i + 1, cause->hunks->len)
                             : findings_add(findings, FINDING_CHANGE, title, "%s", why);
        finding->path = hunk->path;
        finding->line = hunk->line;
        finding->function = hunk->function;
        finding->diff = hunk->diff;
        finding->commit = oid_is_uncommitted(&cause->commit) ? (Oid){ 0 } : cause->commit;
        finding->certainty = certainty_name(cause->hunks_certainty);
        finding->group = group;
        finding->tests = cause->tests->len ? g_ptr_array_ref(cause->tests) : NULL;
    }
}

static char *say_commit(const Verdict *verdict, const Cause *cause)
{
    if (verdict->causes->is_tried)
        return g_strdup("Likely: it made that change, but was not itself tested.");
    if (cause->certainty == CERTAINTY_PROVEN)
        return g_strdup("Proven: it is the first bad commit.");
    if (cause->is_new_test)
        return g_strdup("Likely: it added the failing test, which passes at no earlier commit.");
    if (cause->probability > 0)
        return g_strdup_printf("Likely: it is the first bad commit, with a probability of %d%%.",
                               (int)(cause->probability * 100));
    if (cause == causes_at(verdict->causes, 0) && verdict->causes->candidates->len > 1)
        return g_strdup(
            "Likely: it wrote those lines, but it or the commits around it cannot be tested.");
    return g_strdup(
        "Likely: it is the first commit that was seen to fail, but that is not proven.");
}

static void add_commit(GArray *findings, const Verdict *verdict, const Cause *cause, unsigned group)
{
    const CommitInfo *info = commit_book_get(verdict->book, &cause->commit);
    bool is_uncommitted = oid_is_uncommitted(&cause->commit);
    g_autofree char *title = is_uncommitted ? g_strdup("Uncommitted changes")
                                            : g_strjoin(" ", oid_short(&cause->commit).text,
                                                        info ? info->subject : NULL, NULL);
    g_autofree char *why = say_commit(verdict, cause);
    g_autofree char *by =
        info ? g_strdup_printf(" By %s, %s.", info->author, date_day(info->author_time).text)
             : NULL;
    Finding *finding = findings_add(findings, FINDING_COMMIT, title, "%s%s", why, by ? by : "");
    finding->commit = is_uncommitted ? (Oid){ 0 } : cause->commit;
    finding->author = info ? info->author : NULL;
    finding->certainty = certainty_name(cause->certainty);
    finding->probability = cause->probability;
    finding->is_confirmed = cause->certainty == CERTAINTY_PROVEN;
    finding->rank = group == 1 ? verdict->best[ENGINE_COMMITS].rank : 0;
    finding->group = group;
    finding->tests = cause->tests->len ? g_ptr_array_ref(cause->tests) : NULL;
}

void cause_findings_add(GArray *findings, const Verdict *verdict)
{
    const Cause *cause;
    for (size_t i = 0; (cause = causes_at(verdict->causes, i)); i++) {
        add_changes(findings, verdict, cause, (unsigned)i + 1);
        if (oid_is_set(&cause->commit))
            add_commit(findings, verdict, cause, (unsigned)i + 1);
    }
}

static size_t count_unexplained(const Verdict *verdict)
{
    g_autoptr(GHashTable) explained = g_hash_table_new(g_str_hash, g_str_equal);
    const Cause *cause;
    for (size_t i = 0; (cause = causes_at(verdict->causes, i)); i++)
        for (unsigned test = 0; test < cause->tests->len; test++)
            g_hash_table_add(explained, cause->tests->pdata[test]);

    size_t count = 0;
    for (unsigned i = 0;
         g_hash_table_size(explained) && verdict->failures && i < verdict->failures->all->len; i++)
        count += !g_hash_table_contains(explained, failures_at(verdict->failures, i)->name);
    return count;
}

void cause_findings_add_limits(GArray *findings, const Verdict *verdict)
{
    const Causes *causes = verdict->causes;
    if (causes->failure_rate > 0) {
        Finding *finding = findings_add(
            findings, FINDING_MACHINE, NULL,
            "The failure is flaky: it occurred in %.0f%% of the experiments on the failing code.",
            causes->failure_rate * 100);
        finding->cause = "flaky";
        finding->probability = causes->failure_rate;
    }
    if (causes->is_outside)
        findings_add(findings, FINDING_OUTSIDE, NULL, "No commit is to blame: %s.", causes->problem)
            ->cause = "outside";
    else if (causes->problem)
        findings_add(findings, FINDING_MISSING, NULL, "%s: %s.",
                     causes->is_stopped && causes->all->len ? "The search is incomplete"
                                                            : "No commit is proven",
                     causes->problem)
            ->engine = "bisect";

    size_t unexplained = count_unexplained(verdict);
    if (unexplained)
        findings_add(findings, FINDING_MISSING, NULL,
                     "No cause was found for %zu of the failing tests; pick one with --test NAME.",
                     unexplained)
            ->engine = "bisect";
}
