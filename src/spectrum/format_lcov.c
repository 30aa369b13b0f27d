/* lcov's tracefiles, which have a record for each test and source file. */
#include "spectrum/formats.h"

typedef struct {
    char *name;
    uint32_t index;                 /* by which FNA lines name it, or ID_NONE */
    uint32_t first_line, last_line; /* the last is 0 before lcov 2 */
} Span;

typedef struct {
    Import *import;
    const Input *input;
    GString *test_name;
    ProjectFile *file; /* NULL between records */
    GArray *spans;
    GArray *hits; /* of uint32_t: the numbers of the lines that ran */
} Tracefile;

static void span_clear(void *data)
{
    g_free(((Span *)data)->name);
}

bool lcov_is_tracefile(Slice head)
{
    while (slice_starts(head, "#"))
        slice_cut(&head, '\n');
    return slice_starts(head, "TN:") || slice_starts(head, "SF:");
}

/* "FN:first[,last],name" or, with an @index, the rest of "FNL:index,first[,last]" */
static bool take_span(Tracefile *trace, Slice fields, uint32_t index)
{
    Span span = { .index = index };
    if (!import_number(slice_cut(&fields, ','), &span.first_line))
        return false;
    Slice rest = fields;
    if (import_number(slice_cut(&rest, ','), &span.last_line))
        fields = rest;
    span.name = fields.len ? slice_dup(fields) : NULL;
    g_array_append_val(trace->spans, span);
    return true;
}

/* "FNDA:count,name" or, with an @index, the rest of "FNA:index,count,name" */
static void take_calls(Tracefile *trace, Slice fields, uint32_t index)
{
    bool has_run = !slice_is(slice_cut(&fields, ','), "0");
    if (!has_run && index == ID_NONE)
        return;
    for (unsigned i = trace->spans->len; i-- > 0;) {
        Span *span = &g_array_index(trace->spans, Span, i);
        if (index == ID_NONE ? !span->name || !slice_is(fields, span->name) : span->index != index)
            continue;
        if (!span->name)
            span->name = slice_dup(fields);
        if (has_run)
            g_array_append_val(trace->hits, span->first_line);
        return;
    }
}

/* "DA:line,count[,checksum]" */
static bool take_hit(Tracefile *trace, Slice fields)
{
    uint32_t line;
    if (!import_number(slice_cut(&fields, ','), &line) || !fields.len)
        return false;
    if (fields.data[0] != '0' && fields.data[0] != '-')
        g_array_append_val(trace->hits, line);
    return true;
}

static const Span *innermost_span(const GArray *spans, uint32_t line)
{
    const Span *best = NULL;
    for (unsigned i = 0; i < spans->len; i++) {
        const Span *span = &g_array_index(spans, Span, i);
        if (span->first_line <= line && (!span->last_line || line <= span->last_line) &&
            (!best || span->first_line > best->first_line))
            best = span;
    }
    return best;
}

static uint32_t covered_line(Tracefile *trace, uint32_t line)
{
    if (!trace->spans->len)
        return import_source_line(trace->import, trace->file, line);
    const Span *span = innermost_span(trace->spans, line);
    if (!span || !span->name)
        return ID_NONE;

    /* The source has a better name than a mangled one. */
    bool is_mangled = g_str_has_prefix(span->name, "_Z");
    g_autofree char *plain =
        is_mangled && project_files_has_source(trace->import->files, trace->file)
            ? project_files_function_at(trace->import->files, trace->file, span->first_line)
            : NULL;
    return import_line(trace->import, trace->file, plain ? plain : span->name, line);
}

static void end_record(Tracefile *trace)
{
    ImportedTest *test =
        import_test(trace->import, trace->input, slice_of_string(trace->test_name));
    for (unsigned i = 0; !trace->file->is_left_out && i < trace->hits->len; i++)
        import_cover(test, covered_line(trace, g_array_index(trace->hits, uint32_t, i)));
    g_array_set_size(trace->spans, 0);
    g_array_set_size(trace->hits, 0);
    trace->file = NULL;
}

static bool take_line(Slice text, void *data, GError **error)
{
    Tracefile *trace = data;
    Slice key = slice_cut(&text, ':');
    uint32_t index = ID_NONE;
    bool is_good = !(slice_is(key, "FNL") || slice_is(key, "FNA")) ||
                   import_number(slice_cut(&text, ','), &index);

    if (trace->file &&
        (slice_is(key, "end_of_record") || slice_is(key, "SF") || slice_is(key, "TN")))
        end_record(trace);
    if (slice_is(key, "TN"))
        slice_append(g_string_truncate(trace->test_name, 0), text);
    else if (slice_is(key, "SF"))
        trace->file = project_files_get(trace->import->files, text);
    else if (slice_is(key, "FN") || slice_is(key, "FNL"))
        is_good = is_good && trace->file && take_span(trace, text, index);
    else if (slice_is(key, "FNDA") || slice_is(key, "FNA"))
        take_calls(trace, text, index);
    else if (slice_is(key, "DA"))
        is_good = trace->file && take_hit(trace, text);

    return is_good ||
           error_set(error, ERROR_FAILED, "this %.*s line %s; capture the coverage again",
                     (int)key.len, key.data, trace->file ? "lacks a number" : "follows no SF line");
}

bool lcov_read(Import *import, Input *input, GError **error)
{
    g_autoptr(GString) test_name = g_string_new(NULL);
    g_autoptr(GArray) spans = g_array_new(false, false, sizeof(Span));
    g_array_set_clear_func(spans, span_clear);
    g_autoptr(GArray) hits = g_array_new(false, false, sizeof(uint32_t));
    Tracefile trace = { import, input, test_name, .spans = spans, .hits = hits };
    if (!import_lines(import, input, take_line, &trace, error))
        return false;
    return !trace.file ||
           error_set(error, ERROR_FAILED,
                     "%s looks truncated: it has no end_of_record at its end; capture it again",
                     input->name);
}
