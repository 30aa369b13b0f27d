/* GitHub's Markdown. Other people's words go in code spans, where no link or mention is live. */
#include "report/format.h"

static void append_code(GString *out, const char *safe)
{
    size_t longest = 0;
    for (const char *at = strchr(safe, '`'); at; at = strchr(at + strspn(at, "`"), '`'))
        longest = MAX(longest, strspn(at, "`"));

    g_autofree char *fence = g_strnfill(longest + 1, '`');
    g_autoptr(GString) code = g_string_new(safe);
    g_string_replace(code, "|", "\\|", 0);
    const char *padding = longest || g_str_has_suffix(safe, "\\") ? " " : "";
    g_string_append_printf(out, "%s%s%s%s%s", fence, padding, code->str, padding, fence);
}

/* Our own sentences may quote a name. An entity does not start a mention or a link. */
static void append_words(GString *out, const char *safe)
{
    for (const char *at = safe; *at; at++) {
        if (*at == '@' || g_str_has_prefix(at, "://"))
            g_string_append_printf(out, "&#%d;", *at);
        else if (strchr("\\`*_[]<>|&~#$", *at))
            g_string_append_printf(out, "\\%c", *at);
        else
            g_string_append_c(out, *at);
    }
}

static void append_text(GString *out, const char *text, CellKind kind)
{
    g_autofree char *safe = text_safe(text, CHARSET_UTF8);
    if ((kind == CELL_CODE || kind == CELL_FILE) && safe[strspn(safe, " ")])
        append_code(out, safe);
    else
        append_words(out, safe);
}

static void start_block(GString *out)
{
    g_string_append(out, out->len ? "\n" : "");
}

static void render_table(const Block *table, GString *out)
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
            const Column *column = columns->pdata[i];
            g_autofree char *text = cell_text(column, json_array_get(table->rows, row), false);
            g_string_append(out, "| ");
            append_text(out, text, column->kind);
            g_string_append_c(out, ' ');
        }
        g_string_append(out, "|\n");
    }
}

void render_markdown(const Document *document, Charset charset G_GNUC_UNUSED, GString *out)
{
    for (unsigned i = 0; i < document->len; i++) {
        const Block *block = &g_array_index(document, Block, i);
        if (block->text) {
            start_block(out);
            g_string_append(out, block->kind == BLOCK_HEADING ? "### " : "");
            append_text(out, block->text, CELL_TEXT);
            g_string_append_c(out, '\n');
        } else {
            render_table(block, out);
        }
    }
}
