#include "cli/help.h"

#define LEFT_WIDTH 22
#define LINE_WIDTH 79

/* A term, and beside it a text that wraps. */
static void add_entry(GString *out, const char *term, const char *text)
{
    size_t line_start = out->len;
    g_string_append_printf(out, "  %-*s", LEFT_WIDTH - 2, term);
    for (Slice rest = slice_of(text); rest.len;) {
        Slice word = slice_cut(&rest, ' ');
        if (out->len - line_start + 1 + word.len > LINE_WIDTH) {
            line_start = out->len + 1;
            g_string_append_printf(out, "\n%*s", LEFT_WIDTH, "");
        }
        g_string_append_c(out, ' ');
        slice_append(out, word);
    }
    g_string_append_c(out, '\n');
}

static void add_options(GString *out, const Command *command, Option first, Option end)
{
    for (Option option = first; option < end; option++) {
        const OptionSpec *spec = option_spec(option);
        if (!command_takes(command, option))
            continue;

        g_autofree char *term = option_usage(spec), *text = option_describe(spec, command->name);
        add_entry(out, term, text);
    }
}

static void add_subcommands(GString *out, const Command *command)
{
    g_string_append_c(out, '\n');
    for (size_t i = 0; command->subcommand(i); i++) {
        const Subcommand *subcommand = command->subcommand(i);
        g_autofree char *term = g_strjoin(" ", subcommand->name, subcommand->operands, NULL);
        add_entry(out, term, subcommand->summary);
    }
}

static void add_commands(GString *out)
{
    g_string_append(out,
                    "Usage: culprit [OPTION...] [COMMAND ...]\n\n"
                    "Finds the lines and the commit that broke your tests. Start with\n\n"
                    "  culprit why -- make check\n\n"
                    "or with culprit demo. culprit COMMAND --help lists a command's options.\n\n"
                    "Commands:\n");
    for (size_t i = 0; command_at(i); i++) {
        const Command *command = command_at(i);
        g_autofree char *term = g_strjoin(" ", command->name, command->operands, NULL);
        add_entry(out, *command->name ? term : "(none)", command->summary);
    }
}

GString *help_text(const Command *command)
{
    GString *out = g_string_new(NULL);
    if (*command->name)
        g_string_append_printf(out, "Usage: culprit %s %s\n\n%s.\n", command->name,
                               command->operands, command->summary);
    else
        add_commands(out);
    if (command->subcommand)
        add_subcommands(out, command);

    g_string_append(out, command->options ? "\nOptions:\n" : "");
    add_options(out, command, 0, OPTION_FIRST_COMMON);
    g_string_append(out, "\nCommon options:\n");
    add_options(out, command, OPTION_FIRST_COMMON, OPTION_COUNT);
    return out;
}
