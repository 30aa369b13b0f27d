#include "investigation/links.h"

#include "base/pattern.h"
#include "source/test_path.h"

#define TOP_LINES 20
#define TOP_CRASHES 3

#define REPORTED_LINES 5
#define REPORTED_PLACES 3
#define REPORTED_SUSPECTS 2

/* Three plain words make an error the same, and so do a name from the code and one word. */
#define WORD_WORTH 1
#define NAME_WORTH 2
#define SAME_ERROR_WORTH 3

/* What any failure may say. */
#define COMMON_WORD                                                                                \
    "(?i)^(?:tests?|errors?|assert\\w*|fail\\w*|expect\\w*|got|want\\w*|actual|equals?|true|"      \
    "false|"                                                                                       \
    "none|null|nil|left|right|values?|line|object|\\w+sanitizer|\\w{1,2}|[\\d.]+)$"

/* The folders of a path: two or more, or one before a file's name, so that "read/write" is none. */
#define FOLDER "[\\w.@+~-]*+/"
#define FOLDERS "(?<![\\w.@+~/-])(?:(?:" FOLDER "){2,}+|" FOLDER "(?=[\\w+-]++\\.\\w))"

static bool is_name_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || (byte & 0x80);
}

static Slice last_identifier(const char *function)
{
    /* Parameters and template arguments follow a name; "<lambda>" and "operator+" have none. */
    const char *end = function + strcspn(function, "(");
    for (int depth = 0; end > function && (depth || end[-1] == '>'); end--)
        depth += (end[-1] == '>') - (end[-1] == '<');

    const char *start = end;
    while (start > function && is_name_byte(start[-1]))
        start--;
    return (Slice){ start, (size_t)(end - start) };
}

Slice links_identifier(const char *suspect)
{
    const char *colon = strchr(suspect, ':');
    return last_identifier(colon ? colon + 1 : suspect);
}

static Slice file_name(Slice path)
{
    Slice name = path;
    while (path.len)
        name = slice_cut(&path, '/');
    return name;
}

static Slice file_of(const char *suspect)
{
    return file_name((Slice){ suspect, strcspn(suspect, ":") });
}

/* Where @word next stands alone in @text, from @from on; or the length of @text. */
static size_t find_whole(Slice text, Slice word, size_t from)
{
    for (size_t at = from; word.len && at + word.len <= text.len; at++) {
        size_t end = at + word.len;
        if (slice_equal((Slice){ text.data + at, word.len }, word) &&
            !(at && is_name_byte(text.data[at - 1])) &&
            !(end < text.len && is_name_byte(text.data[end])))
            return at;
    }
    return text.len;
}

static bool is_plain_word(Slice name)
{
    for (size_t i = 1; i < name.len; i++)
        if (!g_ascii_islower(name.data[i]))
            return false;
    return true;
}

static bool is_written_as_code(Slice text, size_t at, size_t length)
{
    Slice after = slice_skip(text, at + length), before = slice_skip(text, at ? at - 1 : text.len);
    return slice_starts(after, "(") ||
           (slice_starts(after, "'") && (slice_starts(before, "'") || slice_starts(before, "`")));
}

bool links_text_names(Slice text, const char *suspect)
{
    Slice name = links_identifier(suspect), file = file_of(suspect);
    size_t file_at = find_whole(text, file, 0);
    for (size_t at = find_whole(text, name, 0); at < text.len;
         at = find_whole(text, name, at + 1)) {
        bool is_file = at == file_at || slice_starts(slice_skip(text, at + name.len), "/");
        bool is_frame = file_at < text.len && !slice_starts(slice_skip(text, at + name.len), ":");
        if (!is_file &&
            (!is_plain_word(name) || is_frame || is_written_as_code(text, at, name.len)))
            return true;
    }
    return false;
}

static bool crash_passes_through(const TopCrash *crash, const char *suspect)
{
    Slice name = links_identifier(suspect);
    for (unsigned i = 0; name.len && i < crash->places->len; i++) {
        const CodePlace *place = &g_array_index(crash->places, CodePlace, i);
        if (place->function && slice_equal(name, last_identifier(place->function)) &&
            slice_equal(file_of(suspect), file_name(slice_of(place->path))))
            return true;
    }
    return false;
}

static void add_mention(GArray *mentions, Mention mention)
{
    for (unsigned i = 0; i < mentions->len; i++) {
        const Mention *known = &g_array_index(mentions, Mention, i);
        if (known->line == mention.line && g_str_equal(known->log, mention.log))
            return;
    }
    g_array_append_val(mentions, mention);
}

GArray *links_mentions(const Highlights *log, const char *suspect)
{
    GArray *mentions = g_array_new(false, false, sizeof(Mention));
    for (size_t i = 0; log && i < MIN(log->crashes->len, TOP_CRASHES); i++) {
        const TopCrash *crash = highlights_crash(log, i);
        if (crash_passes_through(crash, suspect))
            add_mention(mentions, (Mention){ crash->log, crash->line, crash->cause, true });
    }
    for (size_t i = 0; log && i < MIN(log->lines->len, TOP_LINES); i++) {
        const TopLine *line = highlights_line(log, i);
        if (line->stands_out && links_text_names(slice_of(line->message), suspect))
            add_mention(mentions, (Mention){ line->log, line->line, line->message, false });
    }
    return mentions;
}

static bool is_placed_in_test(const char *text)
{
    Slice place;
    uint32_t line;
    g_autofree char *path =
        crash_find_place(slice_of(text), &place, &line) ? slice_dup(place) : NULL;
    return path && path_is_test(path);
}

bool links_is_of_failure(const char *text, const Failures *failures)
{
    bool has_runner = false, has_message = false, is_in_output = false;
    for (unsigned i = 0; failures && failures_has_tests(failures) && i < failures->all->len; i++) {
        const Failure *failure = failures_at(failures, i);
        if (!failure->runner)
            continue;
        if (failure->message && (strstr(text, failure->message) || strstr(failure->message, text)))
            return true;
        has_runner = true;
        has_message |= failure->message != NULL;
        is_in_output |= failure->output && strstr(failure->output, text);
    }
    return !has_runner || (!has_message && (is_in_output || is_placed_in_test(text)));
}

/* A file's name says where it failed, and not how. */
static bool is_part_of_path(Slice text, size_t at, size_t length)
{
    Slice after = slice_skip(text, at + length);
    bool has_extension = after.len > 1 && *after.data == '.' && g_ascii_isalpha(after.data[1]) &&
                         memchr(after.data, ':', MIN(after.len, strlen(".java:")));
    return has_extension || slice_starts(after, "/") || (at && text.data[at - 1] == '/');
}

bool links_share_error(const GPtrArray *terms, const char *message)
{
    g_autoptr(Pattern) common = NULL;
    Slice text = slice_of(message ? message : "");
    unsigned worth = 0;
    for (unsigned i = 0; i < terms->len; i++) {
        Slice term = slice_of(terms->pdata[i]);
        size_t at = find_whole(text, term, 0);
        if (at == text.len || is_part_of_path(text, at, term.len))
            continue;
        common = common ? common : pattern_builtin(COMMON_WORD);
        if (!pattern_find(common, term, 0))
            worth += is_plain_word(term) ? WORD_WORTH : NAME_WORTH;
    }
    return worth >= SAME_ERROR_WORTH;
}

static void append_crash(GString *text, const TopCrash *crash)
{
    g_string_append_printf(text, "%s\n", crash->cause);
    for (size_t i = 0; i < MIN(crash->places->len, REPORTED_PLACES); i++) {
        const CodePlace *place = &g_array_index(crash->places, CodePlace, i);
        g_autofree char *file = g_path_get_basename(place->path);
        g_string_append_printf(text, "%s %s\n", place->function ? place->function : "", file);
    }
}

Report *links_as_report(const Highlights *log, const GPtrArray *suspects)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (log && log->crashes->len)
        append_crash(text, highlights_crash(log, 0));
    for (size_t i = 0; log && i < MIN(log->lines->len, REPORTED_LINES); i++)
        if (!i || highlights_line(log, i)->stands_out)
            g_string_append_printf(text, "%s\n", highlights_line(log, i)->message);
    for (size_t i = 0; i < MIN(suspects->len, REPORTED_SUSPECTS); i++) {
        const char *colon = strchr(suspects->pdata[i], ':');
        g_string_append_printf(text, "%s\n", colon ? colon + 1 : "");
    }

    /* Where the build ran says nothing of the bug, yet a folder is named on line after line. */
    g_autoptr(Pattern) folders = pattern_builtin(FOLDERS);
    g_autoptr(GString) report = g_string_new(NULL);
    pattern_replace(folders, slice_of_string(text), "", report);
    return report_from_text(report->str);
}
