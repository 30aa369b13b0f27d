/* The manual's reference sections, in Markdown. */
#include "tools/reference/sections.h"
#include "ui/core/action.h"

static void add_cell(GString *out, const char *text)
{
    g_autoptr(GString) cell = g_string_new(text);
    g_string_replace(cell, "|", "\\|", 0);
    g_string_append_printf(out, "| %s ", cell->str);
}

static void add_row(GString *out, const char *term, const char *text)
{
    g_autofree char *code = g_strdup_printf("`%s`", term);
    add_cell(out, code);
    add_cell(out, text);
    g_string_append(out, "|\n");
}

static void add_command(GString *out, const char *name, const char *operands, const char *summary,
                        const char *page)
{
    g_autofree char *usage = g_strjoin(" ", *name ? name : "culprit", operands, NULL);
    g_autofree char *text = page ? g_strdup_printf("[%s](%s)", summary, page) : g_strdup(summary);
    add_row(out, g_strchomp(usage), text);
}

void section_commands(GString *out)
{
    g_string_append(out, "| Command | What it does |\n|---|---|\n");
    for (size_t i = 0; command_at(i); i++) {
        const Command *command = command_at(i);
        if (!command->subcommand)
            add_command(out, command->name, command->operands, command->summary, command->page);

        for (size_t j = 0; command->subcommand && command->subcommand(j); j++) {
            const Subcommand *subcommand = command->subcommand(j);
            g_autofree char *name = g_strjoin(" ", command->name, subcommand->name, NULL);
            add_command(out, name, subcommand->operands, subcommand->summary,
                        subcommand->page ? subcommand->page : command->page);
        }
    }
}

static void add_options(GString *out, const Command *command, Option first, Option end)
{
    g_string_append(out, "| Option | Meaning |\n|---|---|\n");
    for (Option option = first; option < end; option++) {
        g_autofree char *usage = option_usage(option_spec(option));
        g_autofree char *text = option_describe(option_spec(option), command->name);
        if (command_takes(command, option))
            add_row(out, usage, text);
    }
}

void section_options(GString *out)
{
    for (size_t i = 0; command_at(i); i++) {
        if (!command_at(i)->options)
            continue;
        g_string_append_printf(out, "### %s\n\n", command_at(i)->name);
        add_options(out, command_at(i), 0, OPTION_FIRST_COMMON);
        g_string_append_c(out, '\n');
    }
}

void section_common_options(GString *out)
{
    add_options(out, command_at(0), OPTION_FIRST_COMMON, OPTION_COUNT);
}

void section_actions(GString *out)
{
    g_string_append(out, "| Keys | Action | What it does |\n|---|---|---|\n");
    for (Action action = 0; action < ACTION_COUNT; action++) {
        const ActionSpec *spec = action_spec(action);
        g_autoptr(GString) keys = g_string_new(NULL);
        g_string_printf(keys, "`%s`", spec->keys);
        g_string_replace(keys, " ", "` `", 0);
        add_cell(out, keys->str);
        add_row(out, spec->name, spec->help);
    }
}
