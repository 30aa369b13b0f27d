#include "ui/terminal/keystroke.h"

#define ESC '\033'

typedef struct {
    int code;
    const char *name;
} Name;

static const Name characters[] = {
    { '\r', "Enter" },       { '\n', "Enter" },     { '\t', "Tab" },  { ESC, "Esc" },
    { '\177', "Backspace" }, { '\b', "Backspace" }, { ' ', "Space" }, { 0 },
};

/* By the letter that ends ESC [ or ESC O. */
static const Name letters[] = {
    { 'A', "Up" },   { 'B', "Down" }, { 'C', "Right" },     { 'D', "Left" },
    { 'H', "Home" }, { 'F', "End" },  { 'Z', "Shift-Tab" }, { 'M', "Enter" },
    { 'P', "F1" },   { 'Q', "F2" },   { 'R', "F3" },        { 'S', "F4" },
    { 0 },
};

/* By the number in ESC [ 5 ~. */
static const Name numbers[] = {
    { 1, "Home" }, { 2, "Insert" }, { 3, "Delete" }, { 4, "End" }, { 5, "PgUp" }, { 6, "PgDn" },
    { 7, "Home" }, { 8, "End" },    { 11, "F1" },    { 12, "F2" }, { 13, "F3" },  { 14, "F4" },
    { 15, "F5" },  { 17, "F6" },    { 18, "F7" },    { 19, "F8" }, { 20, "F9" },  { 21, "F10" },
    { 23, "F11" }, { 24, "F12" },   { 0 },
};

/* The bits of the second number in ESC [ 1 ; 5 A, less one. */
enum {
    HELD_SHIFT = 1,
    HELD_ALT = 2,
    HELD_CTRL = 4
};

static const char *name_of(const Name *names, int code)
{
    while (names->name && names->code != code)
        names++;
    return names->name;
}

static void name_key(Key *key, int held, const char *name)
{
    if (name)
        g_snprintf(key->name, sizeof key->name, "%s%s%s%s", held & HELD_CTRL ? "Ctrl-" : "",
                   held & HELD_ALT ? "Alt-" : "", held & HELD_SHIFT ? "Shift-" : "", name);
}

static size_t read_character(Slice bytes, bool is_final, int held, Key *key)
{
    const gunichar partial = (gunichar)-2;
    gunichar character = *bytes.data ? g_utf8_get_char_validated(bytes.data, (gssize)bytes.len) : 0;
    if (character == partial && !is_final)
        return 0;
    if (!g_unichar_validate(character))
        return 1;

    char own[8] = "";
    if (character < ' ')
        g_snprintf(own, sizeof own, "^%c", character + '@');
    else if (!g_unichar_iscntrl(character))
        g_unichar_to_utf8(character, own);

    const char *name = name_of(characters, (int)character);
    name_key(key, held, name ? name : *own ? own : NULL);
    key->is_text = !held && !g_unichar_iscntrl(character);
    return (size_t)g_unichar_to_utf8(character, NULL);
}

/* Names ESC [ or ESC O, then @parameters, then @last. */
static void name_sequence(Slice parameters, char last, Key *key)
{
    g_autofree char *text = slice_dup(parameters);
    char *rest;
    guint64 number = g_ascii_strtoull(text, &rest, 10);
    guint64 modifiers = *rest == ';' ? g_ascii_strtoull(rest + 1, &rest, 10) : 1;
    if (*rest || number > G_MAXUINT8 || !modifiers || modifiers > G_MAXUINT8)
        return;

    if (last == '~')
        name_key(key, (int)modifiers - 1, name_of(numbers, (int)number));
    else if (number <= 1)
        name_key(key, (int)modifiers - 1, name_of(letters, last));
}

/* ECMA-48's parameters and intermediates; but rxvt ends its shifted keys with a $. */
static bool continues_sequence(Slice bytes, size_t at)
{
    char byte = bytes.data[at];
    return byte >= ' ' && byte < '@' && !(byte == '$' && at <= strlen("\033[23"));
}

static size_t read_sequence(Slice bytes, bool is_final, Key *key)
{
    size_t end = 2;
    while (end < bytes.len && continues_sequence(bytes, end))
        end++;

    /* The Linux console sends F1 to F5 as ESC [ [ A to E. */
    bool is_console = end == 2 && end < bytes.len && bytes.data[end] == '[';
    end += is_console;
    if (end == bytes.len)
        return is_final ? end : 0;

    char last = bytes.data[end];
    if (!g_ascii_isprint(last))
        return end;
    if (!is_console)
        name_sequence((Slice){ bytes.data + 2, end - 2 }, last, key);
    else if (last >= 'A' && last <= 'E')
        g_snprintf(key->name, sizeof key->name, "F%d", last - 'A' + 1);
    return end + 1;
}

/* A terminal's late answer to another program's question, which ends with BEL or ESC \. */
static size_t read_string(Slice bytes, bool is_final)
{
    for (size_t at = 2; at < bytes.len; at++)
        if (bytes.data[at] == '\a' || (bytes.data[at - 1] == ESC && bytes.data[at] == '\\'))
            return at + 1;
    return is_final ? bytes.len : 0;
}

size_t keystroke_read(Slice bytes, bool is_final, Key *key)
{
    *key = (Key){ 0 };
    if (*bytes.data != ESC)
        return read_character(bytes, is_final, 0, key);
    if (bytes.len == 1 || bytes.data[1] == ESC)
        return bytes.len > 1 || is_final ? read_character(bytes, true, 0, key) : 0;

    char kind = bytes.data[1];
    bool may_go_on = bytes.len > 2 || !is_final;
    if (may_go_on && (kind == '[' || kind == 'O'))
        return read_sequence(bytes, is_final, key);
    if (may_go_on && (kind == ']' || kind == 'P' || kind == '_'))
        return read_string(bytes, is_final);

    /* This is the Linux console's Shift-Tab. */
    if (kind == '\t') {
        name_key(key, HELD_SHIFT, "Tab");
        return 2;
    }
    size_t length = read_character(slice_skip(bytes, 1), is_final, HELD_ALT, key);
    return length ? length + 1 : 0;
}
