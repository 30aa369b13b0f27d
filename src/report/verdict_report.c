#include "report/verdict_report.h"

#include "base/secrets.h"
#include "base/text.h"
#include "report/failures_report.h"
#include "report/reproduction.h"
#include "report/session_report.h"
#include "report/surroundings_report.h"

#define LISTED_TESTS 20

static const Column test_columns[] = {
    { "name", "test", CELL_CODE },
    { "message", "message", CELL_CODE },
    { 0 },
};

static void set_text(json_t *json, const char *key, const char *text)
{
    if (text && *text)
        json_object_set_new(json, key, json_text(text));
}

static void set_number(json_t *json, const char *key, size_t number)
{
    if (number)
        json_object_set_new(json, key, json_integer((json_int_t)number));
}

static json_t *finding_to_json(const Finding *finding)
{
    json_t *json = json_pack("{s:s, s:s, s:o, s:o}", "kind", finding_kind_name(finding->kind),
                             "label", finding_kind_label(finding->kind), "title",
                             json_text(finding->title), "why", json_text(finding->why));
    set_text(json, "certainty", finding->certainty);
    if (finding->probability > 0)
        json_object_set_new(json, "probability", json_real(finding->probability));
    set_text(json, "cause", finding->cause);
    set_text(json, "diff", finding->diff);
    set_text(json, "author", finding->author);
    set_text(json, "log", finding->log);
    set_number(json, "log_line", finding->log_line);
    set_text(json, "quote", finding->quote);
    set_text(json, "digest", finding->digest);
    set_text(json, "path", finding->path);
    set_text(json, "function", finding->function);
    set_number(json, "line", finding->line);
    if (oid_is_set(&finding->commit))
        set_text(json, "commit", oid_hex(&finding->commit).text);
    set_text(json, "url", finding->url);
    set_text(json, "key", finding->key);
    set_number(json, "rank", finding->rank);
    set_number(json, "group", finding->group);
    if (finding->is_confirmed)
        json_object_set_new(json, "confirmed", json_true());
    if (finding->is_foreign)
        json_object_set_new(json, "foreign", json_true());
    if (finding->is_aside)
        json_object_set_new(json, "aside", json_true());
    if (finding->tests)
        json_object_set_new(json, "tests", json_texts(finding->tests));
    if (finding->differences)
        json_object_set_new(json, "differences", differences_to_json(finding->differences));
    set_text(json, "engine", finding->engine);
    if (finding->kind == FINDING_NEXT)
        set_text(json, "command", finding->title);
    return json;
}

bool finding_is(const json_t *finding, FindingKind kind)
{
    return g_str_equal(json_get_text(finding, "kind"), finding_kind_name(kind));
}

json_t *findings_to_json(const GArray *findings)
{
    json_t *rows = json_array();
    for (unsigned i = 0; i < findings->len; i++)
        json_array_append_new(rows, finding_to_json(&g_array_index(findings, Finding, i)));
    return rows;
}

/* What is aside follows the story, but for its last finding, which is the next step. */
static json_t *all_findings(const Verdict *verdict, const GArray *findings)
{
    json_t *rows = findings_to_json(findings);
    for (unsigned i = 0; i < findings->len; i++) {
        g_autofree char *link = reproduction_link(verdict, &g_array_index(findings, Finding, i));
        set_text(json_array_get(rows, i), "link", link);
    }
    g_autofree char *elsewhere = reproduction_next(verdict);
    set_text(json_array_get(rows, findings->len - 1), "command_elsewhere", elsewhere);

    g_autoptr(GArray) aside = findings_aside(verdict);
    for (unsigned i = 0; i < aside->len; i++)
        json_array_insert_new(rows, json_array_size(rows) - 1,
                              finding_to_json(&g_array_index(aside, Finding, i)));
    return rows;
}

json_t *verdict_to_json(const Verdict *verdict, const GArray *findings)
{
    json_t *rows = all_findings(verdict, findings), *tests = json_array();
    const Failures *failures = verdict->failures;
    for (unsigned i = 0; failures && failures_has_tests(failures) && i < failures->all->len; i++)
        json_array_append_new(tests, json_text(failures_at(failures, i)->name));

    const Run *run = verdict->run ? verdict->run : &(Run){ 0 };
    const Marks *marks = verdict->marks;
    g_autoptr(json_t) json =
        json_pack("{s:o?, s:s?, s:o, s:o?, s:o, s:b, s:o, s:o, s:o, s:o, s:o, s:o}", "run",
                  run->id ? json_integer(run->id) : NULL, "outcome", run_outcome_name(run),
                  "command", json_text(run->command), "status",
                  run->outcome == RUN_OF_FILES ? NULL : json_integer(run->status), "commit",
                  json_text(run->commit), "dirty", run->is_dirty, "failing_tests", tests,
                  "findings", rows, "marks", marks_to_list(marks ? marks->all : NULL), "pins",
                  marks_to_list(marks ? marks->pins : NULL), "notes", notes_to_list(verdict->notes),
                  "reproduce", reproduction_commands(verdict));
    if (failures)
        failures_add_to_json(json, failures);
    return secrets_mask_json(json);
}

/* Those who read it on a page have no session, and may be in any folder. */
static void describe_next(const json_t *next, Document *document)
{
    const char *label = json_get_text(next, "label"), *why = json_get_text(next, "why");
    document_entry(document, ELEMENT_COMMAND, label, json_get_text(next, "command"), why);
    document_last(document)->medium = MEDIUM_TERMINAL;
    if (!json_object_get(next, "command_elsewhere"))
        return;
    document_entry(document, ELEMENT_COMMAND, label, json_get_text(next, "command_elsewhere"), why);
    document_last(document)->medium = MEDIUM_PAGE;
}

static void describe_finding(const json_t *finding, Document *document)
{
    const char *label = json_get_text(finding, "label"), *title = json_get_text(finding, "title");
    const char *url = json_get_text(finding, "url"), *why = json_get_text(finding, "why");
    json_int_t log_line = json_get_integer(finding, "log_line");
    g_autofree char *located = finding_is(finding, FINDING_MACHINE) && log_line
                                   ? g_strdup_printf("Log line %lld. %s", log_line, why)
                                   : g_strjoin(*url ? " " : "", why, url, NULL);
    document_entry(document, ELEMENT_ENTRY, label, title, located);
    document_last(document)->link = g_strdup(json_get_text(finding, "link"));
    document_diff(document, json_get_text(finding, "diff"));
}

/* A page has room for the function of a proof, which the Verdict pane leaves to its change. */
static bool is_printed(const json_t *finding)
{
    return !json_object_get(finding, "aside") ||
           (finding_is(finding, FINDING_FUNCTION) &&
            g_str_equal(json_get_text(finding, "certainty"), certainty_name(CERTAINTY_PROVEN)));
}

void findings_describe(const json_t *findings, Document *document)
{
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const json_t *finding = json_array_get(findings, i);
        if (finding_is(finding, FINDING_NEXT))
            describe_next(finding, document);
        else if (is_printed(finding))
            describe_finding(finding, document);
    }
}

const json_t *findings_find(const json_t *findings, FindingKind kind)
{
    for (size_t i = 0; i < json_array_size(findings); i++)
        if (finding_is(json_array_get(findings, i), kind))
            return json_array_get(findings, i);
    return NULL;
}

/* A guess has no place in a headline. */
static void describe_headline(const json_t *answer, Document *document)
{
    const json_t *findings = json_object_get(answer, "findings");
    if (!findings_find(findings, FINDING_FAILURE))
        return;
    size_t failed = json_array_size(json_object_get(answer, "failing_tests"));
    g_autofree char *what = failed
                                ? g_strdup_printf("%zu test%s failed", failed, text_plural(failed))
                                : g_strdup("The build failed");
    const json_t *commit = findings_find(findings, FINDING_COMMIT);
    const char *certainty = json_get_text(commit, "certainty");
    const char *hash = json_get_text(commit, "commit");
    if (g_str_equal(json_get_text(answer, "outcome"), "interrupted"))
        document_heading(document, "The run was interrupted");
    else if (!*hash || g_str_equal(certainty, certainty_name(CERTAINTY_GUESS)))
        document_heading(document, "%s", what);
    else
        document_heading(document, "%s: %.*s is the %s cause", what, OID_SHORT_SIZE, hash,
                         certainty);
    document_last(document)->medium = MEDIUM_PAGE;
}

/* One failing test is named by the findings already. */
static void describe_tests(const json_t *answer, Document *document)
{
    const json_t *failures = json_object_get(answer, "failures");
    size_t count = json_array_size(json_object_get(answer, "failing_tests"));
    if (count < 2)
        return;
    g_autoptr(json_t) rows = json_array();
    for (size_t i = 0; i < MIN(count, LISTED_TESTS); i++)
        json_array_append(rows, json_array_get(failures, i));

    if (count > LISTED_TESTS)
        document_heading(document, "The first %d of the %zu failing tests", LISTED_TESTS, count);
    else
        document_heading(document, "Failing tests");
    document_last(document)->medium = MEDIUM_PAGE;
    document_aside(document, test_columns, rows);
    document_last(document)->medium = MEDIUM_PAGE;
}

static void describe_mark(const json_t *mark, Document *document)
{
    const char *label = json_get_text(mark, "label"), *name = json_get_text(mark, "name");
    g_autofree char *title = g_str_equal(json_get_text(mark, "subject"), MARK_ON_COMMIT) &&
                                     strncmp(label, name, OID_SHORT_SIZE) != 0
                                 ? g_strdup_printf("%.*s %s", OID_SHORT_SIZE, name, label)
                                 : g_strdup(*label ? label : name);
    MarkKind kind = MARK_PINNED;
    while (kind != MARK_NONE && !g_str_equal(json_get_text(mark, "mark"), mark_kind_name(kind)))
        kind--;
    document_entry(document, ELEMENT_ENTRY, mark_kind_title(kind), title, "");
}

/* A search marks the commit that it has proven, which its finding has said. */
static json_t *marks_beside_findings(const json_t *answer)
{
    const json_t *commit = findings_find(json_object_get(answer, "findings"), FINDING_COMMIT);
    json_t *marks = json_array(), *mark;
    size_t i;
    json_array_foreach(json_object_get(answer, "marks"), i, mark)
        if (!g_str_equal(json_get_text(mark, "by"), MARK_BY_BISECT) ||
            !g_str_equal(json_get_text(mark, "name"), json_get_text(commit, "commit")))
            json_array_append(marks, mark);
    return marks;
}

void verdict_describe(const json_t *answer, Document *document)
{
    describe_headline(answer, document);
    findings_describe(json_object_get(answer, "findings"), document);
    describe_tests(answer, document);

    g_autoptr(json_t) marks = marks_beside_findings(answer);
    const json_t *pins = json_object_get(answer, "pins");
    const json_t *notes = json_object_get(answer, "notes");
    if (json_array_size(marks) || json_array_size(pins) || json_array_size(notes))
        document_heading(document, "Marks and notes");
    for (size_t i = 0; i < json_array_size(marks); i++)
        describe_mark(json_array_get(marks, i), document);
    for (size_t i = 0; i < json_array_size(pins); i++)
        describe_mark(json_array_get(pins, i), document);
    for (size_t i = 0; i < json_array_size(notes); i++) {
        const json_t *note = json_array_get(notes, i);
        document_entry(document, ELEMENT_ENTRY, "Note", json_get_text(note, "about"),
                       json_get_text(note, "text"));
    }

    const json_t *commands = json_object_get(answer, "reproduce");
    if (json_array_size(commands))
        document_heading(document, "To reproduce, from the project's root%s",
                         json_is_true(json_object_get(answer, "dirty"))
                             ? " and with the same uncommitted changes"
                             : "");
    for (size_t i = 0; i < json_array_size(commands); i++)
        document_entry(document, ELEMENT_COMMAND, "",
                       json_string_value(json_array_get(commands, i)), "");
}
