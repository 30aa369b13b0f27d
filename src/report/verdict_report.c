#include "report/verdict_report.h"

#include "git/oid.h"
#include "investigation/finding.h"
#include "session/marks.h"

static void describe_finding(const json_t *finding, Document *document)
{
    const char *label = json_get_text(finding, "label"), *title = json_get_text(finding, "title");
    const char *url = json_get_text(finding, "url"), *why = json_get_text(finding, "why");
    json_int_t log_line = json_get_integer(finding, "log_line");
    g_autofree char *located = finding_is(finding, FINDING_MACHINE) && log_line
                                   ? g_strdup_printf("Log line %lld. %s", log_line, why)
                                   : g_strjoin(*url ? " " : "", why, url, NULL);
    document_entry(document, finding_is(finding, FINDING_NEXT) ? BLOCK_COMMAND : BLOCK_ENTRY, label,
                   title, located);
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
    document_entry(document, BLOCK_ENTRY, mark_kind_title(kind), title, "");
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
        document_entry(document, BLOCK_ENTRY, "Note", json_get_text(note, "about"),
                       json_get_text(note, "text"));
    }

    const json_t *commands = json_object_get(answer, "reproduce");
    if (json_array_size(commands))
        document_heading(document, "To reproduce, from the project's root%s",
                         json_is_true(json_object_get(answer, "dirty"))
                             ? " and with the same uncommitted changes"
                             : "");
    for (size_t i = 0; i < json_array_size(commands); i++)
        document_entry(document, BLOCK_COMMAND, "", json_string_value(json_array_get(commands, i)),
                       "");
}
