#include "ui/terminal/theme.h"

#include "app/config_file.h"
#include "app/data_files.h"
#include "base/folder.h"
#include "base/slice.h"
#include "base/sort.h"

#define COLOUR_BLACK_OF_8 1
#define COLOUR_WHITE_OF_8 8

/* After eight colours and their bright forms come a cube of 6 x 6 x 6, and 24 greys. */
#define FIRST_BRIGHT 8
#define FIRST_OF_CUBE 16
#define FIRST_GREY 232
#define LAST_NUMBER 255

/* Channels that are closer together than this make a grey. */
#define GREY_SPREAD 40

#define BOLD .has[EMPHASIS_BOLD] = true
#define DIM .has[EMPHASIS_DIM] = true
#define UNDERLINE .has[EMPHASIS_UNDERLINE] = true
#define REVERSE .has[EMPHASIS_REVERSE] = true

/* The name on a theme's line "base = NAME". */
#define THEME_BASE "base"

#define SUFFIX ".theme"

typedef struct {
    int red, green, blue;
} Rgb;

static const char *const colour_names[] = { "default", "black",   "red",  "green", "yellow",
                                            "blue",    "magenta", "cyan", "white", NULL };

/* The first sixteen differ from terminal to terminal, so @number must be past them. */
static Rgb rgb_of(int number)
{
    static const int levels[] = { 0, 95, 135, 175, 215, 255 };
    int grey = 8 + 10 * (number - FIRST_GREY), cell = number - FIRST_OF_CUBE;
    return number >= FIRST_GREY
               ? (Rgb){ grey, grey, grey }
               : (Rgb){ levels[cell / 36], levels[cell / 6 % 6], levels[cell % 6] };
}

static int distance(Rgb a, Rgb b)
{
    int red = a.red - b.red, green = a.green - b.green, blue = a.blue - b.blue;
    return red * red + green * green + blue * blue;
}

static int nearest_number(int packed)
{
    Rgb wanted = { packed >> 16, packed >> 8 & 0xff, packed & 0xff };
    int best = FIRST_OF_CUBE;
    for (int number = FIRST_OF_CUBE; number <= LAST_NUMBER; number++)
        if (distance(rgb_of(number), wanted) < distance(rgb_of(best), wanted))
            best = number;
    return best;
}

/* -1 if @digits are not a number up to @most. */
static int parse_number(Slice digits, unsigned base, unsigned most)
{
    g_autofree char *text = slice_dup(digits);
    guint64 number;
    return g_ascii_string_to_unsigned(text, base, 0, most, &number, NULL) ? (int)number : -1;
}

/* Reads "red", "bright-red", "203" or "#ff5f5f"; the last becomes the nearest that there is. */
static bool colour_parse(Slice word, int *colour)
{
    Slice base = word;
    bool is_bright = slice_is_nocase(slice_cut(&base, '-'), "bright");
    int named = config_find_word(colour_names, is_bright ? base : word);
    int number = parse_number(word, 10, LAST_NUMBER);
    int packed = slice_starts(word, "#") && word.len == strlen("#rrggbb")
                     ? parse_number(slice_skip(word, 1), 16, 0xffffff)
                     : -1;

    if (named > 0 || (named == 0 && !is_bright))
        *colour = named + (is_bright ? FIRST_BRIGHT : 0);
    else if (number >= 0)
        *colour = 1 + number;
    else if (packed >= 0)
        *colour = 1 + nearest_number(packed);
    else
        return false;
    return true;
}

/* By hue, since by distance every pastel would be white and every deep colour black. */
/* The one of the first eight that stands in for @colour. */
static int colour_among_eight(int colour)
{
    int number = colour - 1;
    if (number < FIRST_OF_CUBE)
        return number < FIRST_BRIGHT ? colour : colour - FIRST_BRIGHT;

    Rgb rgb = rgb_of(number);
    int most = MAX(rgb.red, MAX(rgb.green, rgb.blue));
    int least = MIN(rgb.red, MIN(rgb.green, rgb.blue));
    int middle = (most + least) / 2;
    if (most - least < GREY_SPREAD)
        return middle < 128 ? COLOUR_BLACK_OF_8 : COLOUR_WHITE_OF_8;
    return 1 + (rgb.red >= middle) + 2 * (rgb.green >= middle) + 4 * (rgb.blue >= middle);
}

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
                "'%.*s' is not a colour or emphasis; write one like red, 203, #ff5f5f or bold",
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
        return error_set(error, ERROR_FAILED, "'%.*s' is not a role", CONFIG_QUOTE(entry->name));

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

typedef struct {
    Theme *theme;
    GPtrArray *unread; /* of paths; each file is read once, which ends a circle of bases */
    GPtrArray *mistakes;
} Loader;

static GPtrArray *list_files(void)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    char *folders[] = { config_path("themes"), data_file_find("themes", NULL) };
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        GPtrArray *found = folders[i] ? folder_list(folders[i], SUFFIX, NULL) : NULL;
        if (found)
            g_ptr_array_extend_and_steal(paths, found);
        g_free(folders[i]);
    }
    return paths;
}

static Slice name_of(const char *path)
{
    const char *file = strrchr(path, '/') + 1;
    return (Slice){ file, strlen(file) - strlen(SUFFIX) };
}

GStrv theme_names(void)
{
    g_autoptr(GPtrArray) paths = list_files();
    GPtrArray *names = g_ptr_array_new();
    for (unsigned i = 0; i < paths->len; i++) {
        g_autofree char *name = slice_dup(name_of(paths->pdata[i]));
        if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
            g_ptr_array_add(names, g_steal_pointer(&name));
    }
    sort_strings(names);
    g_ptr_array_add(names, NULL);
    return (GStrv)g_ptr_array_free(names, false);
}

static char *take_file(GPtrArray *paths, const char *name)
{
    for (unsigned i = 0; i < paths->len; i++)
        if (slice_is_nocase(name_of(paths->pdata[i]), name))
            return g_ptr_array_steal_index(paths, i);
    return NULL;
}

static bool refuse(const char *name, GError **error)
{
    g_autoptr(GPtrArray) paths = list_files();
    g_autofree char *read_already = take_file(paths, name);
    if (read_already)
        return error_set(error, ERROR_FAILED, "the theme '%s' is based on itself", name);

    g_auto(GStrv) names = theme_names();
    g_autofree char *list = g_strjoinv(", ", names);
    return error_set(error, ERROR_NOT_FOUND, "there is no theme '%s'; %s%s", name,
                     *list ? "choose among " : "install culprit again", list);
}

static bool load(const Loader *loader, const char *name, GError **error);

static void load_base(const Loader *loader, const char *path, Slice text)
{
    g_autoptr(GArray) entries = config_parse(path, text, NULL, NULL);
    for (unsigned i = 0; i < entries->len; i++) {
        const ConfigEntry *entry = &g_array_index(entries, ConfigEntry, i);
        g_autofree char *name = slice_dup(config_unquote(entry->value));
        g_autoptr(GError) error = NULL;
        if (slice_is_nocase(entry->name, THEME_BASE) && !load(loader, name, &error))
            config_report(loader->mistakes, entry->place, "%s", error->message);
    }
}

static bool load(const Loader *loader, const char *name, GError **error)
{
    g_autofree char *path = take_file(loader->unread, name);
    if (!path)
        return refuse(name, error);

    g_autoptr(GString) text = config_read(path, loader->mistakes);
    if (text) {
        load_base(loader, path, slice_of_string(text));
        theme_parse(loader->theme, path, slice_of_string(text), loader->mistakes);
    }
    return true;
}

bool theme_read(Theme *theme, const char *name, GPtrArray *mistakes, GError **error)
{
    g_autoptr(GPtrArray) paths = list_files();
    *theme = *theme_plain();
    return load(&(Loader){ theme, paths, mistakes }, name, error);
}

bool theme_load(Theme *theme, const char *name, GError **error)
{
    g_autoptr(GPtrArray) mistakes = g_ptr_array_new_with_free_func(g_free);
    return theme_read(theme, name, mistakes, error) &&
           (!mistakes->len || error_set(error, ERROR_FAILED, "%s", (char *)mistakes->pdata[0]));
}
