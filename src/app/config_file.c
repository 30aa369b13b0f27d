#include "app/config_file.h"

#include "app/home.h"
#include "base/decode.h"
#include "base/limits.h"

#define MOST_MISTAKES 50
#define MOST_QUOTED_BYTES 40

typedef struct {
    const char *const *sections;
    GPtrArray *mistakes;
    GArray *entries;
    GHashTable *lines; /* on which each name was first set, by section and name */
    Slice section;
    bool is_lost; /* under an unknown heading */
    unsigned line;
} Parser;

char *config_path(const char *relative)
{
    g_autofree char *folder = home_folder(HOME_CONFIG);
    return folder ? g_build_filename(folder, relative, NULL) : NULL;
}

/* A web page has no-break spaces, and a key sends a letter and its accent as one character. */
static void normalise(GString *text)
{
    g_string_replace(text, "\u00a0", " ", 0);
    if (g_utf8_validate_len(text->str, text->len, NULL)) {
        g_autofree char *composed = g_utf8_normalize(text->str, -1, G_NORMALIZE_NFC);
        g_string_assign(text, composed);
    }
}

static GString *read_text(const char *path, GError **error)
{
    g_autoptr(Input) input = input_open(path, NULL, error);
    g_autoptr(Decoder) decoder = input ? decoder_new(input, error) : NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    for (Slice block; decoder && decoder_next(decoder, &block, error); slice_append(text, block)) {
        if (!block.len)
            return g_steal_pointer(&text);
        if (text->len + block.len > LIMIT_SETTINGS_BYTES) {
            error_set(error, ERROR_FAILED, "%s is larger than %zu KB, and is ignored", path,
                      LIMIT_SETTINGS_BYTES >> 10);
            break;
        }
    }
    return NULL;
}

GString *config_read(const char *path, GPtrArray *mistakes)
{
    /* A pipe or a device could keep the workbench from starting. */
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        config_report(mistakes, path, "this is not a plain file");
        return NULL;
    }

    g_autoptr(GError) error = NULL;
    GString *text = read_text(path, &error);
    if (text)
        normalise(text);
    else
        g_ptr_array_add(mistakes, g_strdup(error->message));
    return text;
}

void config_report(GPtrArray *mistakes, const char *place, const char *format, ...)
{
    if (!mistakes || mistakes->len >= MOST_MISTAKES)
        return;

    va_list args;
    va_start(args, format);
    g_autofree char *message = g_strdup_vprintf(format, args);
    va_end(args);
    g_ptr_array_add(mistakes, g_strdup_printf("%s: %s", place, message));
}

int config_quoted_length(Slice word)
{
    size_t length = MIN(word.len, MOST_QUOTED_BYTES);
    while (length && length < word.len && (word.data[length] & 0xc0) == 0x80)
        length--;
    return (int)length;
}

Slice config_next_word(Slice *rest)
{
    Slice text = slice_trim_start(*rest);
    size_t len = 0;
    while (len < text.len && !g_ascii_isspace(text.data[len]))
        len++;
    *rest = slice_skip(text, len);
    return slice_head(text, len);
}

Slice config_unquote(Slice value)
{
    if (value.len < 3 || !strchr("\"'", *value.data))
        return value;
    const char *closing = memchr(value.data + 1, *value.data, value.len - 1);
    return closing == value.data + value.len - 1 ? (Slice){ value.data + 1, value.len - 2 } : value;
}

int config_find_word(const char *const *names, Slice word)
{
    for (int i = 0; names && names[i]; i++)
        if (slice_is_nocase(word, names[i]))
            return i;
    return -1;
}

/* A line ends in LF, CR LF or CR. */
static Slice next_line(Slice *rest)
{
    size_t len = 0;
    while (len < rest->len && rest->data[len] != '\n' && rest->data[len] != '\r')
        len++;
    Slice line = slice_head(*rest, len);
    *rest = slice_skip(*rest, len + (slice_starts(slice_skip(*rest, len), "\r\n") ? 2 : 1));
    return line;
}

static bool ends_in_quotes(Slice head)
{
    g_autofree char *text = slice_dup(head), *unquoted = g_shell_unquote(text, NULL);
    return !unquoted;
}

/* Only a # between two words starts a comment: first or last, it is a key. */
static Slice without_comment(Slice value)
{
    Slice rest = value = slice_trim(value);
    config_next_word(&rest);
    while (rest.len) {
        size_t before = value.len - rest.len;
        if (slice_is(config_next_word(&rest), "#") && rest.len)
            return ends_in_quotes(slice_head(value, before)) ? value : slice_head(value, before);
    }
    return value;
}

static void parse_heading(Parser *parser, const char *place, Slice line)
{
    Slice rest = slice_skip(line, 1), name = slice_trim(slice_cut(&rest, ']'));
    int index = config_find_word(parser->sections, name);
    parser->is_lost = index < 0;
    rest = slice_trim(rest);
    if (parser->is_lost)
        config_report(parser->mistakes, place, "unknown section [%.*s]; its lines are ignored",
                      CONFIG_QUOTE(name));
    else if (rest.len && !slice_starts(rest, "#"))
        config_report(parser->mistakes, place, "'%.*s' needs a line of its own",
                      CONFIG_QUOTE(rest));
    parser->section = slice_of(parser->is_lost ? "" : parser->sections[index]);
}

static bool is_first_setting(Parser *parser, const char *place, Slice name)
{
    g_autofree char *lower = g_ascii_strdown(name.data, (gssize)name.len);
    g_autofree char *key = g_strconcat(parser->section.data, "=", lower, NULL);
    unsigned first = GPOINTER_TO_UINT(g_hash_table_lookup(parser->lines, key));
    if (first)
        config_report(parser->mistakes, place,
                      "'%.*s' is already set on line %u, so this line is ignored",
                      CONFIG_QUOTE(name), first);
    else
        g_hash_table_insert(parser->lines, g_steal_pointer(&key), GUINT_TO_POINTER(parser->line));
    return !first;
}

static void parse_entry(Parser *parser, const char *place, Slice line)
{
    Slice value = line, name = slice_cut(&value, '=');
    if (!name.len || name.len == line.len) {
        config_report(parser->mistakes, place, "write NAME = VALUE, not '%.*s'",
                      CONFIG_QUOTE(line));
    } else if (is_first_setting(parser, place, slice_trim(name))) {
        ConfigEntry entry = { g_strdup(place), parser->section, slice_trim(name),
                              without_comment(value) };
        g_array_append_val(parser->entries, entry);
    }
}

static void clear_entry(void *entry)
{
    g_free(((ConfigEntry *)entry)->place);
}

GArray *config_parse(const char *source, Slice text, const char *const *sections,
                     GPtrArray *mistakes)
{
    g_autoptr(GHashTable) lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Parser parser = { .sections = sections,
                      .mistakes = mistakes,
                      .entries = g_array_new(false, false, sizeof(ConfigEntry)),
                      .lines = lines,
                      .section = slice_of("") };
    g_array_set_clear_func(parser.entries, clear_entry);

    for (parser.line = 1; text.len; parser.line++) {
        Slice line = slice_trim(next_line(&text));
        if (!line.len || line.data[0] == '#')
            continue;

        g_autofree char *place = g_strdup_printf("%s:%u", source, parser.line);
        if (line.data[0] == '[')
            parse_heading(&parser, place, line);
        else if (!parser.is_lost)
            parse_entry(&parser, place, line);
    }
    return parser.entries;
}
