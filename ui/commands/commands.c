#include "ui/commands/commands.h"

#include "base/sort.h"
#include "git/repo.h"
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
    { "trace", "REV", ARGUMENT_REVISION, "Find the commit that introduced the fixed bug",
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
    { "report!", "FILE", ARGUMENT_FILE, "Write the verdict, overwriting the file",
      report_write_over },
    { "theme", "NAME", ARGUMENT_THEME, "Change the colours", set_theme },
    { "messages", "", ARGUMENT_NONE, "Show the errors and messages so far", show_messages },
    { "help", "", ARGUMENT_NONE, "List the commands", show_commands },
    { "q", "", ARGUMENT_NONE, "Quit", quit },
};

/* May return NULL. Each action is a command too, but has no row. */
static const PromptCommand *prompt_command_find(const char *name)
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

static GPtrArray *commands_names(void)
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

typedef struct {
    App *app;
    const char *word; /* what has been typed of it */
    GPtrArray *choices;
} Completion;

static void offer(Completion *completion, const char *choice)
{
    if (!g_str_has_prefix(choice, completion->word))
        return;
    g_autofree char *escaped = word_escape(choice);
    g_ptr_array_add(completion->choices,
                    g_strconcat(escaped, g_str_has_suffix(choice, "/") ? "" : " ", NULL));
}

static void offer_all(Completion *completion, GPtrArray *taken)
{
    g_autoptr(GPtrArray) names = taken;
    for (unsigned i = 0; i < names->len; i++)
        offer(completion, names->pdata[i]);
}

/* Hidden files are offered only after a dot. */
static void offer_files(Completion *completion)
{
    const char *word = completion->word, *slash = strrchr(word, '/');
    const char *wanted = slash ? slash + 1 : word;
    g_autofree char *typed = g_strndup(word, (size_t)(wanted - word));
    g_autofree char *folder = word_expand_home(slash ? typed : ".");
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        if (!g_str_has_prefix(name, wanted) || (*name == '.' && !*wanted))
            continue;
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *choice =
            g_strconcat(typed, name, g_file_test(path, G_FILE_TEST_IS_DIR) ? "/" : "", NULL);
        offer(completion, choice);
    }
    if (g_str_equal(word, "~"))
        offer(completion, "~/");
}

static void offer_revisions(Completion *completion)
{
    Repo *repo = app_repo(completion->app, NULL);
    if (!repo)
        return;
    offer(completion, "HEAD");
    offer_all(completion, refs_list(repo));
}

static void offer_themes(Completion *completion)
{
    g_auto(GStrv) names = theme_names();
    for (char **name = names; *name; name++)
        offer(completion, *name);
}

static void offer_values(Completion *completion, const OptionSpec *spec)
{
    for (size_t i = 0; spec->choice && spec->choice(i); i++)
        offer(completion, spec->choice(i));
    if (g_str_equal(spec->argument, "REV"))
        offer_revisions(completion);
    else if (g_strv_contains((const char *[]){ "FILE", "DIR", "OK...", NULL }, spec->argument))
        offer_files(completion);
}

static void offer_options(Completion *completion, const Command *command)
{
    for (Option option = 0; option < OPTION_FIRST_COMMON; option++) {
        g_autofree char *flag = g_strconcat("--", option_spec(option)->name, NULL);
        if (command_takes(command, option))
            offer(completion, flag);
    }
}

static void offer_arguments(Completion *completion, const PromptCommand *command,
                            const char *previous)
{
    const Command *asked = command_find(command->name);
    Option option = g_str_has_prefix(previous, "--") ? option_find(previous + 2) : OPTION_COUNT;
    if (command->kind == ARGUMENT_CHOICE)
        option = option_find(command->name);

    if (option < OPTION_COUNT && option_spec(option)->argument)
        offer_values(completion, option_spec(option));
    else if (*completion->word == '-' && command->asks && asked)
        offer_options(completion, asked);
    else if (command->kind == ARGUMENT_FILE)
        offer_files(completion);
    else if (command->kind == ARGUMENT_REVISION)
        offer_revisions(completion);
    else if (command->kind == ARGUMENT_THEME)
        offer_themes(completion);
}

GPtrArray *commands_complete(App *app, const char *line, size_t *start)
{
    g_auto(GStrv) words = words_so_far(line, start);
    unsigned last = g_strv_length(words) - 1;
    GPtrArray *choices = g_ptr_array_new_with_free_func(g_free);
    Completion completion = { app, words[last], choices };
    const PromptCommand *command = prompt_command_find(words[0]);
    if (!last)
        offer_all(&completion, commands_names());
    else if (command)
        offer_arguments(&completion, command, words[last - 1]);

    /* With nothing typed, the commands come first, in their own order. */
    if (last || *words[0])
        sort_strings(choices);
    return choices;
}
