#include "ui/terminal/theme.h"

#include "app/config_file.h"
#include "ui/terminal/colour.h"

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

    /* Two of 256 colours can become the same one of eight. */
    if (colour_count < 256 && style.foreground && style.foreground == style.background)
        style.foreground =
            style.background == COLOUR_BLACK_OF_8 ? COLOUR_WHITE_OF_8 : COLOUR_BLACK_OF_8;
    return style;
}

/* Takes words off *@words, up to their end or an "or". */
static bool parse_style(Slice *words, Style *style, GError **error)
{
    *style = (Style){ 0 };
    bool has_foreground = false;
    for (Slice word; (word = config_next_word(words)).len && !slice_is_nocase(word, "or");) {
        int emphasis = config_find_word(emphasis_names, word);
        if (emphasis >= 0) {
            style->has[emphasis] = true;
        } else if (slice_is_nocase(word, "on")) {
            if (!colour_parse(config_next_word(words), &style->background))
                return error_set(error, ERROR_FAILED, "'on' needs a colour after it");
        } else if (!colour_parse(word, &style->foreground)) {
            return error_set(
                error, ERROR_FAILED,
                "'%.*s' is no colour or emphasis; write red, 203, #ff5f5f or bold, say",
                CONFIG_QUOTE(word));
        } else if (has_foreground) {
            return error_set(error, ERROR_FAILED, "'%.*s' is a second colour; put 'on' before it",
                             CONFIG_QUOTE(word));
        } else {
            has_foreground = true;
        }
    }
    return true;
}

static bool parse_entry(Theme *theme, const ConfigEntry *entry, GError **error)
{
    int role = config_find_word(role_names, entry->name);
    if (role < 0)
        return error_set(error, ERROR_FAILED, "'%.*s' is no role", CONFIG_QUOTE(entry->name));

    Slice words = slice_trim(config_unquote(entry->value));
    Style style, basic;
    if (!parse_style(&words, &style, error))
        return false;
    basic = style;
    if (words.len && !parse_style(&words, &basic, error))
        return false;
    if (words.len)
        return error_set(error, ERROR_FAILED, "a role has only one 'or'");

    basic.foreground = colour_among_eight(basic.foreground);
    basic.background = colour_among_eight(basic.background);
    theme->styles[role] = style;
    theme->basics[role] = basic;
    return true;
}

void theme_parse(Theme *theme, const char *source, Slice text, GPtrArray *mistakes)
{
    g_autoptr(GArray) entries = config_parse(source, text, NULL, mistakes);
    for (unsigned i = 0; i < entries->len; i++) {
        const ConfigEntry *entry = &g_array_index(entries, ConfigEntry, i);
        g_autoptr(GError) error = NULL;
        if (!slice_is_nocase(entry->name, THEME_BASE) && !parse_entry(theme, entry, &error))
            config_report(mistakes, entry->place, "%s", error->message);
    }
}
