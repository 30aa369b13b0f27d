#include "tools/reference/roff.h"

typedef struct {
    GString *out;
    GString *paragraph;  /* the lines so far, since a span may cross from one to the next */
    const char *opening; /* the macro that starts it */
    GStrv columns;       /* the open table's headings */
    bool is_in_code;
    bool has_title;
} Writer;

static void add_literal(GString *out, Slice text, bool is_code)
{
    static const char *const glyphs[][2] = {
        { "\\", "\\e" },  { "-", "\\-" },   { "`", "\\(ga" },
        { "^", "\\(ha" }, { "~", "\\(ti" }, { "\"", "\\(dq" },
    };
    g_autoptr(GString) escaped = g_string_new_len(text.data, (gssize)text.len);
    for (size_t i = 0; i < G_N_ELEMENTS(glyphs); i++)
        g_string_replace(escaped, glyphs[i][0], glyphs[i][1], 0);
    if (is_code)
        g_string_replace(escaped, "'", "\\(aq", 0);

    for (const char *at = escaped->str; *at; at = g_utf8_next_char(at))
        if (g_utf8_get_char(at) < 0x80)
            g_string_append_c(out, *at);
        else
            g_string_append_printf(out, "\\[u%04X]", g_utf8_get_char(at));
}

static Slice group(const GMatchInfo *match, int number)
{
    int start = -1, end = -1;
    g_match_info_fetch_pos(match, number, &start, &end);
    return (Slice){ start < 0 ? NULL : g_match_info_get_string(match) + start,
                    (size_t)(end - start) };
}

/* Code and strong text become bold. A link names its page in brackets. */
static void add_spans(GString *out, Slice text)
{
    g_autoptr(GRegex) span = g_regex_new(
        "`([^`]+)`|\\*\\*(.+?)\\*\\*|\\[([^][]+)\\]\\(([^)#]*)[^)]*\\)|([^`*[]+|.)", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match_full(span, text.data, (gssize)text.len, 0, 0, &match, NULL);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        Slice code = group(match, 1), strong = group(match, 2), page = group(match, 4);
        if (code.len || strong.len) {
            add_literal(g_string_append(out, "\\fB"), code.len ? code : strong, code.len > 0);
            g_string_append(out, "\\fR");
        } else if (group(match, 3).len) {
            add_spans(out, group(match, 3));
        } else {
            add_literal(out, group(match, 0), false);
        }

        if (page.len) {
            add_literal(g_string_append(out, " [\\fI"), page, false);
            g_string_append(out, "\\fR]");
        }
    }
}

/* "\&" keeps a line that starts with a dot or an apostrophe from being a request. */
static void add_line(GString *out, const char *macro, Slice text)
{
    g_string_append_printf(out, "%s\\&", macro);
    add_spans(out, text);
    g_string_append_c(out, '\n');
}

static void end_block(Writer *writer)
{
    if (writer->paragraph->len)
        add_line(writer->out, writer->opening, slice_trim(slice_of_string(writer->paragraph)));
    g_string_truncate(writer->paragraph, 0);
    g_clear_pointer(&writer->columns, g_strfreev);
    writer->opening = ".PP\n";
}

static GStrv cells_of(Slice row)
{
    g_autofree char *inner = slice_dup(slice_skip(slice_head(row, row.len - 1), 1));
    GStrv cells = g_regex_split_simple("(?<!\\\\)\\|", inner, 0, 0);
    for (char **cell = cells; *cell; cell++) {
        g_autoptr(GString) text = g_string_new(g_strstrip(*cell));
        g_string_replace(text, "\\|", "|", 0);
        g_strlcpy(*cell, text->str, text->len + 1);
    }
    return cells;
}

/* A terminal is too narrow for our tables, so a row is its first cell with the others under it. */
static void add_row(Writer *writer, Slice row)
{
    if (!writer->columns) {
        end_block(writer);
        writer->columns = cells_of(row);
        return;
    }
    if (slice_starts(row, "|---"))
        return;

    g_auto(GStrv) cells = cells_of(row);
    unsigned count = MIN(g_strv_length(cells), g_strv_length(writer->columns));
    for (unsigned i = 0; i < count; i++) {
        g_autofree char *text = i && count > 2 ? g_strjoin(": ", writer->columns[i], cells[i], NULL)
                                               : g_strdup(cells[i]);
        add_line(writer->out, i == 0 ? ".TP\n" : i == 1 ? "" : ".br\n", slice_of(text));
    }
}

static void add_heading(Writer *writer, Slice line)
{
    size_t level = slice_cut(&line, ' ').len;
    g_autofree char *capitals = g_ascii_strup(line.data, (gssize)line.len);
    if (level > 2)
        add_line(writer->out, ".SS ", line);
    else
        add_line(writer->out, ".SH ", slice_of(writer->has_title ? capitals : "DESCRIPTION"));
    writer->has_title = true;
}

static void take_line(Writer *writer, Slice line)
{
    if (slice_starts(slice_trim(line), "```")) {
        end_block(writer);
        writer->is_in_code = !writer->is_in_code;
        g_string_append(writer->out, writer->is_in_code ? ".PP\n.RS 2\n.nf\n" : ".fi\n.RE\n");
    } else if (writer->is_in_code) {
        add_literal(g_string_append(writer->out, "\\&"), line, true);
        g_string_append_c(writer->out, '\n');
    } else if (slice_starts(line, "|")) {
        add_row(writer, slice_trim(line));
    } else if (!line.len || slice_starts(line, "<!--")) {
        end_block(writer);
    } else if (slice_starts(line, "#")) {
        end_block(writer);
        add_heading(writer, line);
    } else {
        if (slice_starts(line, "- ")) {
            end_block(writer);
            writer->opening = ".IP \\(bu 2\n";
            line = slice_skip(line, 2);
        }
        slice_append(g_string_append_c(writer->paragraph, ' '), slice_trim(line));
    }
}

void roff_write(GString *out, const ManPage *page, const char *markdown)
{
    g_autofree char *title = g_ascii_strup(page->name, -1);
    g_string_append_printf(out, ".TH %s %s \"\" \"%s\"\n.nh\n.ad l\n.SH NAME\n%s \\- %s\n", title,
                           page->section, PACKAGE_STRING, page->name, page->summary);

    g_autoptr(GString) paragraph = g_string_new(NULL);
    Writer writer = { out, paragraph, ".PP\n" };
    for (Slice rest = slice_of(markdown); rest.len;)
        take_line(&writer, slice_cut(&rest, '\n'));
    end_block(&writer);

    g_string_append(
        out, ".SH SEE ALSO\n"
             "\\fBculprit\\fR(1), \\fBculprit\\-formats\\fR(5), "
             "\\fBculprit\\-settings\\fR(5)\n"
             ".PP\nThe whole manual, with the pages that are named in brackets, is in\n\\fI");
    add_literal(out, slice_of(page->docdir), true);
    g_string_append(out, "\\fR.\n");
}
