#include "ui/unanswered.h"

#include "app/parse.h"

static json_t *working_folder(void)
{
    g_autofree char *folder = g_get_current_dir();
    return json_from_bytes(folder);
}

json_t *unanswered_to_json(const Workbench *workbench)
{
    const GPtrArray *stack = workbench->stacks[workbench->tab];
    for (unsigned i = stack->len; i-- > 0;) {
        const Pane *pane = stack->pdata[i];
        if (pane->question && (!pane->error || error_is(pane->error, ERROR_CANCELLED))) {
            g_autofree char *line = request_describe(pane->question);
            return json_pack("{s:o, s:o}", "line", json_from_bytes(line), "folder",
                             working_folder());
        }
    }
    return NULL;
}

static bool are_at_hand(const GPtrArray *names, bool are_files)
{
    for (unsigned i = 0; i < names->len; i++)
        if ((are_files || g_str_equal(names->pdata[i], "-")) &&
            !g_file_test(names->pdata[i], G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_DIR))
            return false;
    return true;
}

/* A pipe has gone, and nothing may reach the network unless it is asked for afresh. */
static bool is_repeatable(const Request *request)
{
    const char *name = request->command->name;
    bool takes_files = tab_of(name) != tab_of("trace") || g_str_equal(name, "commits");
    return tab_of(name) < tab_of("report") && !request_has(request, OPTION_GITHUB) &&
           !request_has(request, OPTION_ASSIST) && are_at_hand(request->operands, takes_files) &&
           are_at_hand(request->values[OPTION_PASSED], true) &&
           are_at_hand(request->values[OPTION_FIXES], true);
}

Request *unanswered_from_json(const json_t *json)
{
    g_autoptr(json_t) folder = working_folder();
    if (!json_equal(folder, json_object_get(json, "folder")))
        return NULL;

    g_autofree char *saved = json_to_bytes(json_object_get(json, "line"));
    g_autofree char *line = g_strconcat("culprit ", saved, NULL);
    g_auto(GStrv) words = NULL;
    g_autoptr(Request) request =
        g_shell_parse_argv(line, NULL, &words, NULL) ? parse_arguments(words, NULL) : NULL;
    return request && is_repeatable(request) ? g_steal_pointer(&request) : NULL;
}
