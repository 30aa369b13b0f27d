#include "ui/terminal/prompt.h"

void prompt_open(Prompt *prompt, const char *label)
{
    *prompt = (Prompt){ label, g_string_new(NULL) };
}

void prompt_close(Prompt *prompt)
{
    if (prompt->label)
        g_string_free(prompt->text, true);
    g_clear_pointer(&prompt->choices, g_ptr_array_unref);
    g_free(prompt->killed);
    g_free(prompt->draft);
    *prompt = (Prompt){ 0 };
}

void prompt_set_text(Prompt *prompt, const char *text)
{
    g_string_assign(prompt->text, text);
    prompt->point = prompt->text->len;
}

/* A file's name need not be UTF-8, so the text need not be. */
static bool is_combining(const char *text)
{
    gunichar character = g_utf8_get_char_validated(text, -1);
    return g_unichar_validate(character) && g_unichar_ismark(character);
}

static size_t previous_character(const Prompt *prompt)
{
    const char *text = prompt->text->str, *at = text + prompt->point;
    do
        at = g_utf8_find_prev_char(text, at);
    while (at && is_combining(at));
    return at ? (size_t)(at - text) : 0;
}

static size_t next_character(const Prompt *prompt)
{
    const char *text = prompt->text->str, *at = text + prompt->point;
    if (!*at)
        return prompt->point;
    do
        at = g_utf8_find_next_char(at, NULL);
    while (*at && is_combining(at));
    return (size_t)(at - text);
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

static void replace(Prompt *prompt, size_t start, size_t end, const char *text)
{
    g_string_erase(prompt->text, (gssize)start, (gssize)(end - start));
    g_string_insert(prompt->text, (gssize)start, text);
    prompt->point = start + strlen(text);
}

static void kill_text(Prompt *prompt, size_t start, size_t end)
{
    if (start == end)
        return;
    g_free(prompt->killed);
    prompt->killed = g_strndup(prompt->text->str + start, end - start);
    replace(prompt, start, end, "");
}

static void recall(Prompt *prompt, bool is_older)
{
    size_t count = json_array_size(prompt->history);
    if (prompt->age == (is_older ? count : 0))
        return;
    if (!prompt->age) {
        g_free(prompt->draft);
        prompt->draft = g_strdup(prompt->text->str);
    }

    prompt->age = is_older ? prompt->age + 1 : prompt->age - 1;
    g_autofree char *line =
        prompt->age ? json_to_bytes(json_array_get(prompt->history, count - prompt->age)) : NULL;
    prompt_set_text(prompt, line ? line : prompt->draft);
}

static void choose(Prompt *prompt, bool is_forward)
{
    size_t count = prompt->choices->len;
    prompt->chosen = is_forward           ? prompt->chosen % count + 1
                     : prompt->chosen > 1 ? prompt->chosen - 1
                                          : count;
    replace(prompt, prompt->start, prompt->point, prompt->choices->pdata[prompt->chosen - 1]);
}

static bool is(const Key *key, const char *name, const char *other_name)
{
    return g_str_equal(key->name, name) || g_strcmp0(key->name, other_name) == 0;
}

static void edit(Prompt *prompt, const Key *key)
{
    size_t point = prompt->point;
    if (key->is_text)
        replace(prompt, point, point, is(key, "Space", NULL) ? " " : key->name);
    else if (is(key, "Backspace", NULL))
        replace(prompt, previous_character(prompt), point, "");
    else if (is(key, "Delete", "^D"))
        replace(prompt, point, next_character(prompt), "");
    else if (is(key, "^W", "^U"))
        kill_text(prompt, is(key, "^W", NULL) ? previous_word(prompt) : 0, point);
    else if (is(key, "^K", NULL))
        kill_text(prompt, point, prompt->text->len);
    else if (is(key, "^Y", NULL) && prompt->killed)
        replace(prompt, point, point, prompt->killed);
    else if (is(key, "Left", "^B"))
        prompt->point = previous_character(prompt);
    else if (is(key, "Right", "^F"))
        prompt->point = next_character(prompt);
    else if (is(key, "Home", "^A"))
        prompt->point = 0;
    else if (is(key, "End", "^E"))
        prompt->point = prompt->text->len;
    else if (is(key, "Up", "^P") || is(key, "Down", "^N"))
        recall(prompt, is(key, "Up", "^P"));
}

PromptState prompt_key(Prompt *prompt, const Key *key)
{
    if (is(key, "Tab", "Shift-Tab")) {
        if (!prompt->choices)
            return PROMPT_WANTS_CHOICES;
        choose(prompt, is(key, "Tab", NULL));
        return PROMPT_EDITING;
    }

    g_clear_pointer(&prompt->choices, g_ptr_array_unref);
    if (is(key, "Enter", NULL))
        return PROMPT_ENTERED;
    if (is(key, "Esc", "^C") || (is(key, "Backspace", NULL) && !prompt->text->len))
        return PROMPT_CANCELLED;
    edit(prompt, key);
    return PROMPT_EDITING;
}

/* It ends neither within a character, nor after a backslash that escapes the next. */
static char *common_start(const GPtrArray *choices)
{
    const char *first = choices->pdata[0];
    size_t length = strlen(first);
    for (unsigned i = 1; i < choices->len; i++)
        while (strncmp(first, choices->pdata[i], length) != 0)
            length--;
    while (length && (first[length] & 0xc0) == 0x80)
        length--;

    size_t whole = 0;
    while (whole + (first[whole] == '\\') < length)
        whole += first[whole] == '\\' ? 2 : 1;
    return g_strndup(first, whole);
}

void prompt_complete(Prompt *prompt, size_t start, GPtrArray *choices)
{
    g_autoptr(GPtrArray) taken = choices;
    if (!taken->len)
        return;

    g_autofree char *common = common_start(taken);
    replace(prompt, start, prompt->point, common);
    prompt->start = start;
    prompt->chosen = 0;
    if (taken->len > 1)
        prompt->choices = g_steal_pointer(&taken);
}

/* The folders that all the choices are in are in the prompt already. */
static size_t shared_folders(const GPtrArray *choices)
{
    g_autofree char *common = common_start(choices);
    const char *slash = strrchr(common, '/');
    return slash ? (size_t)(slash - common) + 1 : 0;
}

/* The end of the page of choices that starts at @first. It has at least one. */
static size_t page_end(const GPtrArray *choices, size_t first, size_t skipped, size_t room)
{
    size_t end = first, used = 0;
    for (; end < choices->len; end++) {
        used += strlen(choices->pdata[end]) - skipped + strlen("  ");
        if (used > room && end > first)
            break;
    }
    return end;
}

char *prompt_describe_choices(const Prompt *prompt, size_t room)
{
    const GPtrArray *choices = prompt->choices;
    if (!choices)
        return NULL;

    size_t skipped = shared_folders(choices), first = 0, end;
    while ((end = page_end(choices, first, skipped, room)) < prompt->chosen)
        first = end;

    GString *text = g_string_new(NULL);
    for (size_t i = first; i < end; i++) {
        g_autofree char *name = g_strchomp(g_strdup((const char *)choices->pdata[i] + skipped));
        g_string_append_printf(text, i + 1 == prompt->chosen ? "%s[%s]" : "%s%s",
                               i > first ? "  " : "", name);
    }
    if (end < choices->len)
        g_string_append_printf(text, "  and %zu more", choices->len - end);
    return g_string_free(text, false);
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
