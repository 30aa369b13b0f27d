#include "ui/commands/keys.h"

#include "ui/commands/commands.h"
#include "ui/commands/dispatch.h"
#include "ui/commands/prompts.h"
#include "ui/commands/work.h"

/* One fewer than a message may have, since wrapping wastes some. */
#define CHOICE_LINES 2

/* The prompt is set aside first, since a command may open another. */
static void enter(Workbench *workbench)
{
    Prompt entered = workbench->prompt;
    Action action = workbench->prompt_action;
    workbench->prompt = (Prompt){ 0 };

    g_autoptr(GError) error = NULL;
    const char *text = entered.text->str;
    bool is_taken = action == ACTION_GO_TO ? commands_run(workbench, text, &error)
                                           : prompts_take(workbench, action, text, &error);
    if (is_taken) {
        prompts_remember(&workbench->ui, action, text);
        prompt_close(&entered);
    } else {
        ui_error(&workbench->ui, error);
        workbench->prompt = entered;
    }
}

static void complete(Workbench *workbench)
{
    Prompt *prompt = &workbench->prompt;
    if (workbench->prompt_action != ACTION_GO_TO)
        return;

    g_autofree char *before = g_strndup(prompt->text->str, prompt->point);
    size_t start;
    GPtrArray *choices = commands_complete(workbench->ui.app, before, &start);
    if (!choices->len)
        ui_transient(&workbench->ui, "No completions.");
    prompt_complete(prompt, start, choices);
}

/* The choices that Tab goes round, or else how the command that is being typed is used. */
static void guide(Workbench *workbench)
{
    size_t room = CHOICE_LINES * workbench_focused(workbench)->width;
    g_autofree char *text = prompt_describe_choices(&workbench->prompt, room);
    if (!text && workbench->prompt_action == ACTION_GO_TO)
        text = commands_describe(workbench->prompt.text->str);
    if (text && !workbench->ui.message)
        ui_transient(&workbench->ui, text);
}

/* After an error the prompt stays open, so that nothing typed is lost. */
static void press_at_prompt(Workbench *workbench, const Key *key)
{
    PromptState state = prompt_key(&workbench->prompt, key);
    if (state == PROMPT_ENTERED)
        enter(workbench);
    else if (state == PROMPT_CANCELLED)
        prompt_close(&workbench->prompt);
    else if (state == PROMPT_WANTS_CHOICES)
        complete(workbench);

    if (workbench->prompt.label)
        guide(workbench);
    else
        command_task_deliver(workbench);
}

static void press(Workbench *workbench, const Key *key)
{
    UiContext *ui = &workbench->ui;
    ui_clear_message(ui);
    workbench->search.left = 0;

    Action action;
    if (workbench->prompt.label) {
        press_at_prompt(workbench, key);
    } else if (keymap_find(ui->keymap, key->name, &action)) {
        dispatch_try(workbench, action, key->name);
    } else if (*key->name) {
        g_autofree char *text = g_strdup_printf("%s does nothing here. %s lists the keys that do.",
                                                key->name, ui_key(ui, ACTION_HELP));
        ui_transient(ui, text);
    }
}

static bool is_key_for(const Workbench *workbench, const Key *key, Action wanted)
{
    Action action;
    return !key->is_pasted && keymap_find(workbench->ui.keymap, key->name, &action) &&
           action == wanted;
}

void keys_press(Workbench *workbench, const Key *key)
{
    workbench->keys++;
    bool is_shut_out = workbench->prompt.label || workbench->is_too_small;
    if (is_shut_out && !key->is_text && is_key_for(workbench, key, ACTION_SUSPEND))
        workbench->wants_suspend = true;
    else if (workbench->is_too_small) /* no key may mark or move what cannot be seen */
        workbench->is_done = is_key_for(workbench, key, keymap_exit(workbench->ui.keymap));
    else if (key->is_pasted && !workbench->prompt.label)
        ui_message(&workbench->ui, "Pasting works only at a prompt.");
    else
        press(workbench, key);
}
