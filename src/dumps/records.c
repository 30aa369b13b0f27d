/*
 * A dump may be one array of gigabytes, so Jansson is given one record at a time. To find where
 * that ends it is enough to count brackets outside strings. A record that lacks a quote or a
 * bracket would swallow all the rest, so a line that starts as it did ends it too. A streaming
 * parser would not do: it cannot go on after a broken record.
 */
#include "dumps/records.h"

#include "base/decode.h"
#include "base/limits.h"
#include "base/pattern.h"
#include "base/table.h"

#define TITLE_COLUMN "summary"

/* The escape of a NUL, or of half a surrogate pair. Whole pairs and other escapes are skipped. */
#define BAD_ESCAPE                                                                                 \
    "(?i)\\\\(?:ud[89ab]..\\\\ud[c-f]..|[^u])(*SKIP)(*FAIL)|\\\\u(?:0000|d[89a-f][0-9a-f]{2})"

/* What a page may say before its list. */
#define PAGE_HEAD_BYTES 65536

typedef enum {
    BETWEEN_RECORDS,
    IN_JUNK,
    IN_RECORD,
    IN_PAGE_END, /* what follows a page's list */
} ScanState;

typedef struct {
    DumpRecordFunc take;
    void *data;
    ScanState state;
    size_t line, indent;
    bool is_line_blank; /* so far */
    size_t arrays;      /* that are open around the records */
    size_t page_list;   /* which of those, from 1, is a page's list; or 0 */
    bool has_begun;

    GString *text; /* of the record, to one byte past the limit */
    size_t depth;
    bool is_in_string, is_escaped;
    size_t first_line;
    size_t first_indent; /* SIZE_MAX if it does not start a line */
    bool opens_alone;    /* its first line has nothing but the brace */
} Scanner;

static bool report(Scanner *scanner, const char *problem, GError **error)
{
    return scanner->take(&(DumpRecord){ scanner->first_line, NULL, problem }, scanner->data, error);
}

/* Trackers let through NULs, halves of surrogate pairs and bytes that are not UTF-8. */
static json_t *read_leniently(Slice record, json_error_t *cause)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) mended = g_string_new(NULL);
    g_autoptr(Pattern) bad_escape = pattern_builtin(BAD_ESCAPE);
    decode_append(text, record, NULL);
    pattern_replace(bad_escape, slice_of_string(text), "\ufffd", mended);
    return json_read(slice_of_string(mended), 0, cause);
}

static bool end_record(Scanner *scanner, GError **error)
{
    if (scanner->text->len > LIMIT_RECORD_BYTES)
        return report(scanner, "it is larger than 16 MB", error);

    json_error_t cause;
    g_autoptr(json_t) json = json_read(slice_of_string(scanner->text), 0, &cause);
    if (!json)
        json = read_leniently(slice_of_string(scanner->text), &cause);
    return scanner->take(&(DumpRecord){ scanner->first_line, json, cause.text }, scanner->data,
                         error);
}

static void begin_record(Scanner *scanner)
{
    scanner->state = IN_RECORD;
    scanner->depth = 1;
    scanner->opens_alone = true;
    scanner->is_in_string = scanner->is_escaped = false;
    scanner->first_line = scanner->line;
    scanner->first_indent = scanner->is_line_blank ? scanner->indent : SIZE_MAX;
    g_string_assign(scanner->text, "{");
}

/* Whether @text, which a '[' follows, is the start of a page and not of an issue. */
static bool is_page(const GString *text)
{
    static const char *const lists[] = { "\"items\"", "\"issues\"" };
    if (text->len > PAGE_HEAD_BYTES)
        return false;

    Slice head = slice_trim(slice_of_string(text));
    head = slice_trim(slice_head(head, head.len - 1));
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        if (slice_is(slice_skip(head, head.len - MIN(head.len, strlen(lists[i]))), lists[i]))
            return !strstr(text->str, "\"title\"");
    return false;
}

static bool take_in_object(Scanner *scanner, char byte, GError **error)
{
    scanner->opens_alone &= scanner->line > scanner->first_line || g_ascii_isspace(byte);
    if (scanner->is_in_string) {
        scanner->is_in_string = scanner->is_escaped || byte != '"';
        scanner->is_escaped = !scanner->is_escaped && byte == '\\';
    } else if (byte == '[' && scanner->depth == 1 && !scanner->page_list &&
               is_page(scanner->text)) {
        scanner->state = BETWEEN_RECORDS;
        scanner->page_list = ++scanner->arrays;
    } else {
        scanner->is_in_string = byte == '"';
        scanner->depth += byte == '{' || byte == '[';
        scanner->depth -= byte == '}' || byte == ']';
    }
    if (scanner->text->len <= LIMIT_RECORD_BYTES)
        g_string_append_c(scanner->text, byte);
    if (scanner->depth)
        return true;

    bool is_record = scanner->state == IN_RECORD;
    scanner->state = BETWEEN_RECORDS;
    return !is_record || end_record(scanner, error);
}

static void close_array(Scanner *scanner)
{
    scanner->state = BETWEEN_RECORDS;
    if (scanner->arrays-- == scanner->page_list) {
        begin_record(scanner);
        scanner->state = IN_PAGE_END;
        scanner->page_list = 0;
    }
}

static bool take_outside(Scanner *scanner, char byte, GError **error)
{
    /* In JSON Lines, the brackets on a broken line mean nothing. */
    if (scanner->state == IN_JUNK && !scanner->arrays) {
        scanner->state = byte == '\n' ? BETWEEN_RECORDS : IN_JUNK;
    } else if (byte == '{') {
        begin_record(scanner);
    } else if (byte == '[') {
        scanner->arrays++;
    } else if (byte == ']' && scanner->arrays) {
        close_array(scanner);
    } else if (scanner->state != IN_JUNK && byte != ',' && !g_ascii_isspace(byte)) {
        scanner->state = IN_JUNK;
        scanner->first_line = scanner->line;
        return report(scanner, "it is not a JSON object", error);
    }
    return true;
}

/* Without indentation, only a record of one line can be told from the objects inside it. */
static bool starts_next_record(const Scanner *scanner, char byte)
{
    if (byte != '{' || !scanner->is_line_blank || scanner->indent != scanner->first_indent)
        return false;
    return scanner->indent || scanner->text->len <= strlen("{\r\n") || !scanner->opens_alone;
}

static bool take_byte(Scanner *scanner, char byte, GError **error)
{
    bool is_in_object = scanner->state == IN_RECORD || scanner->state == IN_PAGE_END;
    if (is_in_object && starts_next_record(scanner, byte)) {
        if (!report(scanner, "it breaks off, or lacks a quote or a bracket", error))
            return false;
        is_in_object = false;
        scanner->state = BETWEEN_RECORDS;
    }
    if (!(is_in_object ? take_in_object : take_outside)(scanner, byte, error))
        return false;

    if (byte == '\n') {
        scanner->line++;
        scanner->indent = 0;
        scanner->is_line_blank = true;
    } else if (scanner->is_line_blank) {
        scanner->indent++;
        scanner->is_line_blank = g_ascii_isspace(byte);
        scanner->has_begun |= !scanner->is_line_blank;
    }
    return true;
}

static bool take_end(Scanner *scanner, GError **error)
{
    if (scanner->state == IN_RECORD)
        return report(scanner, "it lacks a quote or a bracket, or the file breaks off in it",
                      error);
    scanner->first_line = scanner->line;
    if (scanner->arrays)
        return report(scanner, "the file breaks off before it", error);
    return scanner->has_begun || report(scanner, "there is no text", error);
}

static bool read_json(Input *input, DumpRecordFunc take, void *data, GError **error)
{
    g_autoptr(Decoder) decoder = decoder_new(input, error);
    if (!decoder)
        return false;

    g_autoptr(GString) text = g_string_new(NULL);
    Scanner scanner = {
        .take = take, .data = data, .line = 1, .is_line_blank = true, .text = text, .first_line = 1
    };
    g_autoptr(GError) cause = NULL;
    for (Slice block; decoder_next(decoder, &block, &cause);) {
        if (!block.len)
            return take_end(&scanner, error);
        for (size_t i = 0; i < block.len; i++)
            if (!take_byte(&scanner, block.data[i], error))
                return false;
    }
    if (error_is(cause, ERROR_DAMAGED))
        return report(&scanner, cause->message, error);
    return error_pass(error, &cause);
}

bool dump_each_record(Input *input, DumpRecordFunc take, void *data, GError **error)
{
    g_autoptr(Table) table = table_open(input, TITLE_COLUMN, NULL);
    if (!table)
        return read_json(input, take, data, error);

    TableRow row = { 0 };
    while (table_next(table, &row))
        if (!take(&(DumpRecord){ row.line, row.cells, row.problem }, data, error))
            return false;

    g_autoptr(GError) cause = NULL;
    if (table_finish(table, &cause))
        return true;
    if (error_is(cause, ERROR_DAMAGED))
        return take(&(DumpRecord){ row.line + 1, NULL, cause->message }, data, error);
    return error_pass(error, &cause);
}
