/* GitHub's Markdown. Other people's words go in code spans, where no link or mention is live. */
#include "report/format.h"

#define FENCE_LENGTH 3

static size_t longest_backquotes(const char *safe)
{
    size_t longest = 0;
    for (const char *at = strchr(safe, '`'); at; at = strchr(at + strspn(at, "`"), '`'))
        longest = MAX(longest, strspn(at, "`"));
    return longest;
}

static void append_code(GString *out, const char *safe, bool in_table)
{
    size_t longest = longest_backquotes(safe);
    g_autofree char *fence = g_strnfill(longest + 1, '`');
    const char *padding = longest || g_str_has_suffix(safe, "\\") ? " " : "";
    g_string_append_printf(out, "%s%s", fence, padding);
    for (const char *at = safe; *at; at++)
        g_string_append_c(in_table && *at == '|' ? g_string_append_c(out, '\\') : out, *at);
    g_string_append_printf(out, "%s%s", padding, fence);
}

/* Letters and digits can link to nothing but a commit, which is wanted. "GH-1" is an issue. */
static bool is_plain_word(const char *word)
{
    for (const char *at = word; *at; at = g_utf8_next_char(at)) {
        bool joins = at > word && strchr("-'", *at) && g_ascii_isalpha(at[1]);
        if (!g_unichar_isalnum(g_utf8_get_char(at)) && !joins)
            return false;
    }
    return true;
}

/* A number, a day, or the dash of a list. */
static bool is_figure(const char *word)
{
    return g_str_equal(word, "-") ||
           (strpbrk(word, G_CSET_DIGITS) && !word[strspn(word, G_CSET_DIGITS ".,-/%")]);
}

/* @word without the brackets and quotes around it, and the punctuation after it. */
static Slice core_of(Slice word)
{
    while (word.len > 1 && strchr("(\"", *word.data))
        word = slice_skip(word, 1);
    const char *endings = memchr(word.data, '(', word.len) ? ".,;:" : ".,;:?!\")";
    while (word.len > 1 && strchr(endings, word.data[word.len - 1]))
        word.len--;
    return word;
}

/*
 * Our own sentences quote names and notes, so each word that is not plain is a code span. An escape
 * or an entity would not do: GitHub looks for mentions and issues after it has undone those.
 */
static void append_words(GString *out, const char *words, bool in_table)
{
    g_autofree char *safe = text_safe(words, CHARSET_UTF8);
    for (Slice rest = slice_trim(slice_of(safe)); rest.len; rest = slice_trim(rest)) {
        Slice word = slice_cut(&rest, ' '), core = core_of(word);
        size_t start = (size_t)(core.data - word.data);
        g_autofree char *text = slice_dup(core);

        slice_append(out, slice_head(word, start));
        if (is_plain_word(text) || is_figure(text))
            g_string_append(out, text);
        else
            append_code(out, text, in_table);
        slice_append(out, slice_skip(word, start + core.len));
        g_string_append(out, rest.len ? " " : "");
    }
}

static void append_cell(GString *out, const Column *column, const json_t *row)
{
    g_autofree char *text = cell_text(column, row, false), *safe = text_safe(text, CHARSET_UTF8);
    if ((column->kind == CELL_CODE || column->kind == CELL_FILE) && safe[strspn(safe, " ")])
        append_code(out, safe, true);
    else
        append_words(out, safe, true);
}

static void start_block(GString *out)
{
    g_string_append(out, out->len ? "\n" : "");
}

static void render_table(const Element *table, GString *out)
{
    g_autoptr(GPtrArray) columns = g_ptr_array_new();
    g_autoptr(GString) titles = g_string_new(NULL);
    g_autoptr(GString) rule = g_string_new(NULL);
    for (const Column *column = table->columns; column->key; column++) {
        if (column_is_shown(table, column)) {
            g_ptr_array_add(columns, (Column *)column);
            g_string_append_printf(titles, "| %s ", column->title);
            g_string_append(rule, cell_is_number(column) ? "|--:" : "|---");
        }
    }
    if (!columns->len)
        return;

    start_block(out);
    g_string_append_printf(out, "%s|\n%s|\n", titles->str, rule->str);

    for (size_t row = 0; row < json_array_size(table->rows); row++) {
        for (unsigned i = 0; i < columns->len; i++) {
            g_string_append(out, "| ");
            append_cell(out, columns->pdata[i], json_array_get(table->rows, row));
            g_string_append_c(out, ' ');
        }
        g_string_append(out, "|\n");
    }
}

static void append_command(GString *out, const char *command)
{
    g_autoptr(GString) safe = g_string_new(NULL);
    format_append_lines(safe, slice_of(command), CHARSET_UTF8);
    g_autofree char *fence = g_strnfill(MAX(longest_backquotes(safe->str) + 1, FENCE_LENGTH), '`');

    /* Commands that follow each other share a block. */
    g_autofree char *end = g_strdup_printf("\n%s\n", fence);
    if (g_str_has_suffix(out->str, end))
        g_string_truncate(out, out->len - strlen(end) + 1);
    else
        g_string_append_printf(out, "\n%ssh\n", fence);
    g_string_append_printf(out, "%s%s", safe->str, end);
}

static void render_diff(const char *lines, GString *out)
{
    g_autoptr(GString) safe = g_string_new(NULL);
    format_append_lines(safe, slice_trim(slice_of(lines)), CHARSET_UTF8);
    g_autofree char *fence = g_strnfill(MAX(longest_backquotes(safe->str) + 1, FENCE_LENGTH), '`');
    g_string_append_printf(out, "\n%sdiff\n%s\n%s\n", fence, safe->str, fence);
}

/* The address comes from the user's remote, so nothing in it may end the link. */
static void append_title(GString *out, const char *safe, const char *link)
{
    if (!link || !g_str_has_prefix(link, "https://")) {
        append_code(out, safe, false);
        return;
    }
    append_code(g_string_append_c(out, '['), safe, false);
    g_string_append_uri_escaped(g_string_append(out, "]("), link, ":/#%", false);
    g_string_append_c(out, ')');
}

static void render_entry(const Element *entry, const Element *previous, GString *out)
{
    if (*entry->label) {
        if (!previous || previous->kind != ELEMENT_ENTRY)
            start_block(out);
        g_string_append_printf(out, "- **%s:** ", entry->label);

        g_autofree char *title = text_safe(entry->title, CHARSET_UTF8);
        if (entry->kind == ELEMENT_ENTRY && *g_strstrip(title)) {
            append_title(out, title, entry->link);
            g_string_append(out, *entry->text ? "<br>" : "");
        }
        append_words(out, entry->text, false);
        g_string_append_c(out, '\n');
    }
    if (entry->kind == ELEMENT_COMMAND)
        append_command(out, entry->title);
}

void render_markdown(const Document *document, Charset charset G_GNUC_UNUSED, GString *out)
{
    for (unsigned i = 0; i < document->len; i++) {
        const Element *element = &g_array_index(document, Element, i);
        if (element->kind == ELEMENT_DIFF) {
            render_diff(element->text, out);
        } else if (element->label) {
            render_entry(element, i ? element - 1 : NULL, out);
        } else if (element->text) {
            start_block(out);
            g_string_append(out, element->kind == ELEMENT_HEADING ? "### " : "");
            append_words(out, element->text, false);
            g_string_append_c(out, '\n');
        } else {
            render_table(element, out);
        }
    }
}
