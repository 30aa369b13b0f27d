/*
 * A dump may be one array of gigabytes, so Jansson is given one record at a time. To find where
 * that ends it is enough to count brackets outside strings. A record that lacks a quote or a
 * bracket would swallow all the rest, so a line that starts as it did ends it too.
 */
#include "base/decode.h"
#include "base/limits.h"
#include "dumps/records.h"

#define ESCAPE_LENGTH 6 /* of \u0000 */
#define HIGH_HALF 0xd800
#define LOW_HALF 0xdc00

/* What a page may say before its list. */
#define PAGE_HEAD_BYTES 65536

typedef enum {
    BETWEEN_RECORDS,
    IN_JUNK,
    IN_RECORD,
    IN_PAGE_END, /* what follows a page's list */
} Where;

typedef struct {
    DumpRecordFunc take;
    void *data;
    Where where;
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
} Cutter;

static bool report(Cutter *cutter, const char *problem, GError **error)
{
    return cutter->take(&(DumpRecord){ cutter->first_line, NULL, problem }, cutter->data, error);
}

/* The code of the \u escape at @at, or -1. */
static long escape_at(const char *at)
{
    if (strncmp(at, "\\u", 2) != 0)
        return -1;
    long code = 0;
    for (size_t i = 2; i < ESCAPE_LENGTH; i++) {
        if (!g_ascii_isxdigit(at[i]))
            return -1;
        code = code * 16 + g_ascii_xdigit_value(at[i]);
    }
    return code;
}

static bool is_half(long code, long first)
{
    return code >= first && code < first + (LOW_HALF - HIGH_HALF);
}

/* Trackers let through NULs, halves of surrogate pairs and bytes that are not UTF-8. */
static char *mend(const GString *record)
{
    static const char replacement[ESCAPE_LENGTH] = { '\\', 'u', 'f', 'f', 'f', 'd' };
    char *text = g_utf8_make_valid(record->str, (gssize)record->len);
    for (char *at = strchr(text, '\\'); at && at[1]; at = strchr(at + 2, '\\')) {
        long code = escape_at(at);
        if (is_half(code, HIGH_HALF) && is_half(escape_at(at + ESCAPE_LENGTH), LOW_HALF))
            at += ESCAPE_LENGTH;
        else if (code == 0 || is_half(code, HIGH_HALF) || is_half(code, LOW_HALF))
            memcpy(at, replacement, sizeof replacement);
    }
    return text;
}

static bool end_record(Cutter *cutter, GError **error)
{
    if (cutter->text->len > LIMIT_RECORD_BYTES)
        return report(cutter, "it is larger than 16 MB", error);

    json_error_t cause;
    g_autoptr(json_t) json = json_read(slice_of_string(cutter->text), 0, &cause);
    if (!json) {
        g_autofree char *mended = mend(cutter->text);
        json = json_read(slice_of(mended), 0, &cause);
    }
    return cutter->take(&(DumpRecord){ cutter->first_line, json, cause.text }, cutter->data, error);
}

static void begin_record(Cutter *cutter)
{
    cutter->where = IN_RECORD;
    cutter->depth = 1;
    cutter->opens_alone = true;
    cutter->is_in_string = cutter->is_escaped = false;
    cutter->first_line = cutter->line;
    cutter->first_indent = cutter->is_line_blank ? cutter->indent : SIZE_MAX;
    g_string_assign(cutter->text, "{");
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

static bool take_in_object(Cutter *cutter, char byte, GError **error)
{
    cutter->opens_alone &= cutter->line > cutter->first_line || g_ascii_isspace(byte);
    if (cutter->is_in_string) {
        cutter->is_in_string = cutter->is_escaped || byte != '"';
        cutter->is_escaped = !cutter->is_escaped && byte == '\\';
    } else if (byte == '[' && cutter->depth == 1 && !cutter->page_list && is_page(cutter->text)) {
        cutter->where = BETWEEN_RECORDS;
        cutter->page_list = ++cutter->arrays;
    } else {
        cutter->is_in_string = byte == '"';
        cutter->depth += byte == '{' || byte == '[';
        cutter->depth -= byte == '}' || byte == ']';
    }
    if (cutter->text->len <= LIMIT_RECORD_BYTES)
        g_string_append_c(cutter->text, byte);
    if (cutter->depth)
        return true;

    bool is_record = cutter->where == IN_RECORD;
    cutter->where = BETWEEN_RECORDS;
    return !is_record || end_record(cutter, error);
}

static void close_array(Cutter *cutter)
{
    cutter->where = BETWEEN_RECORDS;
    if (cutter->arrays-- == cutter->page_list) {
        begin_record(cutter);
        cutter->where = IN_PAGE_END;
        cutter->page_list = 0;
    }
}

static bool take_outside(Cutter *cutter, char byte, GError **error)
{
    /* In JSON Lines, the brackets on a broken line mean nothing. */
    if (cutter->where == IN_JUNK && !cutter->arrays) {
        cutter->where = byte == '\n' ? BETWEEN_RECORDS : IN_JUNK;
    } else if (byte == '{') {
        begin_record(cutter);
    } else if (byte == '[') {
        cutter->arrays++;
    } else if (byte == ']' && cutter->arrays) {
        close_array(cutter);
    } else if (cutter->where != IN_JUNK && byte != ',' && !g_ascii_isspace(byte)) {
        cutter->where = IN_JUNK;
        cutter->first_line = cutter->line;
        return report(cutter, "it is no JSON object", error);
    }
    return true;
}

/* Without indentation, only a record of one line can be told from the objects inside it. */
static bool starts_next_record(const Cutter *cutter, char byte)
{
    if (byte != '{' || !cutter->is_line_blank || cutter->indent != cutter->first_indent)
        return false;
    return cutter->indent || cutter->text->len <= strlen("{\r\n") || !cutter->opens_alone;
}

static bool take_byte(Cutter *cutter, char byte, GError **error)
{
    bool is_in_object = cutter->where == IN_RECORD || cutter->where == IN_PAGE_END;
    if (is_in_object && starts_next_record(cutter, byte)) {
        if (!report(cutter, "it breaks off, or lacks a quote or a bracket", error))
            return false;
        is_in_object = false;
        cutter->where = BETWEEN_RECORDS;
    }
    if (!(is_in_object ? take_in_object : take_outside)(cutter, byte, error))
        return false;

    if (byte == '\n') {
        cutter->line++;
        cutter->indent = 0;
        cutter->is_line_blank = true;
    } else if (cutter->is_line_blank) {
        cutter->indent++;
        cutter->is_line_blank = g_ascii_isspace(byte);
        cutter->has_begun |= !cutter->is_line_blank;
    }
    return true;
}

static bool take_end(Cutter *cutter, GError **error)
{
    if (cutter->where == IN_RECORD)
        return report(cutter, "it lacks a quote or a bracket, or the file breaks off in it", error);
    cutter->first_line = cutter->line;
    if (cutter->arrays)
        return report(cutter, "the file breaks off before it", error);
    return cutter->has_begun || report(cutter, "there is no text", error);
}

static bool cut(Cutter *cutter, Decoder *decoder, GError **error)
{
    g_autoptr(GError) cause = NULL;
    for (Slice block; decoder_next(decoder, &block, &cause);) {
        if (!block.len)
            return take_end(cutter, error);
        for (size_t i = 0; i < block.len; i++)
            if (!take_byte(cutter, block.data[i], error))
                return false;
    }
    return error_is(cause, ERROR_DAMAGED) ? report(cutter, cause->message, error)
                                          : error_pass(error, &cause);
}

bool dump_cut_json(Input *input, DumpRecordFunc take, void *data, GError **error)
{
    g_autoptr(Decoder) decoder = decoder_new(input, error);
    g_autoptr(GString) text = g_string_new(NULL);
    Cutter cutter = {
        .take = take, .data = data, .line = 1, .is_line_blank = true, .text = text, .first_line = 1
    };
    return decoder && cut(&cutter, decoder, error);
}
