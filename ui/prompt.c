#include "ui/prompt.h"

void prompt_open(Prompt *prompt, const char *label)
{
    *prompt = (Prompt){ label, g_string_new(NULL), 0 };
}

void prompt_close(Prompt *prompt)
{
    if (prompt->label)
        g_string_free(prompt->text, true);
    *prompt = (Prompt){ 0 };
}

static size_t previous_character(const Prompt *prompt)
{
    const char *text = prompt->text->str;
    return prompt->point ? (size_t)(g_utf8_prev_char(text + prompt->point) - text) : 0;
}

static size_t next_character(const Prompt *prompt)
{
    const char *text = prompt->text->str;
    return text[prompt->point] ? (size_t)(g_utf8_next_char(text + prompt->point) - text)
                               : prompt->point;
}

static size_t previous_word(const Prompt *prompt)
{
    size_t at = prompt->point;
    while (at > 0 && prompt->text->str[at - 1] == ' ')
        at--;
    while (at > 0 && prompt->text->str[at - 1] != ' ')
        at--;
    return at;
}

static void erase(Prompt *prompt, size_t start, size_t end)
{
    g_string_erase(prompt->text, (gssize)start, (gssize)(end - start));
    prompt->point = start;
}

static bool is(const Key *key, const char *name, const char *other_name)
{
    return g_str_equal(key->name, name) || g_strcmp0(key->name, other_name) == 0;
}

PromptState prompt_key(Prompt *prompt, const Key *key)
{
    if (is(key, "Enter", NULL))
        return PROMPT_ENTERED;
    if (is(key, "Esc", "^C") || (is(key, "Backspace", NULL) && !prompt->text->len))
        return PROMPT_CANCELLED;

    if (key->is_text) {
        const char *typed = is(key, "Space", NULL) ? " " : key->name;
        g_string_insert(prompt->text, (gssize)prompt->point, typed);
        prompt->point += strlen(typed);
    } else if (is(key, "Backspace", NULL)) {
        erase(prompt, previous_character(prompt), prompt->point);
    } else if (is(key, "Delete", "^D")) {
        erase(prompt, prompt->point, next_character(prompt));
    } else if (is(key, "^W", "^U")) {
        erase(prompt, is(key, "^W", NULL) ? previous_word(prompt) : 0, prompt->point);
    } else if (is(key, "Left", "^B")) {
        prompt->point = previous_character(prompt);
    } else if (is(key, "Right", "^F")) {
        prompt->point = next_character(prompt);
    } else if (is(key, "Home", "^A")) {
        prompt->point = 0;
    } else if (is(key, "End", "^E")) {
        prompt->point = prompt->text->len;
    }
    return PROMPT_EDITING;
}

int prompt_format(const Prompt *prompt, int width, Row *row)
{
    Slice text = slice_of_string(prompt->text);
    g_autoptr(GString) before = g_string_new(NULL);
    text_append_safe(before, slice_head(text, prompt->point), row->charset);

    /* Two cells are kept for the cursor and for the mark of a cut line. */
    row_add(row, ROLE_KEY, slice_of(prompt->label));
    size_t room = (size_t)width - MIN((size_t)width, row_width(row) + 2);
    Slice shown = slice_of_string(before);
    for (size_t cells = text_width(shown); cells > room;) {
        cells -= text_char_width(g_utf8_get_char(shown.data));
        shown = slice_skip(shown, (size_t)(g_utf8_next_char(shown.data) - shown.data));
    }

    row_add(row, ROLE_TEXT, shown);
    int column = (int)row_width(row);
    row_add(row, ROLE_TEXT, slice_skip(text, prompt->point));
    return column;
}
