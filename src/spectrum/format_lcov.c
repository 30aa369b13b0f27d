/* lcov's tracefiles, which have a record for each test and source file. */
#include "spectrum/formats.h"
#include "spectrum/rows.h"

typedef struct {
    char *name;
    unsigned place;                 /* in its record */
    uint32_t first_line, last_line; /* the last is 0 before lcov 2 */
} Span;

typedef struct {
    Import *import;
    const Input *input;
    GString *test_name;
    ProjectFile *file; /* NULL between records */
    GArray *spans;
    GHashTable *by_name, *by_index; /* 1 + the place of the span that an FNDA or FNA line means */
    GArray *hits;                   /* of uint32_t: the numbers of the lines that ran */
} Tracefile;

static void span_clear(void *data)
{
    g_free(((Span *)data)->name);
}

bool lcov_is_tracefile(Slice head)
{
    Slice line = rows_cut(&head);
    while (slice_starts(line, "#"))
        line = rows_cut(&head);
    return slice_starts(line, "TN:") || slice_starts(line, "SF:");
}

/* "FN:first[,last],name" or, with an @index, the rest of "FNL:index,first[,last]" */
static bool take_span(Tracefile *trace, Slice fields, uint32_t index)
{
    Span span = { .place = trace->spans->len };
    if (!import_number(slice_cut(&fields, ','), &span.first_line))
        return false;
    Slice rest = fields;
    if (import_number(slice_cut(&rest, ','), &span.last_line))
        fields = rest;
    span.name = fields.len ? slice_dup(slice_trim(fields)) : NULL;
    g_array_append_val(trace->spans, span);

    void *found = GUINT_TO_POINTER(trace->spans->len);
    if (index != ID_NONE)
        g_hash_table_insert(trace->by_index, GUINT_TO_POINTER(index), found);
    else if (span.name)
        g_hash_table_insert(trace->by_name, span.name, found);
    return true;
}

/* Cuts a count off *@fields. Counters that overflowed are negative, or have an exponent. */
static bool take_count(Slice *fields, bool *has_run)
{
    g_autofree char *text = slice_dup(slice_trim(slice_cut(fields, ',')));
    char *end;
    *has_run = g_ascii_strtod(text, &end) > 0;
    return *text && !*end;
}

/* "FNDA:count,name" or, with an @index, the rest of "FNA:index,count,name" */
static bool take_calls(Tracefile *trace, Slice fields, uint32_t index)
{
    bool has_run;
    if (!take_count(&fields, &has_run))
        return false;

    g_autofree char *name = slice_dup(slice_trim(fields));
    unsigned found = GPOINTER_TO_UINT(
        index == ID_NONE ? g_hash_table_lookup(trace->by_name, name)
                         : g_hash_table_lookup(trace->by_index, GUINT_TO_POINTER(index)));
    Span *span = found ? &g_array_index(trace->spans, Span, found - 1) : NULL;
    if (span && !span->name && *name)
        span->name = g_steal_pointer(&name);
    if (span && has_run)
        g_array_append_val(trace->hits, span->first_line);
    return true;
}

/* "DA:line,count[,checksum]" */
static bool take_hit(Tracefile *trace, Slice fields)
{
    uint32_t line;
    bool has_run;
    if (!import_number(slice_cut(&fields, ','), &line) || !take_count(&fields, &has_run))
        return false;
    if (has_run)
        g_array_append_val(trace->hits, line);
    return true;
}

/* @span is the innermost around @line, or NULL. */
static uint32_t covered_line(Tracefile *trace, const Span *span, uint32_t line)
{
    if (!trace->spans->len)
        return import_source_line(trace->import, trace->file, line);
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

/* Of spans that start together, the first in the record comes last, and so counts. */
static int by_start(const void *left, const void *right)
{
    const Span *a = left, *b = right;
    return a->first_line != b->first_line ? COMPARE(a->first_line, b->first_line)
                                          : COMPARE(b->place, a->place);
}

static int by_number(const void *left, const void *right)
{
    return COMPARE(*(const uint32_t *)left, *(const uint32_t *)right);
}

/* Goes down the file once, with a stack of the spans that have begun. */
static void cover_hits(Tracefile *trace, ImportedTest *test)
{
    g_array_sort(trace->spans, by_start);
    g_array_sort(trace->hits, by_number);
    const Span *spans = (const Span *)(void *)trace->spans->data;
    g_autofree const Span **open = g_new(const Span *, trace->spans->len + 1);
    for (unsigned i = 0, next = 0, depth = 0; i < trace->hits->len; i++) {
        uint32_t line = g_array_index(trace->hits, uint32_t, i);
        while (next < trace->spans->len && spans[next].first_line <= line)
            open[depth++] = &spans[next++];
        while (depth && open[depth - 1]->last_line && open[depth - 1]->last_line < line)
            depth--;
        import_cover(test, covered_line(trace, depth ? open[depth - 1] : NULL, line));
    }
}

static void end_record(Tracefile *trace)
{
    ImportedTest *test =
        import_test(trace->import, trace->input, slice_of_string(trace->test_name));
    if (!trace->file->is_left_out)
        cover_hits(trace, test);
    g_hash_table_remove_all(trace->by_name);
    g_hash_table_remove_all(trace->by_index);
    g_array_set_size(trace->spans, 0);
    g_array_set_size(trace->hits, 0);
    trace->file = NULL;
}

static bool take_line(Slice text, void *data, GError **error)
{
    Tracefile *trace = data;
    Slice key = slice_trim(slice_cut(&text, ':'));
    text = slice_trim_start(text);
    uint32_t index = ID_NONE;
    bool is_good = !(slice_is_nocase(key, "FNL") || slice_is_nocase(key, "FNA")) ||
                   import_number(slice_cut(&text, ','), &index);

    if (trace->file && (slice_is_nocase(key, "end_of_record") || slice_is_nocase(key, "SF") ||
                        slice_is_nocase(key, "TN")))
        end_record(trace);
    if (slice_is_nocase(key, "TN"))
        slice_append(g_string_truncate(trace->test_name, 0), text);
    else if (slice_is_nocase(key, "SF"))
        trace->file = project_files_get(trace->import->files, text);
    else if (slice_is_nocase(key, "FN") || slice_is_nocase(key, "FNL"))
        is_good = is_good && trace->file && take_span(trace, text, index);
    else if (slice_is_nocase(key, "FNDA") || slice_is_nocase(key, "FNA"))
        is_good = is_good && take_calls(trace, text, index);
    else if (slice_is_nocase(key, "DA"))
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
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) by_index = g_hash_table_new(NULL, NULL);
    Tracefile trace = { import, input, test_name, NULL, spans, by_name, by_index, hits };
    if (!import_lines(import, input, take_line, &trace, error))
        return false;
    return !trace.file ||
           error_set(error, ERROR_FAILED,
                     "%s looks truncated: it has no end_of_record at its end; capture it again",
                     input->name);
}
