#include "spectrum/masked_copy.h"

#include "base/decode.h"
#include "base/limits.h"
#include "base/pattern.h"
#include "base/reader.h"
#include "base/secret_shapes.h"
#include "base/secret_spans.h"
#include "base/xml.h"
#include "spectrum/formats.h"
#include "spectrum/junit.h"
#include "spectrum/load.h"
#include "spectrum/stacks_file.h"

#define BLOCK_BYTES 65536

typedef struct {
    SecretMasker *masker;
    Input *file;
    GString *out;  /* what is not yet in @file */
    GString *text; /* XML's, since the last tag */
    GError *error; /* of the first write that failed */
} Copy;

static void copy_clear(Copy *copy)
{
    g_clear_pointer(&copy->file, input_unref);
    g_string_free(copy->out, true);
    g_string_free(copy->text, true);
    g_clear_error(&copy->error);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Copy, copy_clear)

static void flush(Copy *copy, size_t least_bytes)
{
    if (copy->out->len < least_bytes)
        return;
    if (!copy->error)
        input_append(copy->file, slice_of_string(copy->out), &copy->error);
    g_string_truncate(copy->out, 0);
}

static void append_masked(Copy *copy, Slice text)
{
    g_autofree char *given = slice_dup(text);
    g_autofree char *masked = secret_masker_text(copy->masker, given);
    g_string_append(copy->out, masked);
}

/* In an attribute, a bare line feed or tab would be read as a space. */
static void append_xml(Copy *copy, const char *text)
{
    g_autofree char *masked = secret_masker_text(copy->masker, text);
    for (const char *at = masked; *at; at++) {
        if (strchr("<>&\"\n\r\t", *at))
            g_string_append_printf(copy->out, "&#%d;", *at);
        else
            g_string_append_c(copy->out, *at);
    }
}

static void end_text(Copy *copy)
{
    append_xml(copy, copy->text->str);
    g_string_truncate(copy->text, 0);
    flush(copy, BLOCK_BYTES);
}

static void open_element(const char *element, const char *const *attributes, void *data)
{
    Copy *copy = data;
    end_text(copy);
    g_string_append_printf(copy->out, "<%s", element);

    /* Surefire lists every system property with its value. */
    Slice name = slice_of(xml_attribute(attributes, "name"));
    for (const char *const *at = attributes; *at; at += 2) {
        bool is_secret =
            g_str_equal(at[0], "value") && secret_shapes_is_argument(name, slice_of(at[1]));
        g_string_append_printf(copy->out, " %s=\"", at[0]);
        append_xml(copy, is_secret ? SECRET_MASK : at[1]);
        g_string_append_c(copy->out, '"');
    }
    g_string_append_c(copy->out, '>');
}

static void close_element(const char *element, void *data)
{
    Copy *copy = data;
    end_text(copy);
    g_string_append_printf(copy->out, "</%s>", element);
}

static void add_text(Slice piece, void *data)
{
    slice_append(((Copy *)data)->text, piece);
}

static bool copy_xml(Copy *copy, Input *input, Job *job, GError **error)
{
    static const XmlHandlers handlers = { open_element, close_element, add_text };
    g_autoptr(GError) cause = NULL;
    if (xml_read(input, &handlers, copy, job, &cause))
        return true;
    if (error_is(cause, ERROR_FAILED))
        return error_set(error, ERROR_DAMAGED, "%s", cause->message);
    return error_pass(error, &cause);
}

/* Only the strings change, so the keys stay in the order by which the report is known. */
static bool copy_json(Copy *copy, Input *input, GError **error)
{
    g_autoptr(GString) text = decode_all(input, error);
    if (!text)
        return false;
    g_autoptr(json_t) report = json_loadb(text->str, text->len, 0, NULL);
    if (!report)
        return error_set(error, ERROR_DAMAGED, "%s is not JSON", input->name);
    g_autoptr(json_t) masked = secrets_mask_json(report);
    g_autofree char *line = json_to_line(masked);
    g_string_append(copy->out, line);
    return true;
}

static bool copy_lines(Copy *copy, Input *input, bool lists_tests, GError **error)
{
    /* Free text follows what these match. In GZoltar's list of tests it precedes that too. */
    g_autoptr(Pattern) syntax =
        pattern_builtin(lists_tests ? "(?i)\"?[,;\\t]\"?(?:pass|fail)\"?[,;\\t]"
                                    : "(?i)^\\s*+(?:test *+\\t[^\\t]*+\\t|TN:|#)");
    g_autoptr(Reader) reader = reader_new(input, LIMIT_WHOLE_FILE_BYTES, error);
    if (!reader)
        return false;
    for (Line line; reader_next(reader, &line);) {
        if (pattern_find(syntax, line.text, 0) &&
            (lists_tests || !stacks_file_is_exit(line.text))) {
            Slice kept = pattern_group(syntax, 0);
            size_t start = (size_t)(kept.data - line.text.data);
            append_masked(copy, slice_head(line.text, start));
            slice_append(copy->out, kept);
            append_masked(copy, slice_skip(line.text, start + kept.len));
        } else if (lists_tests) {
            append_masked(copy, line.text);
        } else {
            slice_append(copy->out, line.text);
        }
        g_string_append(copy->out, line.is_ended ? "\n" : "");
        flush(copy, BLOCK_BYTES);
    }
    return reader_finish(reader, error);
}

Input *masked_copy_new(Input *input, SecretMasker *masker, Job *job, GError **error)
{
    g_autoptr(GString) start = spectrum_read_head(input);
    Slice head = slice_trim_start(slice_of_string(start));
    if (coverage_py_is_database(head))
        return coverage_py_mask_database(input, masker, error);

    g_auto(Copy) copy = { masker, input_new_scratch(input->name, error), g_string_new(NULL),
                          g_string_new(NULL), NULL };
    if (!copy.file)
        return NULL;

    bool ok;
    if (junit_is_report(head))
        ok = copy_xml(&copy, input, job, error);
    else if (coverage_py_is_report(head))
        ok = copy_json(&copy, input, error);
    else
        ok = copy_lines(&copy, input, gzoltar_is_tests(head), error);
    flush(&copy, 0);
    if (ok && copy.error)
        ok = error_pass(error, &copy.error);
    return ok ? g_steal_pointer(&copy.file) : NULL;
}
