/*
 * A step of the build, which is not installed. It keeps the manual, the manual pages and the
 * completions true to the program's tables.
 */
#include "tools/reference/roff.h"
#include "tools/reference/sections.h"

#include <stdio.h>

#define USAGE                                                                                      \
    "Usage: reference fill FILE\n"                                                                 \
    "       reference man NAME SECTION SUMMARY DOCDIR PAGE..."

static const struct {
    const char *name;
    void (*write)(GString *out);
} sections[] = {
    { "commands", section_commands },
    { "options", section_options },
    { "common options", section_common_options },
    { "actions", section_actions },
    { "bash", section_bash },
    { "zsh", section_zsh },
    { "fish", section_fish },
};

static bool write_section(GString *out, const char *name, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++)
        if (g_str_equal(sections[i].name, name)) {
            sections[i].write(out);
            return true;
        }
    return error_set(error, ERROR_FAILED, "there is no section called '%s'", name);
}

/*
 * Appends the file to @out, with what stands between a comment "Generated: NAME" and a comment
 * "End generated" written afresh.
 */
static bool fill(GString *out, const char *path, GError **error)
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, error))
        return false;

    g_autoptr(GRegex) marker =
        g_regex_new("^ *(?:<!--|#) (?:Generated: (.+?)|End generated)(?: -->)?$", 0, 0, NULL);
    bool is_inside = false;
    for (Slice rest = slice_of(text); rest.len;) {
        g_autofree char *line = slice_dup(slice_cut(&rest, '\n'));
        g_autoptr(GMatchInfo) match = NULL;
        bool is_marker = g_regex_match(marker, line, 0, &match);
        if (is_marker || !is_inside)
            g_string_append_printf(out, "%s\n", line);
        if (!is_marker)
            continue;

        g_autofree char *name = g_match_info_fetch(match, 1);
        if (is_inside == (name && *name))
            return error_set(error, ERROR_FAILED, "%s: '%s' is out of place", path, line);
        is_inside = !is_inside;
        if (is_inside && !write_section(out, name, error))
            return false;
    }
    return !is_inside || error_set(error, ERROR_FAILED, "%s: a section has no end", path);
}

static bool make_man_page(GString *out, char **words, GError **error)
{
    ManPage page = { words[0], words[1], words[2], words[3] };
    g_autoptr(GString) markdown = g_string_new(NULL);
    for (char **path = words + 4; *path; path++) {
        if (!fill(markdown, *path, error))
            return false;
        g_string_append_c(markdown, '\n');
    }
    roff_write(out, &page, markdown->str);
    return true;
}

static bool run(GString *out, int argc, char **argv, GError **error)
{
    if (argc == 3 && g_str_equal(argv[1], "fill"))
        return fill(out, argv[2], error);
    if (argc > 6 && g_str_equal(argv[1], "man"))
        return make_man_page(out, argv + 2, error);
    return error_set(error, ERROR_USAGE, USAGE);
}

int main(int argc, char **argv)
{
    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    if (!run(out, argc, argv, &error)) {
        fprintf(stderr, "%s\n", error->message);
        return 1;
    }
    return fputs(out->str, stdout) < 0 || fflush(stdout) != 0;
}
