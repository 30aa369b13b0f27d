#include "investigation/links.h"

#define TOP_LINES 20
#define TOP_CRASHES 3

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

static bool crash_passes_through(const json_t *crash, const char *suspect)
{
    Slice name = links_identifier(suspect);
    const json_t *places = json_object_get(crash, "places");
    for (size_t i = 0; name.len && i < json_array_size(places); i++) {
        const json_t *place = json_array_get(places, i);
        if (slice_equal(name, last_identifier(json_get_text(place, "function"))) &&
            slice_equal(file_of(suspect), file_name(slice_of(json_get_text(place, "path")))))
            return true;
    }
    return false;
}

static void add_mention(GArray *mentions, const json_t *row, const char *key, bool is_crash)
{
    Mention mention = { json_get_text(row, "file"), (uint32_t)json_get_integer(row, "line"),
                        json_get_text(row, key), is_crash };
    for (unsigned i = 0; i < mentions->len; i++) {
        const Mention *known = &g_array_index(mentions, Mention, i);
        if (known->line == mention.line && g_str_equal(known->log, mention.log))
            return;
    }
    g_array_append_val(mentions, mention);
}

GArray *links_mentions(const json_t *log, const char *suspect)
{
    GArray *mentions = g_array_new(false, false, sizeof(Mention));
    const json_t *crashes = json_object_get(log, "crashes"), *lines = json_object_get(log, "lines");
    for (size_t i = 0; i < MIN(json_array_size(crashes), TOP_CRASHES); i++)
        if (crash_passes_through(json_array_get(crashes, i), suspect))
            add_mention(mentions, json_array_get(crashes, i), "cause", true);

    for (size_t i = 0; i < MIN(json_array_size(lines), TOP_LINES); i++) {
        const json_t *line = json_array_get(lines, i);
        if (json_is_true(json_object_get(line, "stands_out")) &&
            links_text_names(slice_of(json_get_text(line, "message")), suspect))
            add_mention(mentions, line, "message", false);
    }
    return mentions;
}
