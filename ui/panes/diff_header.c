#include "ui/panes/diff_header.h"

#include "base/date.h"

static void line_clear(void *line)
{
    g_free(((HeaderLine *)line)->text);
}

static void add_line(GArray *header, Role role, Slice text, size_t file)
{
    HeaderLine line = { role, slice_dup(text), file };
    g_array_append_val(header, line);
}

static void add_maker(GArray *header, const Commit *commit, const CommitInfo *info)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s <%s>, %s", info->author, info->email,
                    date_day(info->author_time).text);
    if (!g_str_equal(date_day(info->time).text, date_day(info->author_time).text))
        g_string_append_printf(text, ", committed %s", date_day(info->time).text);
    add_line(header, ROLE_MUTED, slice_of_string(text), 0);

    if (commit->is_boundary)
        add_line(header, ROLE_WARNING,
                 slice_of("This shallow clone lacks its parent, so every file shows as new."), 0);
    if (commit->parent_count < 2)
        return;

    g_string_assign(text, "A merge of");
    for (unsigned i = 1; i < commit->parent_count; i++)
        g_string_append_printf(text, " %s", oid_short(commit_parent(commit, i)).text);
    g_string_append_printf(text, " into %s; this is what it brought in.",
                           oid_short(commit_parent(commit, 0)).text);
    add_line(header, ROLE_WARNING, slice_of_string(text), 0);
}

/* One file needs no list. */
static void add_files(GArray *header, const DiffLines *diff)
{
    size_t start = header->len, added = 0, removed = 0;
    for (size_t i = 0; i < diff->lines->len; i++) {
        const DiffLine *line = diff_lines_at(diff, i);
        if (line->patch.kind == PATCH_FILE)
            add_line(header, ROLE_TEXT, slice_of(line->patch.text), i + 1);
        added += line->added;
        removed += line->removed;
    }

    size_t files = header->len - start;
    if (files < 2) {
        g_array_set_size(header, (unsigned)start);
        return;
    }
    g_autofree char *total = g_strdup_printf("%zu files, %zu line%s added and %zu removed", files,
                                             added, text_plural(added), removed);
    add_line(header, ROLE_MUTED, slice_of(total), 0);
    add_line(header, ROLE_TEXT, slice_of(""), 0);
}

GArray *diff_header_new(const Commit *commit, const CommitInfo *info, const DiffLines *diff)
{
    GArray *header = g_array_new(false, false, sizeof(HeaderLine));
    g_array_set_clear_func(header, line_clear);

    Slice rest = slice_trim(slice_of(info->message));
    add_line(header, ROLE_TITLE, slice_cut(&rest, '\n'), 0);
    if (!oid_is_uncommitted(&info->oid))
        add_maker(header, commit, info);
    while (rest.len)
        add_line(header, ROLE_TEXT, slice_cut(&rest, '\n'), 0);
    add_line(header, ROLE_TEXT, slice_of(""), 0);
    add_files(header, diff);
    return header;
}

static void add_count(Row *out, Role role, char sign, uint32_t count)
{
    g_autofree char *text = count ? g_strdup_printf("%c%u", sign, count) : g_strdup("");
    row_printf(out, role, "%5s ", text);
}

void diff_header_format(const HeaderLine *line, const DiffLines *diff, Row *out)
{
    if (line->file) {
        add_count(out, ROLE_ADDED, '+', diff_lines_at(diff, line->file - 1)->added);
        add_count(out, ROLE_REMOVED, '-', diff_lines_at(diff, line->file - 1)->removed);
        row_begin_body(out);
    }
    row_add(out, line->role, slice_of(line->text));
}
