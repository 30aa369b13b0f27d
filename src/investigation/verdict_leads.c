/* The best row of each engine, where they agree, and which engines have none. */
#include "base/text.h"
#include "git/oid.h"
#include "investigation/links.h"
#include "investigation/verdict.h"

#define SAME_START 12
#define SHOWN_TERMS 4
#define CLOSE_TERMS 2
#define NEAR_SUSPECTS 5

/* Each adds and lends a finding for @row, unless the row is too weak. */
typedef json_t *(*LeadFunc)(const Dossier *dossier, const json_t *row, json_t *findings);

/* The strongest, and the next that does not start in the same way. */
static char *reasons_of(const json_t *row)
{
    const json_t *reasons = json_object_get(row, "reasons");
    const char *first = json_string_value(json_array_get(reasons, 0));
    for (size_t i = 1; i < json_array_size(reasons); i++) {
        const char *next = json_string_value(json_array_get(reasons, i));
        if (first && next && strncmp(first, next, SAME_START) != 0)
            return g_strjoin("; ", first, next, NULL);
    }
    return g_strdup(first ? first : "it ranks first");
}

static size_t count_ties(const json_t *ranked, const json_t *row)
{
    size_t ties = 0;
    for (size_t i = 0; i < json_array_size(ranked); i++)
        ties += json_array_get(ranked, i) != row &&
                json_get_number(json_array_get(ranked, i), "rank") == json_get_number(row, "rank");
    return ties;
}

static json_t *lead_function(const Dossier *dossier, const json_t *row, json_t *findings)
{
    const json_t *answer = dossier->answers[ENGINE_SUSPECTS];
    const char *name = json_get_text(row, "name");
    if (!json_get_integer(row, "ef"))
        return NULL;

    size_t ties = count_ties(json_object_get(answer, "suspects"), row);
    g_autofree char *tie =
        ties ? g_strdup_printf("; it ties with %zu other%s", ties, text_plural(ties)) : NULL;
    json_t *finding = finding_add(
        findings, FINDING_FUNCTION, name,
        "It ran in %lld of %lld failing and %lld of %lld passing tests%s.",
        json_get_integer(row, "ef"), json_get_integer(answer, "failed"),
        json_get_integer(row, "ep"), json_get_integer(answer, "passed"), tie ? tie : "");

    Slice function = slice_of(name);
    g_autofree char *path = slice_dup(slice_cut(&function, ':'));
    finding_set_text(finding, "path", path);
    finding_set_text(finding, "function", function.data);
    finding_set_number(finding, "line", json_get_integer(row, "line"));
    return finding;
}

static json_t *add_commit(const json_t *row, const char *why, json_t *findings)
{
    const char *commit = json_get_text(row, "commit");
    g_autofree char *title =
        g_strdup_printf("%.*s %s", OID_SHORT_SIZE, commit, json_get_text(row, "subject"));
    json_t *finding = finding_add(findings, FINDING_COMMIT, g_strstrip(title), "%c%s.",
                                  g_ascii_toupper(*why), why + 1);
    finding_set_text(finding, "commit", commit);
    return finding;
}

/* With a good commit, the range itself is evidence. Without, the ranking would be by age alone. */
static bool ties_no_commit(const Dossier *dossier)
{
    const json_t *answer = dossier->answers[ENGINE_COMMITS];
    return json_is_true(json_object_get(answer, "unrelated")) && !*json_get_text(answer, "good");
}

static json_t *lead_commit(const Dossier *dossier, const json_t *row, json_t *findings)
{
    if (ties_no_commit(dossier))
        return NULL;

    g_autofree char *reasons = reasons_of(row);
    return add_commit(row, reasons, findings);
}

static const json_t *crash_at(const json_t *log, const json_t *line)
{
    const json_t *crashes = json_object_get(log, "crashes");
    for (size_t i = 0; i < json_array_size(crashes); i++) {
        const json_t *crash = json_array_get(crashes, i);
        if (json_equal(json_object_get(crash, "line"), json_object_get(line, "line")) &&
            json_equal(json_object_get(crash, "file"), json_object_get(line, "file")))
            return crash;
    }
    return NULL;
}

static json_t *lead_log(const Dossier *dossier, const json_t *row, json_t *findings)
{
    if (!json_is_true(json_object_get(row, "stands_out")))
        return NULL;

    g_autofree char *reasons = reasons_of(row);
    const char *message = json_get_text(row, "message");
    json_t *finding = finding_add(findings, FINDING_LOG, message, "Line %lld: %s.",
                                  json_get_integer(row, "line"), reasons);
    finding_set_text(finding, "log", json_get_text(row, "file"));
    finding_set_number(finding, "log_line", json_get_integer(row, "line"));
    finding_set_text(finding, "quote", message);
    finding_set_text(finding, "digest",
                     json_get_text(dossier->digests, json_get_text(row, "file")));

    const json_t *crash = crash_at(dossier->answers[ENGINE_LOG], row);
    const json_t *place = json_array_get(json_object_get(crash, "places"), 0);
    finding_set_text(finding, "path", json_get_text(place, "path"));
    finding_set_number(finding, "line", json_get_integer(place, "line"));
    return finding;
}

/* A bug is known by its address or, in a history that has none, by its fix. */
static const char *key_of_bug(const json_t *row)
{
    return json_get_text(row, *json_get_text(row, "url") ? "url" : "fix_commit");
}

static json_t *lead_similar(const Dossier *dossier G_GNUC_UNUSED, const json_t *row,
                            json_t *findings)
{
    const json_t *terms = json_object_get(row, "terms");
    if (json_array_size(terms) < CLOSE_TERMS || g_str_equal(json_get_text(row, "state"), "open"))
        return NULL;

    g_autofree char *shared = json_join(terms, SHOWN_TERMS, ", ");
    g_autofree char *title =
        g_strdup_printf("%s %s", json_get_text(row, "number"), json_get_text(row, "title"));
    json_t *finding = finding_add(
        findings, FINDING_SIMILAR, g_strstrip(title), "It is %s, and shares with this failure: %s.",
        g_str_equal(json_get_text(row, "kind"), "commit") ? "a commit"
                                                          : json_get_text(row, "state"),
        shared);
    finding_set_text(finding, "commit", json_get_text(row, "fix_commit"));
    finding_set_text(finding, "url", json_get_text(row, "url"));
    finding_set_text(finding, "key", key_of_bug(row));
    return finding;
}

static const struct {
    const char *list, *marked_as, *subject, *if_weak;
    LeadFunc lead;
} leads[] = {
    [ENGINE_SUSPECTS] = { "suspects", "function", "function", "no failing test ran one",
                          lead_function },
    [ENGINE_COMMITS] = { "commits", "commit", "commit",
                         "none changed a token since the good commit", lead_commit },
    [ENGINE_LOG] = { "lines", "line", "log line", "none stands out", lead_log },
    [ENGINE_SIMILAR] = { "matches", "bug", "similar fix", "none is close; culprit index adds more",
                         lead_similar },
};

static char *name_of_row(const Dossier *dossier, Engine engine, const json_t *row)
{
    if (engine == ENGINE_LOG)
        return g_strdup_printf("%s:%lld",
                               json_get_text(dossier->digests, json_get_text(row, "file")),
                               json_get_integer(row, "line"));
    return g_strdup(engine == ENGINE_SIMILAR
                        ? key_of_bug(row)
                        : json_get_text(row, engine == ENGINE_COMMITS ? "commit" : "name"));
}

/* "confirmed", "ruled out" or "". */
static const char *mark_of_row(const Dossier *dossier, Engine engine, const json_t *row)
{
    g_autofree char *name = name_of_row(dossier, engine, row);
    for (size_t i = 0; i < json_array_size(dossier->marks); i++) {
        const json_t *mark = json_array_get(dossier->marks, i);
        if (g_str_equal(json_get_text(mark, "subject"), leads[engine].marked_as) &&
            g_str_equal(json_get_text(mark, "name"), name))
            return json_get_text(mark, "mark");
    }
    return "";
}

static json_t *add_first_marked(const Dossier *dossier, Engine engine, const char *mark,
                                json_t *findings)
{
    const json_t *rows = json_object_get(dossier->answers[engine], leads[engine].list);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        json_t *finding = g_str_equal(mark_of_row(dossier, engine, row), mark)
                              ? leads[engine].lead(dossier, row, findings)
                              : NULL;
        if (finding) {
            finding_set_number(finding, "rank", (json_int_t)i + 1);
            return finding;
        }
    }
    return NULL;
}

/* It need not be among the ranked commits at all. */
static json_t *add_confirmed_commit(const Dossier *dossier, json_t *findings)
{
    const json_t *confirmed = dossier->confirmed;
    const char *other = json_get_text(confirmed, "other_command");
    g_autofree char *found =
        g_strconcat("confirmed: a bisection found it to be the first that fails",
                    *other ? " another command: " : "", other, NULL);
    bool is_bisected = g_str_equal(json_get_text(confirmed, "by"), "bisect");
    json_t *finding =
        add_commit(confirmed, is_bisected ? found : "confirmed by the user", findings);
    json_object_set_new(finding, "confirmed", json_true());

    const json_t *rows = json_object_get(dossier->answers[ENGINE_COMMITS], "commits");
    for (size_t i = 0; i < json_array_size(rows); i++)
        if (g_str_equal(json_get_text(json_array_get(rows, i), "commit"),
                        json_get_text(confirmed, "commit")))
            finding_set_number(finding, "rank", (json_int_t)i + 1);
    return finding;
}

static json_t *add_best(const Dossier *dossier, Engine engine, json_t *findings)
{
    if (engine == ENGINE_COMMITS && dossier->confirmed)
        return add_confirmed_commit(dossier, findings);

    json_t *finding = add_first_marked(dossier, engine, "confirmed", findings);
    if (!finding)
        return add_first_marked(dossier, engine, "", findings);
    json_object_set_new(finding, "confirmed", json_true());
    json_object_set_new(finding, "why",
                        json_sprintf("Confirmed by the user. %s", json_get_text(finding, "why")));
    return finding;
}

static const char *why_none(const Dossier *dossier, Engine engine)
{
    g_autoptr(json_t) unused = json_array();
    if (dossier->lacks[engine])
        return dossier->lacks[engine];
    if (engine == ENGINE_COMMITS && ties_no_commit(dossier))
        return "nothing ties this failure to this repository";
    return add_first_marked(dossier, engine, "ruled out", unused) ? "all are ruled out"
                                                                  : leads[engine].if_weak;
}

/* The log may name another of the first few suspects, which is worth as much to know. */
static void add_log_agreement(const Dossier *dossier, const json_t *function, json_t *findings)
{
    const json_t *ranked = json_object_get(dossier->answers[ENGINE_SUSPECTS], "suspects");
    size_t first = (size_t)json_get_integer(function, "rank") - 1;
    for (size_t i = first; i < MIN(json_array_size(ranked), first + NEAR_SUSPECTS); i++) {
        const char *name = json_get_text(json_array_get(ranked, i), "name");
        g_autoptr(GArray) mentions = links_mentions(dossier->answers[ENGINE_LOG], name);
        if (!mentions->len ||
            g_str_equal(mark_of_row(dossier, ENGINE_SUSPECTS, json_array_get(ranked, i)),
                        "ruled out"))
            continue;

        const Mention *mention = &g_array_index(mentions, Mention, 0);
        Slice identifier = links_identifier(name);
        g_autofree char *place = i > first ? g_strdup_printf(", suspect %zu", i + 1) : NULL;
        json_t *finding =
            finding_add(findings, FINDING_AGREEMENT, NULL,
                        mention->is_crash ? "The crash at log line %u passes through %.*s%s."
                                          : "Log line %u names %.*s%s.",
                        mention->line, (int)identifier.len, identifier.data, place ? place : "");
        finding_set_text(finding, "log", mention->log);
        finding_set_number(finding, "log_line", mention->line);
        return;
    }
}

static void add_commit_agreement(const Dossier *dossier, const json_t *function,
                                 const json_t *commit, json_t *findings)
{
    const json_t *ranked = json_object_get(dossier->answers[ENGINE_COMMITS], "commits");
    const json_t *row = json_array_get(ranked, (size_t)json_get_integer(commit, "rank") - 1);
    const json_t *reasons = json_object_get(row, "reasons");
    const char *name = json_get_text(function, "title");
    for (size_t i = 0; i < json_array_size(reasons); i++) {
        Slice reason = slice_of(json_string_value(json_array_get(reasons, i)));
        if (slice_starts(reason, "wrote ") && links_text_names(reason, name)) {
            json_t *finding =
                finding_add(findings, FINDING_AGREEMENT, NULL, "The commit wrote lines of %s.",
                            json_get_text(function, "function"));
            finding_set_text(finding, "commit", json_get_text(commit, "commit"));
            return;
        }
    }
}

static void add_missing(json_t *findings, Engine engine, const char *what, const char *cause)
{
    json_t *finding = finding_add(findings, FINDING_MISSING, NULL, "No %s: %s.", what, cause);
    finding_set_text(finding, "engine", engine_command(engine));
}

/* What an engine lacked, though it gave an answer. */
static void add_limits(const Dossier *dossier, json_t *findings)
{
    const json_t *commits = dossier->answers[ENGINE_COMMITS], *log = dossier->answers[ENGINE_LOG];
    const json_t *remarks = json_object_get(commits, "remarks");
    bool is_confirmed =
        json_object_get(finding_find(findings, FINDING_COMMIT), "confirmed") != NULL;
    for (size_t i = 0; !is_confirmed && i < json_array_size(remarks); i++) {
        const char *remark = json_string_value(json_array_get(remarks, i));
        finding_set_text(finding_add(findings, FINDING_MISSING, NULL, "For commits, %s.", remark),
                         "engine", engine_command(ENGINE_COMMITS));
    }
    if (log && !json_get_integer(log, "passed"))
        add_missing(findings, ENGINE_LOG, "passing log", "the line is a guess from error words");
}

void verdict_add_leads(const Dossier *dossier, json_t *findings)
{
    const json_t *best[ENGINE_COUNT];
    for (Engine engine = 0; engine < ENGINE_COUNT; engine++)
        best[engine] = add_best(dossier, engine, findings);

    if (best[ENGINE_SUSPECTS]) {
        add_log_agreement(dossier, best[ENGINE_SUSPECTS], findings);
        add_commit_agreement(dossier, best[ENGINE_SUSPECTS], best[ENGINE_COMMITS], findings);
    }

    for (Engine engine = 0; engine < ENGINE_COUNT; engine++)
        if (!best[engine])
            add_missing(findings, engine, leads[engine].subject, why_none(dossier, engine));
    add_limits(dossier, findings);
}
