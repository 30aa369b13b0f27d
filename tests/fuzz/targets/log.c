/*
 * A failed log in any container and encoding, from its bytes to its ranking. A passing log may
 * follow it, after PASSED. If the input starts with "@", the user has given patterns too.
 */
#include "base/bundle.h"
#include "base/text.h"
#include "logs/cause.h"
#include "logs/clean.h"
#include "logs/log_reader.h"
#include "logs/mask.h"
#include "report/log_report.h"
#include "tests/fuzz/fuzz.h"

#include <math.h>

#define PASSED "=== passed ===\n"

/* A few bytes of an archive can stand for millions of lines, which would only be slow. */
#define MOST_TEXT_BYTES 32768

static void check_safe_text(Slice raw)
{
    g_autoptr(GString) safe = g_string_new(NULL);
    text_append_safe(safe, raw, CHARSET_UTF8);
    g_assert(g_utf8_validate_len(safe->str, safe->len, NULL));
    for (const char *at = safe->str; *at; at = g_utf8_next_char(at))
        g_assert(!g_unichar_iscntrl(g_utf8_get_char(at)));
    g_assert_cmpuint(text_width(text_fit(slice_of_string(safe), 7)), <=, 7);

    text_append_safe(g_string_truncate(safe, 0), raw, CHARSET_ASCII);
    g_assert(text_is_plain(safe->str));
}

/* In a copy of its exact size, a read past the end of a line is caught. */
static void check_line(Slice raw)
{
    g_autoptr(GString) cleaned = g_string_new(NULL);
    g_autoptr(GString) decoded = g_string_new(NULL);
    g_autoptr(GString) masked = g_string_new(NULL);
    Slice text = clean_line(raw, cleaned);
    g_autofree char *copy = g_memdup2(text.data, text.len);
    if (!copy)
        return;

    Record record = record_parse((Slice){ copy, text.len }, decoded);
    mask_line(record.message, masked);
    g_assert(g_utf8_validate_len(copy, text.len, NULL));
    g_assert(g_utf8_validate_len(record.message.data, record.message.len, NULL));
    g_assert(g_utf8_validate_len(masked->str, masked->len, NULL));
}

/* Bytes that are no log are left out. */
static void add_run(LogReader *reader, Slice bytes, bool failed)
{
    g_autoptr(Input) input = input_new_scratch("log", NULL);
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func((GDestroyNotify)input_unref);
    if (!input_append(input, bytes, NULL) || !bundle_open(input, texts, NULL, NULL))
        return;
    for (unsigned i = 0; i < texts->len; i++) {
        g_autoptr(GError) error = NULL;
        if (input_size(texts->pdata[i]) <= MOST_TEXT_BYTES)
            log_reader_add(reader, texts->pdata[i], failed, i == 0, NULL, &error);
        g_assert_no_error(error);
    }
}

static void check_ranking(const LogRanking *ranking)
{
    const LogSet *set = ranking->set;
    g_autofree bool *is_ranked = g_new0(bool, set->facts->len + 1);
    for (unsigned i = 0; i < ranking->lines->len; i++) {
        RankedLine ranked = g_array_index(ranking->lines, RankedLine, i);
        g_assert(ranked.line >= set->first_failed && ranked.line < set->facts->len);
        g_assert(!is_ranked[ranked.line] && fabsf(ranked.score) <= CAUSE_SCORE_LIMIT);
        is_ranked[ranked.line] = true;

        g_auto(LogLine) line = log_set_read(set, ranked.line);
        g_assert(!line.is_lost);
        g_free(log_line_gist(&line));
        if (ranking->alignment)
            alignment_passing_line(ranking->alignment, ranked.line);
    }

    g_autoptr(json_t) answer = log_ranking_to_json(ranking, 3);
    g_autoptr(GArray) document = document_new();
    g_assert(answer);
    log_ranking_describe(answer, document);
    json_decref(templates_to_json(set, 3));
}

static LogOptions users_options(void)
{
    static LogOptions options;
    if (!options.thread) {
        options = (LogOptions){ pattern_builtin("@(\\w*) |tid=\\d+"), g_ptr_array_new() };
        GPtrArray *fields = g_ptr_array_new();
        g_ptr_array_add(fields, g_strdup("message=a.say"));
        g_ptr_array_add(fields, g_strdup("time=at"));
        options.fields = fields;
        g_ptr_array_add(options.masks, pattern_builtin("user (.)"));
        g_ptr_array_add(options.masks, pattern_builtin("x*"));
    }
    return options;
}

/* Steps nest, and the lookup finds the innermost. */
static void check_steps(const Log *log)
{
    for (unsigned i = 0; i < log->steps->len; i++) {
        const LogStep *step = steps_get(log->steps, i), *parent = steps_parent(log->steps, step);
        g_assert(step->first_line >= 1 && step->first_line <= step->last_line);
        g_assert(step->last_line <= log->end - log->first);
        g_assert(g_utf8_validate(step->name, -1, NULL));
        g_assert(step->depth == (parent ? parent->depth + 1 : 0));
        g_assert(!parent ||
                 (parent->first_line <= step->first_line && step->last_line <= parent->last_line));
        g_assert(steps_at(log->steps, step->first_line)->first_line == step->first_line);
    }
}

FUZZ(bytes)
{
    check_safe_text(bytes);
    for (Slice rest = bytes; rest.len;)
        check_line(slice_cut(&rest, '\n'));

    LogOptions options = slice_starts(bytes, "@") ? users_options() : (LogOptions){ 0 };
    LogReader *reader = log_reader_new(&options);
    const char *mark = bytes.len ? memmem(bytes.data, bytes.len, PASSED, strlen(PASSED)) : NULL;
    Slice failed = mark ? slice_head(bytes, (size_t)(mark - bytes.data)) : bytes;
    if (mark)
        add_run(reader, slice_skip(bytes, failed.len + strlen(PASSED)), false);

    /* Its second half may serve as another failed log, so that the two are merged. */
    add_run(reader, failed, true);
    if (slice_starts(bytes, "@"))
        add_run(reader, slice_skip(failed, failed.len / 2), true);

    g_autoptr(LogSet) set = log_reader_finish(reader);
    for (unsigned i = 0; i < set->logs->len; i++)
        check_steps(set->logs->pdata[i]);
    for (size_t i = 0; set->failed && log_order_at(i); i++) {
        g_autoptr(LogRanking) ranking =
            log_ranking_new(log_set_ref(set), log_order_at(i), NULL, NULL);
        check_ranking(ranking);
    }
}
