#include "runners/traceback.h"

#include "base/pattern.h"
#include "source/test_path.h"

struct TracebackReader {
    const RunOutput *output;
    Pattern *native_frame, *pytest_frame, *definition, *exception, *margin, *library, *doctest,
        *example;
};

typedef struct {
    Slice path, line, function;
} Frame;

TracebackReader *traceback_reader_new(const RunOutput *output)
{
    TracebackReader *reader = g_new(TracebackReader, 1);
    *reader = (TracebackReader){
        output,
        pattern_builtin("^(?:E )? +File \"(.*)\", line (\\d+)(?:,? in (.*))?$"),
        pattern_builtin("^(?!E  )([^\\s>][^:=]*)"
                        "(?|:(\\d+):(?: in (\\S+)$| (.*)|$)|(?<=\\.py):(\\d+)$)"),
        pattern_builtin("^[> ] +(?:async )?def ([^\\s(\\[]+)"),
        pattern_builtin("^(?:[\\w<>]+\\.)*+(\\w+)(?::|$)"),
        pattern_builtin("^ +[|+](?: |$)"),
        pattern_builtin("^<|/lib(?:64)?/(?:python|pypy)|-packages/"),
        pattern_builtin("(?m)^ *Expected(?::\\n +| )(.*)\\n(?: .*\\n){0,99}? *Got(?::\\n +| )(.*)"),
        pattern_builtin("(?m)^File \"(.*)\", line (\\d+), in (.*)\\nFailed example:$"),
    };
    return reader;
}

void traceback_reader_free(TracebackReader *reader)
{
    Pattern *each[] = { reader->native_frame, reader->pytest_frame, reader->definition,
                        reader->exception,    reader->margin,       reader->library,
                        reader->doctest,      reader->example };
    for (size_t i = 0; i < G_N_ELEMENTS(each); i++)
        pattern_free(each[i]);
    g_free(reader);
}

/* tox and nox test a copy of the product that they have installed. */
static char *source_of_installed(const RunOutput *output, const char *path)
{
    static const char *const folders[] = { "src", "." };
    const char *installed = strstr(path, "/site-packages/");
    for (size_t i = 0; installed && output->folder && i < G_N_ELEMENTS(folders); i++) {
        g_autofree char *guess = g_strconcat(folders[i], strchr(installed + 1, '/'), NULL);
        g_autofree char *ours =
            g_build_filename(output->stored_at ? output->stored_at : output->root, guess, NULL);
        if (g_file_test(ours, G_FILE_TEST_IS_REGULAR))
            return run_output_project_path(output, output->root, guess);
    }
    return NULL;
}

/* NULL for a file that is not the project's. */
static char *project_path(TracebackReader *reader, Slice printed)
{
    const RunOutput *output = reader->output;
    g_autofree char *given = slice_dup(printed);
    if (pattern_find(reader->library, printed, 0))
        return source_of_installed(output, given);

    g_autofree char *path = run_output_project_path(output, output->folder, given);
    return output->folder && g_path_is_absolute(path) ? NULL : g_steal_pointer(&path);
}

static bool match_frame(Pattern *pattern, Slice line, Frame *frame)
{
    if (!pattern_find(pattern, line, 0))
        return false;
    *frame =
        (Frame){ pattern_group(pattern, 1), pattern_group(pattern, 2), pattern_group(pattern, 3) };
    return true;
}

/* Makes @frame the failure's place if it is the project's. Frames come outermost first. */
static bool take_frame(TracebackReader *reader, Frame frame, Failure *failure)
{
    g_autofree char *path = project_path(reader, frame.path);
    if (!path)
        return false;

    /* A comprehension has a frame of its own in some versions only. */
    bool is_named = frame.function.len && !slice_starts(frame.function, "<");
    g_autofree char *file = g_path_get_basename(path);
    if (path_is_test(path))
        g_clear_pointer(&failure->site, g_free);
    else if (is_named || g_strcmp0(path, failure->path) != 0)
        failure_set(&failure->site, is_named ? frame.function : slice_of(file));
    failure_set(&failure->path, slice_of(path));
    failure->line = (uint32_t)g_ascii_strtoull(frame.line.data, NULL, 10);
    return true;
}

void traceback_read_exception(TracebackReader *reader, Slice line, Failure *failure)
{
    failure_set(&failure->message, line);

    /* Whether pytest names the class of a failed assertion depends on the values in it. */
    Slice kind = { 0 };
    if (slice_starts(line, "assert ") || slice_starts(line, "AssertionError"))
        kind = slice_of("assertion");
    else if (slice_starts(line, "[XPASS(strict)]") || slice_starts(line, "Unexpected success"))
        kind = slice_of("unexpected pass");
    else if (slice_starts(line, "fixture '"))
        kind = slice_of("FixtureLookupError");
    else if (pattern_find(reader->exception, line, 0))
        kind = pattern_capture(reader->exception);
    failure_set(&failure->kind, kind);
}

static void read_doctest(TracebackReader *reader, Slice text, Failure *failure)
{
    Frame frame;
    if (match_frame(reader->example, text, &frame)) {
        take_frame(reader, frame, failure);
        g_clear_pointer(&failure->site, g_free);
        failure_set(&failure->message, slice_of("an example of the docstring failed"));
        failure_set(&failure->kind, slice_of("DocTestFailure"));
    } else if (g_strcmp0(failure->kind, "DocTestFailure") != 0) {
        return;
    }
    if (!pattern_find(reader->doctest, text, 0))
        return;
    Slice wanted = pattern_group(reader->doctest, 1), got = pattern_group(reader->doctest, 2);
    g_autofree char *message = g_strdup_printf("expected %.*s, got %.*s", (int)wanted.len,
                                               wanted.data, (int)got.len, got.data);
    failure_set(&failure->message, slice_of(message));
}

typedef struct {
    enum {
        IN_PYTEST_FRAMES,
        IN_NATIVE_FRAMES,
        AFTER_E_LINE, /* in the long style the innermost frame's place is yet to come */
        AFTER_EXCEPTION,
    } stage;
    Slice function; /* the long style names a frame's function only in the source that it quotes */
} Position;

/* pytest indents the source that it quotes further than Python does a frame or a group. */
static bool is_quoted_source(Slice line)
{
    return slice_starts(line, "    ");
}

static void read_line(TracebackReader *reader, Slice line, Position *at, Failure *failure)
{
    Frame frame;
    bool is_e_line = slice_starts(line, "E   ");
    bool is_quoted = at->stage == IN_PYTEST_FRAMES && is_quoted_source(line);
    if (at->stage != AFTER_E_LINE && !is_quoted &&
        match_frame(reader->native_frame, line, &frame)) {
        take_frame(reader, frame, failure);
        at->stage = IN_NATIVE_FRAMES;
    } else if (at->stage == IN_NATIVE_FRAMES) {
        line = slice_skip(line, is_e_line ? strlen("E   ") : 0);
        if (line.len && line.data[0] != ' ') {
            traceback_read_exception(reader, line, failure);
            at->stage = AFTER_EXCEPTION;
        }
    } else if (is_e_line || slice_starts(line, "[XPASS(strict)]")) {
        if (at->stage != AFTER_E_LINE)
            traceback_read_exception(reader, slice_trim(slice_skip(line, is_e_line)), failure);
        at->stage = AFTER_E_LINE;
    } else if (match_frame(reader->pytest_frame, line, &frame)) {
        Slice said = pattern_group(reader->pytest_frame, 4);
        frame.function = frame.function.len ? frame.function : at->function;
        take_frame(reader, frame, failure);
        if (said.len && !failure->message)
            traceback_read_exception(reader, said, failure);
        at->function = (Slice){ 0 };
    } else if (slice_starts(line, "_ _ _")) {
        at->function = (Slice){ 0 };
    } else if (!at->function.len && pattern_find(reader->definition, line, 0)) {
        at->function = pattern_capture(reader->definition);
    }
}

void traceback_read(TracebackReader *reader, Slice text, Failure *failure)
{
    Position at = { 0 };
    bool is_in_group = false;
    for (Slice rest = text; rest.len;) {
        Slice line = slice_cut(&rest, '\n'), body = slice_trim(line);
        is_in_group |= !is_quoted_source(line) && slice_starts(body, "+ Exception Group Traceback");
        if (is_in_group && pattern_find(reader->margin, line, 0))
            line = slice_skip(line, pattern_group(reader->margin, 0).len);

        if ((is_in_group && slice_starts(body, "+--")) ||
            (slice_starts(line, "--") && memmem(line.data, line.len, "- Captured ", 11)))
            break;
        if (is_in_group && slice_starts(body, "+-+"))
            at = (Position){ IN_NATIVE_FRAMES };
        else if (slice_starts(line, "The above exception was the direct cause") ||
                 slice_starts(line, "During handling of the above exception"))
            at = (Position){ 0 };
        else if (at.stage != AFTER_EXCEPTION && !slice_starts(line, "Traceback (most") &&
                 !slice_starts(line, "Exception Group Traceback"))
            read_line(reader, line, &at, failure);
    }
    read_doctest(reader, text, failure);
}

char *traceback_read_fatal(TracebackReader *reader, Slice text, Failure *failure)
{
    static const char *const signals[][2] = { { "Segmentation fault", "SIGSEGV" },
                                              { "Aborted", "SIGABRT" },
                                              { "Bus error", "SIGBUS" },
                                              { "Floating", "SIGFPE" },
                                              { "Illegal instruction", "SIGILL" } };
    Slice heading = slice_cut(&text, '\n');
    failure_set(&failure->message, heading);
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
        if (memmem(heading.data, heading.len, signals[i][0], strlen(signals[i][0])))
            failure_set(&failure->kind, slice_of(signals[i][1]));

    const char *own = memmem(text.data, text.len, "Current thread ", strlen("Current thread "));
    text = slice_skip(text, own ? (size_t)(own - text.data) : text.len);
    slice_cut(&text, '\n');

    /* These frames come innermost first. */
    char *outermost = NULL;
    for (Frame frame; match_frame(reader->native_frame, slice_cut(&text, '\n'), &frame);) {
        if (memmem(frame.path.data, frame.path.len, "/_pytest/", strlen("/_pytest/")))
            break;
        g_autofree char *path = project_path(reader, frame.path);
        if (!path)
            continue;
        if (!outermost)
            take_frame(reader, frame, failure);
        g_autofree char *function = slice_dup(frame.function);
        g_free(outermost);
        outermost = g_strconcat(path, "::", function, NULL);
    }
    return outermost;
}

Slice traceback_test_file(TracebackReader *reader, Slice text)
{
    for (Frame frame; text.len;) {
        Slice line = slice_cut(&text, '\n');
        if (is_quoted_source(line) || (!match_frame(reader->native_frame, line, &frame) &&
                                       !match_frame(reader->pytest_frame, line, &frame)))
            continue;
        g_autofree char *path = project_path(reader, frame.path);
        if (path && path_is_test(path))
            return frame.path;
    }
    return (Slice){ 0 };
}
