#include "report/verdict_report.h"

#include "base/secrets.h"
#include "base/text.h"
#include "record/stored_command.h"
#include "report/failures_report.h"
#include "report/session_report.h"
#include "report/surroundings_report.h"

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

G_GNUC_PRINTF(2, 3)
static void add_command(json_t *commands, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *command = g_strdup_vprintf(format, args);
    va_end(args);
    json_array_append_new(commands, json_text(command));
}

/* For someone else's checkout, from its root: no path or session of this machine. */
static json_t *reproduction(const Verdict *verdict)
{
    json_t *commands = json_array();
    const Run *run = verdict->run;
    if (!run || !run->title)
        return commands;

    g_autofree char *folder = run->folder ? text_shell_word(run->folder) : NULL;
    g_autofree char *again =
        run->command ? g_strdup_printf("%s%s%srun -- %s", folder ? "-C " : "", folder ? folder : "",
                                       folder ? " " : "", run->command)
                     : g_strdup(run->title);
    g_autofree char *advice = stored_command_advice(run->command);
    if (advice)
        add_command(commands, "# %s", advice);

    OidText green = oid_hex(&verdict->green);
    if (run->command && oid_is_set(&verdict->green) && g_strcmp0(green.text, run->commit) != 0) {
        add_command(commands, "git checkout %s", green.text);
        add_command(commands, "culprit %s", again);
    }
    if (run->commit)
        add_command(commands, "git checkout %s", run->commit);

    const Run *joined =
        verdict->log && verdict->log->id == run->id ? verdict->stacks : verdict->log;
    if (joined && joined->id != run->id)
        add_command(commands, "culprit %s", joined->title);
    add_command(commands, "culprit %s", again);
    add_command(commands, "culprit report");
    return commands;
}

json_t *verdict_to_json(const Verdict *verdict, const GArray *findings)
{
    json_t *rows = json_array(), *tests = json_array();
    for (unsigned i = 0; i < findings->len; i++)
        json_array_append_new(rows, finding_to_json(&g_array_index(findings, Finding, i)));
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
                  "reproduce", reproduction(verdict));
    if (failures)
        failures_add_to_json(json, failures);
    return secrets_mask_json(json);
}

static void describe_finding(const json_t *finding, Document *document)
{
    const char *label = json_get_text(finding, "label"), *title = json_get_text(finding, "title");
    const char *url = json_get_text(finding, "url"), *why = json_get_text(finding, "why");
    json_int_t log_line = json_get_integer(finding, "log_line");
    g_autofree char *located = finding_is(finding, FINDING_MACHINE) && log_line
                                   ? g_strdup_printf("Log line %lld. %s", log_line, why)
                                   : g_strjoin(*url ? " " : "", why, url, NULL);
    document_entry(document, finding_is(finding, FINDING_NEXT) ? ELEMENT_COMMAND : ELEMENT_ENTRY,
                   label, title, located);
    document_diff(document, json_get_text(finding, "diff"));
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

void verdict_describe(const json_t *answer, Document *document)
{
    const json_t *findings = json_object_get(answer, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++)
        describe_finding(json_array_get(findings, i), document);

    const json_t *marks = json_object_get(answer, "marks"), *pins = json_object_get(answer, "pins");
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
