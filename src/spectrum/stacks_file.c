#include "spectrum/stacks_file.h"

#include "base/limits.h"
#include "spectrum/rows.h"
#include "spectrum/spectrum.h"

#define HEADER "# culprit stacks "
#define FORMAT_VERSION "1"
#define LINES_PER_STEP 4096
#define QUOTED_BYTES 60

/* One frame of the previous stack. Neighbouring stacks mostly start alike. */
typedef struct {
    size_t end; /* the offset of the ';' after it */
    uint32_t stack;
} KnownFrame;

typedef struct {
    Spectrum *spectrum;
    bool in_test;
    StacksKind kind;   /* of the tests to come */
    GString *previous; /* the previous stack's text */
    GArray *known;     /* of KnownFrame, for all its frames but the last */
    GString *unescaped;
} Parser;

static void parser_clear(Parser *parser)
{
    g_string_free(parser->previous, true);
    g_array_unref(parser->known);
    g_string_free(parser->unescaped, true);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Parser, parser_clear)

/* Undoes percent-encoding. A % that starts no code, as in operator%, stands for itself; and
 * so does %00, since no name holds a NUL. */
static Slice unescape(Parser *parser, Slice text)
{
    if (!memchr(text.data, '%', text.len))
        return text;

    g_string_truncate(parser->unescaped, 0);
    for (size_t i = 0; i < text.len; i++) {
        char byte = text.data[i];
        if (byte == '%' && i + 2 < text.len && g_ascii_isxdigit(text.data[i + 1]) &&
            g_ascii_isxdigit(text.data[i + 2]) && !slice_starts(slice_skip(text, i), "%00")) {
            byte = (char)(g_ascii_xdigit_value(text.data[i + 1]) * 16 +
                          g_ascii_xdigit_value(text.data[i + 2]));
            i += 2;
        }
        g_string_append_c(parser->unescaped, byte);
    }
    return slice_of_string(parser->unescaped);
}

/* Drops the known frames that @text does not start with, and returns the last that remains. */
static KnownFrame shared_start(Parser *parser, Slice text)
{
    KnownFrame last = { 0, STACK_ROOT };
    unsigned kept = 0;
    for (; kept < parser->known->len; kept++) {
        KnownFrame frame = g_array_index(parser->known, KnownFrame, kept);
        if (frame.end >= text.len || memcmp(text.data + last.end, parser->previous->str + last.end,
                                            frame.end + 1 - last.end) != 0)
            break;
        last = frame;
    }
    g_array_set_size(parser->known, kept);
    return last;
}

static bool is_frame(Slice frame)
{
    const char *colon = memchr(frame.data, ':', frame.len);
    return colon && colon + 1 < frame.data + frame.len && !memchr(frame.data, '\t', frame.len);
}

static bool parse_stack(Parser *parser, Slice text, uint32_t *stack, GError **error)
{
    if (!parser->in_test)
        return error_set(error, ERROR_FAILED,
                         "expected test<TAB>pass|fail<TAB>NAME before any stack; "
                         "is this a stacks file? GZoltar's, lcov's and coverage.py's files "
                         "and folded stacks would do too");

    KnownFrame at = shared_start(parser, text);
    for (Slice rest = slice_skip(text, at.end + (at.stack != STACK_ROOT));;) {
        Slice frame = slice_cut(&rest, ';');
        at.end = (size_t)(frame.data - text.data) + frame.len;
        frame = slice_trim(frame);
        if (!is_frame(frame))
            return error_set(error, ERROR_FAILED, "'%.*s' is not a frame; write path:function",
                             (int)MIN(frame.len, QUOTED_BYTES), frame.data);

        at.stack = spectrum_call(parser->spectrum, at.stack, unescape(parser, frame));
        if (at.end == text.len)
            break;
        g_array_append_val(parser->known, at);
    }

    g_string_truncate(parser->previous, 0);
    slice_append(parser->previous, text);
    *stack = at.stack;
    return true;
}

static bool parse_test(Parser *parser, Slice fields, GError **error)
{
    Slice outcome = slice_trim(slice_cut(&fields, '\t'));
    bool failed = slice_is_nocase(outcome, "fail");
    if (!failed && !slice_is_nocase(outcome, "pass"))
        return error_set(error, ERROR_FAILED, "the test's result is '%.*s'; write pass or fail",
                         (int)MIN(outcome.len, QUOTED_BYTES), outcome.data);

    spectrum_add_test(parser->spectrum, unescape(parser, slice_trim(fields)), failed);
    spectrum_set_kind(parser->spectrum, parser->kind);
    parser->in_test = true;
    return true;
}

bool stacks_file_is_exit(Slice line)
{
    if (!slice_starts(line, STACKS_FILE_EXIT))
        return false;
    Slice rest = slice_skip(line, strlen(STACKS_FILE_EXIT));
    while (is_frame(slice_trim(slice_cut(&rest, ';'))))
        if (!rest.len)
            return line.data[line.len - 1] != ';';
    return false;
}

static bool parse_exit(Parser *parser, Slice text, GError **error)
{
    uint32_t stack = STACK_ROOT;
    if (!parse_stack(parser, text, &stack, error))
        return false;
    spectrum_set_exit(parser->spectrum, stack);
    return true;
}

static bool parse_comment(Parser *parser, Slice text, GError **error)
{
    if (parser->in_test && stacks_file_is_exit(text))
        return parse_exit(parser, slice_skip(text, strlen(STACKS_FILE_EXIT)), error);

    /* A header in the middle starts another file that was joined to this one. */
    if (slice_is(text, HEADER FORMAT_VERSION))
        parser->kind = STACKS_ALL;
    for (StacksKind kind = STACKS_ALL; kind <= STACKS_HITS; kind++)
        if (slice_starts(text, STACKS_FILE_KIND) &&
            slice_is(slice_skip(text, strlen(STACKS_FILE_KIND)), stacks_kind_name(kind)))
            parser->kind = kind;

    Slice version = slice_skip(text, strlen(HEADER));
    if (slice_starts(text, HEADER) && version.len && g_ascii_isdigit(version.data[0]) &&
        !slice_is(version, FORMAT_VERSION))
        return error_set(
            error, ERROR_FAILED,
            "this is version %.*s of the stacks file, and this culprit reads " FORMAT_VERSION
            "; use a newer culprit",
            (int)MIN(version.len, QUOTED_BYTES), version.data);
    return true;
}

static bool is_apart_by_spaces(Slice text)
{
    Slice keyword = slice_cut(&text, ' '), outcome = slice_cut(&text, ' ');
    return slice_is_nocase(keyword, "test") &&
           (slice_is_nocase(outcome, "pass") || slice_is_nocase(outcome, "fail"));
}

static Slice first_statement(Slice head)
{
    Slice line = rows_cut(&head);
    while (slice_starts(line, "#") && !slice_starts(line, HEADER))
        line = rows_cut(&head);
    return line;
}

bool stacks_file_is_one(Slice head)
{
    Slice line = first_statement(head), fields = line;
    return slice_starts(line, HEADER) || is_apart_by_spaces(line) ||
           (slice_is_nocase(slice_trim(slice_cut(&fields, '\t')), "test") && fields.len);
}

bool stacks_file_is_surely_one(Slice head)
{
    Slice line = first_statement(head);
    if (slice_starts(line, HEADER))
        return true;
    Slice keyword = slice_trim(slice_cut(&line, '\t')),
          outcome = slice_trim(slice_cut(&line, '\t'));
    return slice_is_nocase(keyword, "test") &&
           (slice_is_nocase(outcome, "pass") || slice_is_nocase(outcome, "fail"));
}

static bool parse_line(Parser *parser, Slice text, GError **error)
{
    if (text.data[0] == '#')
        return parse_comment(parser, text, error);

    Slice fields = text;
    Slice keyword = slice_trim(slice_cut(&fields, '\t'));
    if (slice_is_nocase(keyword, "test"))
        return parse_test(parser, fields, error);
    if (is_apart_by_spaces(slice_head(text, QUOTED_BYTES)))
        return error_set(error, ERROR_FAILED, "the fields are separated by spaces; use tabs");

    bool is_crash = slice_is_nocase(keyword, "crash");
    uint32_t stack = STACK_ROOT;
    if (is_crash && parser->in_test && !fields.len)
        return true; /* it crashed outside the project's code */
    if (!parse_stack(parser, is_crash ? fields : text, &stack, error))
        return false;
    if (is_crash)
        spectrum_set_crash(parser->spectrum, stack);
    else
        spectrum_add_udcs(parser->spectrum, stack);
    return true;
}

bool stacks_file_read(Spectrum *spectrum, Input *input, Job *job, GError **error)
{
    g_autoptr(Rows) rows = rows_new(input, LIMIT_STACK_BYTES, job, error);
    if (!rows)
        return false;

    g_auto(Parser) parser = {
        .spectrum = spectrum,
        .previous = g_string_new(NULL),
        .known = g_array_new(false, false, sizeof(KnownFrame)),
        .unescaped = g_string_new(NULL),
    };
    bool is_empty = true;
    for (Line line; rows_next(rows, &line); is_empty = false) {
        if (!parse_line(&parser, slice_trim(line.text), error) ||
            !bounds_check(spectrum, 0, error)) {
            g_prefix_error(error, "%s:%zu: %s", input->name, line.number,
                           line.is_ended || !parser.in_test ? "" : "the file looks truncated: ");
            return false;
        }
        if (!line.is_ended)
            job_notice(job, "%s has no line feed at its end; if it was truncated, record it again",
                       input->name);
        if (line.number % LINES_PER_STEP == 0 &&
            !job_step(job, "Reading tests:", spectrum->tests->len, 0, error))
            return false;
    }

    if (!rows_finish(rows, error))
        return false;
    return parser.in_test || error_set(error, ERROR_FAILED, "%s %s; record the tests again",
                                       input->name, is_empty ? "is empty" : "holds no test");
}
