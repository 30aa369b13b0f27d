/* lcov's tracefiles, which have a record for each test and source file. */
#include "spectrum/formats.h"
#include "spectrum/rows.h"
#include "spectrum/rust_symbol.h"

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
    unsigned good_lines, odd_lines; /* of those with numbers */
    size_t first_odd_line;
    char odd_key[sizeof "FNDA"];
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

bool lcov_is_surely_tracefile(Slice head)
{
    while (head.len) {
        Slice line = rows_cut(&head);
        if (slice_starts(line, "DA:") || slice_starts(line, "FN:") || slice_starts(line, "FNL:") ||
            slice_is(line, "end_of_record"))
            return true;
    }
    return false;
}

/* "FN:first[,last],name" or, with an @index, the rest of "FNL:index,first[,last]" */
static bool take_span(Tracefile *trace, Slice fields, uint32_t index)
{
    Span span = { .place = trace->spans->len };
    if (!import_number(slice_cut(&fields, ','), &span.first_line))
        return false;
    Slice rest = fields;
    if (import_number(slice_cut(&rest, ','), &span.last_line) || slice_starts(fields, "-1,"))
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

/* The mangled symbol in @name, which LLVM may put after a file's name; or NULL. */
static const char *symbol_in(const char *name)
{
    const char *mark = strpbrk(name, ":;");
    if (mark && mark[1] == '_')
        name = mark + 1;
    name += g_str_has_prefix(name, "__Z") || g_str_has_prefix(name, "__R");
    g_autofree char *of_rust = rust_symbol_name(name);
    return of_rust || g_str_has_prefix(name, "_Z") ? name : NULL;
}

/* The source has a better name than a mangled one. Rust's unit tests, which lie in the product's
 * files, get none. */
static void unmangle(Tracefile *trace, Span *span)
{
    const char *symbol = span->name ? symbol_in(span->name) : NULL;
    if (!symbol)
        return;

    ProjectFiles *files = trace->import->files;
    g_autofree char *of_rust = rust_symbol_name(symbol);
    if (of_rust && strstr(of_rust, "::tests::")) {
        g_clear_pointer(&span->name, g_free);
        return;
    }
    char *plain = project_files_has_source(files, trace->file)
                      ? project_files_function_at(files, trace->file, span->first_line)
                      : NULL;
    if (plain || of_rust) {
        g_free(span->name);
        span->name = plain ? plain : g_steal_pointer(&of_rust);
    }
}

/* The end of the block that opens on @line, or alone on the next; else 0. */
static uint32_t block_end(const Source *source, uint32_t line)
{
    Tokens next = source_tokens(source, line + 1, line + 1);
    line += next.count && slice_is(next.items[0].text, "{");
    uint32_t first, last;
    return source_block_around(source, line + 1, &first, &last) && first == line ? last : 0;
}

/*
 * Before lcov 2 a function has no end, so a callback would get the lines that follow it. The source
 * gives the ends, where it agrees with the record: of a named function, and of what lies within
 * one.
 */
static void find_ends(Tracefile *trace)
{
    uint32_t outer_end = 0;
    for (unsigned i = 0; i < trace->spans->len; i++) {
        Span *span = &g_array_index(trace->spans, Span, i);
        uint32_t line = span->first_line;
        const Source *source = span->last_line || !span->name
                                   ? NULL
                                   : project_files_source(trace->import->files, trace->file);
        if (!source || !source_language(source) || !source_tokens(source, line, line).count)
            continue;

        const Function *function = source_function_at(source, line);
        bool starts_here = function && line <= function->name_line;
        bool is_anonymous = *span->name == '(' || *span->name == '<';
        if (starts_here && (is_anonymous || strstr(span->name, function->name)))
            span->last_line = function->last_line;
        else if (line <= outer_end)
            span->last_line = MAX(block_end(source, line), line);
        else if (is_anonymous)
            span->last_line = block_end(source, line);
        outer_end = MAX(outer_end, span->last_line);
    }
}

/* @span is the innermost around @line, or NULL. */
static uint32_t covered_line(Tracefile *trace, const Span *span, uint32_t line)
{
    if (!trace->spans->len)
        return import_source_line(trace->import, trace->file, line);
    return span ? import_line(trace->import, trace->file, span->name, line) : ID_NONE;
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
    find_ends(trace);
    for (unsigned i = 0; i < trace->spans->len; i++)
        unmangle(trace, &g_array_index(trace->spans, Span, i));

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
    g_hash_table_remove_all(trace->by_name);
    g_hash_table_remove_all(trace->by_index);
    if (!trace->file->is_left_out && trace->hits->len)
        cover_hits(trace, test);
    g_array_set_size(trace->spans, 0);
    g_array_set_size(trace->hits, 0);
    trace->file = NULL;
}

/* Tools write such records as "FN:-1,name" and "DA:7,undefined" for code that they made up. */
static void count_line(Tracefile *trace, Slice key, bool is_good)
{
    trace->good_lines += is_good;
    if (is_good || trace->odd_lines++)
        return;
    trace->first_odd_line = trace->import->line_number;
    g_snprintf(trace->odd_key, sizeof trace->odd_key, "%.*s", (int)key.len, key.data);
}

static bool take_line(Slice text, void *data, GError **error)
{
    Tracefile *trace = data;
    Slice key = slice_trim(slice_cut(&text, ':'));
    text = slice_trim_start(text);
    uint32_t index = ID_NONE;
    bool is_good = !(slice_is_nocase(key, "FNL") || slice_is_nocase(key, "FNA")) ||
                   import_number(slice_cut(&text, ','), &index);
    bool is_span = slice_is_nocase(key, "FN") || slice_is_nocase(key, "FNL");
    if (!trace->file && (is_span || slice_is_nocase(key, "DA")))
        return error_set(error, ERROR_FAILED,
                         "this %.*s line follows no SF line; capture the coverage again",
                         (int)key.len, key.data);

    if (trace->file && (slice_is_nocase(key, "end_of_record") || slice_is_nocase(key, "SF") ||
                        slice_is_nocase(key, "TN")))
        end_record(trace);
    if (slice_is_nocase(key, "TN"))
        slice_append(g_string_truncate(trace->test_name, 0), text);
    else if (slice_is_nocase(key, "SF"))
        trace->file = project_files_get(trace->import->files, text);
    else if (is_span)
        count_line(trace, key, is_good && take_span(trace, text, index));
    else if (slice_is_nocase(key, "FNDA") || slice_is_nocase(key, "FNA"))
        count_line(trace, key, is_good && take_calls(trace, text, index));
    else if (slice_is_nocase(key, "DA"))
        count_line(trace, key, take_hit(trace, text));
    return true;
}

static bool check_odd_lines(const Tracefile *trace, GError **error)
{
    if (trace->odd_lines && !trace->good_lines)
        return error_set(error, ERROR_FAILED,
                         "%s:%zu: this %s line lacks a number; capture the coverage again",
                         trace->input->name, trace->first_odd_line, trace->odd_key);
    if (trace->odd_lines && !trace->import->has_told_of_odd_lines)
        job_notice(trace->import->job,
                   "lines that lack a number are left out, such as the %s line at %s:%zu",
                   trace->odd_key, trace->input->name, trace->first_odd_line);
    trace->import->has_told_of_odd_lines |= trace->odd_lines > 0;
    return true;
}

bool lcov_read(Import *import, Input *input, GError **error)
{
    g_autoptr(GString) test_name = g_string_new(NULL);
    g_autoptr(GArray) spans = g_array_new(false, false, sizeof(Span));
    g_array_set_clear_func(spans, span_clear);
    g_autoptr(GArray) hits = g_array_new(false, false, sizeof(uint32_t));
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) by_index = g_hash_table_new(NULL, NULL);
    Tracefile trace = { import, input, test_name, NULL, spans, by_name, by_index, .hits = hits };
    if (!import_lines(import, input, take_line, &trace, error))
        return false;
    if (!trace.file)
        return check_odd_lines(&trace, error);
    return error_set(error, ERROR_FAILED,
                     "%s looks truncated: it has no end_of_record at its end; capture it again",
                     input->name);
}
