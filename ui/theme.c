#include "ui/theme.h"

#include "app/data_files.h"
#include "base/decode.h"

static const char *const role_names[ROLE_COUNT + 1] = {
    [ROLE_TEXT] = "text",
    [ROLE_MUTED] = "muted",
    [ROLE_RULE] = "rule",
    [ROLE_TITLE] = "title",
    [ROLE_HEADING] = "heading",
    [ROLE_TAB] = "tab",
    [ROLE_SELECTED] = "selected",
    [ROLE_MATCH] = "match",
    [ROLE_KEY] = "key",
    [ROLE_COMMIT] = "commit",
    [ROLE_DATE] = "date",
    [ROLE_NUMBER] = "number",
    [ROLE_ORIGIN] = "origin",
    [ROLE_NEW_LINE] = "new-line",
    [ROLE_ADDED] = "added",
    [ROLE_REMOVED] = "removed",
    [ROLE_NOTE] = "note",
    [ROLE_ERROR] = "error",
    [ROLE_KEYWORD] = "keyword",
    [ROLE_STRING] = "string",
    [ROLE_COMMENT] = "comment",
    [ROLE_LITERAL] = "literal",
    [ROLE_ADDED_WORD] = "added-word",
    [ROLE_REMOVED_WORD] = "removed-word",
    [ROLE_RECENT] = "recent",
    [ROLE_MIDDLE_AGED] = "middle-aged",
    [ROLE_OLD] = "old",
    [ROLE_BAR] = "bar",
    [ROLE_RELATED] = "related",
    [ROLE_WARNING] = "warning",
};

static const char *const colour_names[] = { "default", "black",   "red",  "green", "yellow",
                                            "blue",    "magenta", "cyan", "white", NULL };

static const char *const emphasis_names[EMPHASIS_COUNT + 1] = { "bold", "dim", "underline",
                                                                "reverse" };

#define BOLD .has[EMPHASIS_BOLD] = true
#define DIM .has[EMPHASIS_DIM] = true
#define UNDERLINE .has[EMPHASIS_UNDERLINE] = true
#define REVERSE .has[EMPHASIS_REVERSE] = true

#define PLAIN_STYLES                                                                               \
    {                                                                                              \
        [ROLE_MUTED] = { DIM }, [ROLE_RULE] = { DIM }, [ROLE_TITLE] = { BOLD },                    \
        [ROLE_HEADING] = { DIM }, [ROLE_TAB] = { BOLD, REVERSE }, [ROLE_SELECTED] = { REVERSE },   \
        [ROLE_MATCH] = { BOLD, UNDERLINE }, [ROLE_KEY] = { BOLD }, [ROLE_ORIGIN] = { BOLD },       \
        [ROLE_NEW_LINE] = { BOLD }, [ROLE_NOTE] = { BOLD }, [ROLE_ERROR] = { BOLD },               \
        [ROLE_COMMENT] = { DIM }, [ROLE_ADDED_WORD] = { BOLD, UNDERLINE },                         \
        [ROLE_REMOVED_WORD] = { UNDERLINE }, [ROLE_RECENT] = { BOLD }, [ROLE_OLD] = { DIM },       \
        [ROLE_RELATED] = { BOLD }, [ROLE_WARNING] = { BOLD },                                      \
    }

static const Theme plain = { PLAIN_STYLES, PLAIN_STYLES };

const Theme *theme_plain(void)
{
    return &plain;
}

Style theme_style(const Theme *theme, Role role, int colour_count)
{
    const Style *styles = colour_count >= 256 ? theme->styles : theme->basics;
    Style style = styles[role];
    style.foreground = style.foreground ? style.foreground : styles[ROLE_TEXT].foreground;
    style.background = style.background ? style.background : styles[ROLE_TEXT].background;
    return style;
}

GStrv theme_names(void)
{
    g_autofree char *shipped = data_file_find("themes", NULL);
    g_autoptr(GDir) folder = shipped ? g_dir_open(shipped, 0, NULL) : NULL;
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (const char *file; folder && (file = g_dir_read_name(folder));) {
        g_autofree char *name = g_strndup(file, strcspn(file, "."));
        g_strv_builder_add(names, name);
    }
    return g_strv_builder_end(names);
}

static int index_of(const char *const *names, Slice word)
{
    for (int i = 0; names[i]; i++)
        if (slice_is_nocase(word, names[i]))
            return i;
    return -1;
}

static bool parse_style(Slice words, Style *style, GError **error)
{
    *style = (Style){ 0 };
    int *colour = &style->foreground;
    while (words.len) {
        Slice word = slice_trim(slice_cut(&words, ' '));
        if (slice_is_nocase(word, "on"))
            colour = &style->background;
        else if (index_of(colour_names, word) >= 0)
            *colour = index_of(colour_names, word);
        else if (index_of(emphasis_names, word) >= 0)
            style->has[index_of(emphasis_names, word)] = true;
        else if (word.len)
            return error_set(error, ERROR_FAILED, "'%.*s' is no colour or emphasis", (int)word.len,
                             word.data);
    }
    return true;
}

static bool parse_line(Theme *theme, Slice line, GError **error)
{
    line = slice_trim(slice_cut(&line, '#'));
    if (!line.len)
        return true;

    Slice name = slice_trim(slice_cut(&line, '='));
    int role = index_of(role_names, name);
    if (role < 0)
        return error_set(error, ERROR_FAILED, "'%.*s' is no role; write ROLE = WORDS",
                         (int)name.len, name.data);
    bool ok = parse_style(line, &theme->styles[role], error);
    theme->basics[role] = theme->styles[role];
    return ok;
}

bool theme_parse(Theme *theme, const char *source, const char *text, GError **error)
{
    *theme = plain;
    Slice rest = slice_of(text);
    for (unsigned number = 1; rest.len; number++) {
        if (!parse_line(theme, slice_cut(&rest, '\n'), error)) {
            g_prefix_error(error, "%s:%u: ", source, number);
            *theme = plain;
            return false;
        }
    }
    return true;
}

bool theme_load(Theme *theme, const char *name, GError **error)
{
    *theme = plain;
    g_autofree char *relative = g_strconcat("themes/", name, ".theme", NULL);
    g_autofree char *path = data_file_find(relative, error);
    g_autoptr(Input) input = path ? input_open(path, NULL, error) : NULL;
    g_autoptr(GString) text = input ? decode_all(input, error) : NULL;
    return text && theme_parse(theme, path, text->str, error);
}
