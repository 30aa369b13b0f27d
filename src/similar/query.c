#include "similar/query.h"

#include "base/limits.h"
#include "base/pattern.h"
#include "base/reader.h"
#include "crash/crash.h"
#include "logs/clean.h"
#include "logs/record.h"

#include <math.h>

#define MOST_TERMS 48
#define NAMED_FRAMES 3

/* AddressSanitizer's map of memory and its legend, whose many rows are alike in every report. */
#define SHADOW_BYTES                                                                               \
    "(?m)Shadow byte(?:s around the buggy address:| legend \\().*"                                 \
    "(?:\\n.*:(?:[][ ]++[0-9a-f]{2})++[] \\r]*+$)*+"

static char *name_frames(const Crash *crash)
{
    GString *frames = g_string_new(NULL);
    for (unsigned i = 0; i < MIN(crash->places->len, NAMED_FRAMES); i++) {
        const CodePlace *place = &g_array_index(crash->places, CodePlace, i);
        g_autofree char *file = g_path_get_basename(place->path);
        g_string_append_printf(frames, "%s ", place->function ? place->function : file);
    }
    return g_string_free(frames, false);
}

/* What a line says without Markdown's quoting and a log's headers. It may lie in @buffer. */
static Record read_pasted(Slice line, GString *buffer)
{
    while (line.len && g_ascii_isspace(line.data[line.len - 1]))
        line.len--;
    while (slice_starts(line, "> ") || slice_is(line, ">"))
        line = slice_skip(line, strlen("> "));
    return record_parse(line, buffer);
}

/* Code within a line, as in ```a```, is none. */
static bool is_fence(Slice line)
{
    while (slice_starts(line, "````"))
        line = slice_skip(line, 1);
    Slice language = slice_skip(line, strlen("```"));
    return slice_starts(line, "~~~") ||
           (slice_starts(line, "```") && !memchr(language.data, '`', language.len));
}

/* The messages of @text, as a log, from the first that is not blank. */
static char *messages_of(const char *text)
{
    g_autoptr(GString) buffer = g_string_new(NULL);
    GString *messages = g_string_new(NULL);
    for (Slice rest = slice_of(text); rest.len;) {
        Slice message = read_pasted(slice_cut(&rest, '\n'), buffer).message;
        if (!is_fence(message))
            slice_append(messages, message);
        g_string_append_c(messages, '\n');
    }
    return g_strchug(g_string_free(messages, false));
}

/* No title is a fence or a rule, or has a time stamp. */
static bool starts_as_log(Slice text)
{
    g_autoptr(GString) buffer = g_string_new(NULL);
    Record first = read_pasted(slice_cut(&text, '\n'), buffer);
    return is_fence(first.message) || slice_starts(first.message, "====") ||
           first.time != TIME_UNKNOWN;
}

/* Returns the first line of the first crash, counted from 1, or 0. */
static uint32_t find_crash(Report *report, const char *messages)
{
    g_autoptr(CrashScanner) scanner = crash_scanner_new();
    Slice rest = slice_of(messages);
    for (uint32_t number = 1; rest.len; number++)
        crash_scanner_feed(scanner, number, slice_cut(&rest, '\n'));

    g_autoptr(GPtrArray) crashes = crash_scanner_finish(scanner);
    const Crash *crash = crashes->len ? crashes->pdata[0] : NULL;
    report->cause = crash ? g_strdup(crash->cause) : NULL;
    report->frames = crash ? name_frames(crash) : NULL;
    return crash ? crash->first_line : 0;
}

Report *report_new(const char *title, const char *body)
{
    Report *report = g_new0(Report, 1);
    report->title = g_strstrip(g_utf8_make_valid(title, -1));
    report->body = g_utf8_make_valid(body ? body : "", -1);
    g_autofree char *messages = messages_of(report->body);
    find_crash(report, messages);
    return report;
}

Report *report_from_text(const char *given)
{
    g_autofree char *text = g_strchug(g_utf8_make_valid(given, -1));
    Report *report = g_new0(Report, 1);
    g_autofree char *messages = messages_of(text);
    bool is_log = find_crash(report, messages) == 1 || starts_as_log(slice_of(text));
    Slice body = slice_of(is_log ? messages : text);
    Slice title = is_log && report->cause ? slice_of(report->cause) : slice_cut(&body, '\n');
    while (slice_starts(title, "#"))
        title = slice_skip(title, 1);
    report->title = slice_dup(slice_trim(title));
    report->body = slice_dup(body);
    return report;
}

Report *report_read(Input *input, GError **error)
{
    g_autoptr(Reader) reader = reader_new(input, LIMIT_LOG_LINE_BYTES, error);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) clean = g_string_new(NULL);
    for (Line line; reader && text->len < LIMIT_BUG_TEXT_BYTES && reader_next(reader, &line);) {
        slice_append(text, clean_line(line.text, clean));
        g_string_append_c(text, '\n');
    }
    if (!reader || !reader_finish(reader, error))
        return NULL;
    if (slice_trim(slice_of_string(text)).len)
        return report_from_text(text->str);
    error_set(error, ERROR_FAILED, "%s is empty; give a report, a crash or some lines of a log",
              input->name);
    return NULL;
}

void report_free(Report *report)
{
    g_free(report->title);
    g_free(report->body);
    g_free(report->cause);
    g_free(report->frames);
    g_free(report);
}

Query *query_new(const Report *report)
{
    Query *query = g_new0(Query, 1);
    query->bag = term_bag_new(true);
    term_bag_add(query->bag, report->title, TITLE_WORTH);
    term_bag_add(query->bag, report->cause, 1);
    term_bag_add(query->bag, report->frames, 1);

    g_autoptr(Pattern) shadow = pattern_builtin(SHADOW_BYTES);
    g_autoptr(GString) body = g_string_new(NULL);
    pattern_replace(shadow, slice_of(report->body), "", body);
    term_bag_add(query->bag, body->str, 1);

    query->terms = g_array_new(false, false, sizeof(QueryTerm));
    for (uint32_t i = 0; i < query->bag->counts->len; i++) {
        QueryTerm term = { names_get(query->bag->terms, i), query->bag->words->pdata[i] };
        g_array_append_val(query->terms, term);
    }
    return query;
}

void query_free(Query *query)
{
    term_bag_free(query->bag);
    g_array_unref(query->terms);
    g_free(query);
}

static int weightiest_first(const void *left, const void *right)
{
    return COMPARE(((const QueryTerm *)right)->weight, ((const QueryTerm *)left)->weight);
}

/* BM25's inverse frequency of a term that @having of @all texts have. */
static double term_rarity(int64_t having, int64_t all)
{
    return log1p(((double)MAX(all - having, 0) + 0.5) / ((double)having + 0.5));
}

void query_choose(Query *query)
{
    for (unsigned i = 0; i < query->terms->len; i++) {
        QueryTerm *term = query_term(query, i);
        term->rarity = term_rarity(term->bugs, query->bugs);
        term->weight =
            term->bugs ? (1 + log(term_bag_count(query->bag, term->term))) * term->rarity : 0;
    }
    g_array_sort(query->terms, weightiest_first);

    unsigned kept = MIN(query->terms->len, MOST_TERMS);
    while (kept && query_term(query, kept - 1)->weight <= 0)
        kept--;
    g_array_set_size(query->terms, kept);
}

double query_weight(const Query *query)
{
    double weight = 0;
    for (unsigned i = 0; i < query->terms->len; i++)
        weight += query_term(query, i)->weight;
    return weight;
}

void words_add(GPtrArray *words, const char *word)
{
    unsigned place = words->len;
    for (unsigned i = 0; i < words->len; i++)
        if (strstr(words->pdata[i], word))
            return;
    for (unsigned i = words->len; i-- > 0;) {
        if (strstr(word, words->pdata[i])) {
            g_ptr_array_remove_index(words, i);
            place = i;
        }
    }
    g_ptr_array_insert(words, (int)place, g_strdup(word));
}
