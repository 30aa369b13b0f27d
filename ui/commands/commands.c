#include "ui/commands/commands.h"

#include "ui/commands/ask.h"
#include "ui/commands/dispatch.h"
#include "ui/commands/prompts.h"
#include "ui/commands/report.h"
#include "ui/commands/words.h"
#include "ui/panes/panes.h"

#define FARTHEST_SLIP 2

static bool show_messages(Workbench *workbench, const Typed *typed G_GNUC_UNUSED,
                          GError **error G_GNUC_UNUSED)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (const GList *link = workbench->ui.messages.head; link; link = link->next) {
        const Message *message = link->data;
        g_string_append_printf(text, "%s%s\n", message->kind == MESSAGE_ERROR ? "Error: " : "",
                               message->text);
    }

    Pane *pane = text_pane_new(&workbench->ui, "Messages", text->str, true);
    pane_label(&pane->remark, "There has been no message yet.");
    pane_jump(pane, SIZE_MAX);
    workbench_open(workbench, pane);
    return true;
}

static bool show_commands(Workbench *workbench, const Typed *typed, GError **error);

static bool set_theme(Workbench *workbench, const Typed *typed, GError **error)
{
    Theme theme;
    if (!theme_load(&theme, typed->words[1], error))
        return false;
    screen_set_theme(workbench->screen, &theme);
    ui_message(&workbench->ui, "The theme is %s until you quit.", typed->words[1]);
    return true;
}

static bool quit(Workbench *workbench, const Typed *typed G_GNUC_UNUSED, GError **error)
{
    return dispatch_perform(workbench, ACTION_QUIT, NULL, error);
}

static const PromptCommand commands[] = {
    { "suspects", "FILE...", ARGUMENT_FILE, "Rank functions, from call stacks or coverage",
      ask_as_typed, "suspects" },
    { "formula", "NAME", ARGUMENT_CHOICE, "Rank the suspects by this formula", ask_again_with,
      "suspects" },
    { "trace", "REV", ARGUMENT_REVISION, "Rank the commits that brought what this fix fixed",
      ask_as_typed, "trace" },
    { "algorithm", "NAME", ARGUMENT_CHOICE, "Trace the fix by this algorithm", ask_again_with,
      "trace" },
    { "commits", "[FILE...]", ARGUMENT_FILE, "Rank the commits that may have broken the tests",
      ask_as_typed, "commits" },
    { "candidate", "REV...", ARGUMENT_REVISION, "Add a commit of your own to the Trace pane",
      ask_with_candidates },
    { "blame", "[REV] PATH", ARGUMENT_FILE, "Show who wrote each line", ask_as_typed, "blame" },
    { "fixes", "[RANGE]", ARGUMENT_REVISION, "List bug fixes, to trace one", ask_as_typed,
      "fixes" },
    { "log", "FILE...", ARGUMENT_FILE, "Rank the lines of a failed run's log", ask_as_typed,
      "log" },
    { "passed", "FILE...", ARGUMENT_FILE, "Compare the log with these passing runs too",
      ask_again_with, "log" },
    { "order", "NAME", ARGUMENT_CHOICE, "Rank the log in this order", ask_again_with, "log" },
    { "similar", "REPORT", ARGUMENT_FILE, "Find fixed bugs like this report, or --query TEXT",
      ask_as_typed, "similar" },
    { "report", "FILE", ARGUMENT_FILE, "Write the verdict as .md, .json, .sarif or .txt",
      report_write_new },
    { "report!", "FILE", ARGUMENT_FILE, "Write the verdict, even over a file that is there",
      report_write_over },
    { "theme", "NAME", ARGUMENT_THEME, "Change the colours", set_theme },
    { "messages", "", ARGUMENT_NONE, "Show the errors and messages so far", show_messages },
    { "help", "", ARGUMENT_NONE, "List the commands", show_commands },
    { "q", "", ARGUMENT_NONE, "Quit", quit },
};

const PromptCommand *prompt_command_find(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        if (g_str_equal(commands[i].name, name))
            return &commands[i];
    return NULL;
}

static bool show_commands(Workbench *workbench, const Typed *typed G_GNUC_UNUSED,
                          GError **error G_GNUC_UNUSED)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_append_printf(text, ":%-19s  Go to that line\n", "NUMBER");
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        const PromptCommand *command = &commands[i];
        g_autofree char *usage = g_strjoin(" ", command->name, command->operands, NULL);
        g_string_append_printf(text, ":%-19s  %s\n", usage, command->help);
    }
    for (Action action = 0; action < ACTION_COUNT; action++)
        if (!prompt_command_find(action_spec(action)->name))
            g_string_append_printf(text, ":%-19s  %s\n", action_spec(action)->name,
                                   action_spec(action)->help);
    workbench_open(workbench, text_pane_new(&workbench->ui, "Commands", text->str, true));
    return true;
}

GPtrArray *commands_names(void)
{
    GPtrArray *names = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        g_ptr_array_add(names, (char *)commands[i].name);
    for (Action action = 0; action < ACTION_COUNT; action++)
        if (!prompt_command_find(action_spec(action)->name))
            g_ptr_array_add(names, (char *)action_spec(action)->name);
    return names;
}

/* The first word of @line. *@rest is what follows it and its spaces. */
static char *split_name(const char *line, const char **rest)
{
    const char *start = line + strspn(line, ": "), *end = start + strcspn(start, " ");
    *rest = end + strspn(end, " ");
    return g_strndup(start, (size_t)(end - start));
}

char *commands_describe(const char *line)
{
    const char *rest;
    g_autofree char *name = split_name(line, &rest);
    const PromptCommand *command = prompt_command_find(name);
    if (command)
        return g_strdup_printf("%s%s%s: %s", name, *command->operands ? " " : "", command->operands,
                               command->help);
    Action action = action_named(name);
    return action < ACTION_COUNT ? g_strdup_printf("%s: %s", name, action_spec(action)->help)
                                 : NULL;
}

/* Whether @slips letters added, dropped, changed or swapped make @typed into @name. */
static bool is_within(const char *typed, const char *name, unsigned slips)
{
    for (; *typed && *typed == *name; typed++)
        name++;
    if (!*typed || !*name)
        return strlen(typed) + strlen(name) <= slips;

    bool is_swapped = typed[0] == name[1] && typed[1] == name[0];
    return slips &&
           (is_within(typed + 1, name, slips - 1) || is_within(typed, name + 1, slips - 1) ||
            is_within(typed + 1, name + 1, slips - 1) ||
            (is_swapped && is_within(typed + 2, name + 2, slips - 1)));
}

/* A name that starts with @typed, or else the one that the fewest slips explain; or NULL. */
static const char *nearest_name(const char *typed)
{
    g_autoptr(GPtrArray) names = commands_names();
    for (unsigned slips = 0; slips <= FARTHEST_SLIP && slips < strlen(typed); slips++)
        for (unsigned i = 0; i < names->len; i++)
            if (slips ? is_within(typed, names->pdata[i], slips)
                      : g_str_has_prefix(names->pdata[i], typed))
                return names->pdata[i];
    return NULL;
}

static bool refuse_name(const char *name, GError **error)
{
    const char *nearest = nearest_name(name);
    if (nearest)
        return error_set(error, ERROR_USAGE, "unknown command '%s'; did you mean %s?", name,
                         nearest);
    return error_set(error, ERROR_USAGE, "unknown command '%s'; :help lists them", name);
}

/* What follows the name of an action that has a prompt is its text, just as it was typed. */
static bool run_action(Workbench *workbench, Action action, const char *text, GError **error)
{
    const char *name = action_spec(action)->name;
    if (*text && (!prompts_has(action) || action == ACTION_GO_TO))
        return error_set(error, ERROR_USAGE, "%s takes no argument", name);
    return dispatch_check(workbench, action, name, error) &&
           dispatch_perform(workbench, action, *text ? text : NULL, error);
}

static bool run_command(Workbench *workbench, const PromptCommand *command, const char *line,
                        GError **error)
{
    g_auto(GStrv) words = words_split(line + strspn(line, ": "), error);
    if (!words)
        return false;

    /* The command line's parser counts the operands of its own commands. */
    unsigned count = g_strv_length(words) - 1, takes = *command->operands != '\0';
    bool takes_more = g_str_has_suffix(command->operands, "...");
    if (command->run != ask_as_typed && (count < takes || (count > takes && !takes_more)))
        return error_set(error, ERROR_USAGE, "too %s arguments; write :%s %s",
                         count < takes ? "few" : "many", command->name, command->operands);
    return command->run(workbench, &(Typed){ command, line, words }, error);
}

static bool go_to_line(Pane *pane, const char *number, GError **error)
{
    if (!pane_offering(pane, ACTION_GO_TO))
        return error_set(error, ERROR_USAGE, "this pane has no line to go to");
    pane->is_touched = true;
    return pane_enter(pane, ACTION_GO_TO, number, error);
}

bool commands_run(Workbench *workbench, const char *line, GError **error)
{
    const char *rest;
    g_autofree char *name = split_name(line, &rest);
    if (!*name)
        return true;
    if (g_ascii_isdigit(*name) && !*rest)
        return go_to_line(workbench_focused(workbench), name, error);

    /* With no argument, "log" is the action that goes to that pane. */
    const PromptCommand *command = prompt_command_find(name);
    Action action = action_named(name);
    if (action < ACTION_COUNT && (!command || (!*rest && *command->operands)))
        return run_action(workbench, action, rest, error);
    return command ? run_command(workbench, command, line, error) : refuse_name(name, error);
}
