#include "ui/commands/complete.h"

#include "app/command.h"
#include "base/sort.h"
#include "git/refs.h"
#include "ui/commands/commands.h"
#include "ui/commands/words.h"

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

GPtrArray *complete_command(App *app, const char *line, size_t *start)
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
