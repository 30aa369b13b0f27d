#include "runners/js_command.h"

#include "base/json.h"
#include "base/pattern.h"
#include "runners/filter.h"

static int find_manager(const TestCommand *command)
{
    int at = MAX(test_command_find(command, "npm"), test_command_find(command, "pnpm"));
    return MAX(at, test_command_find(command, "yarn"));
}

char *js_command_script(const TestCommand *command)
{
    static const char *const passed[] = { "run", "run-script", "-s", "--silent", NULL };
    int at = find_manager(command);
    if (at < 0 || !command->folder)
        return NULL;
    char **name = command->words + at + 1;
    while (*name && g_strv_contains(passed, *name))
        name++;

    g_autofree char *path = g_build_filename(command->folder, "package.json", NULL);
    g_autofree char *text = NULL;
    if (!*name || !g_file_get_contents(path, &text, NULL, NULL))
        return NULL;
    size_t mark = g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0;
    g_autoptr(json_t) package = json_read(slice_of(text + mark), 0, NULL);
    const char *script = json_get_text(json_object_get(package, "scripts"),
                                       g_str_equal(*name, "t") ? "test" : *name);
    return *script ? g_strdup(script) : NULL;
}

/* npm keeps for itself the options before "--", which yarn and pnpm would pass on as a word. */
void js_command_pass_on(TestCommand *command, const char *word)
{
    if (test_command_find(command, "npm") >= 0 && test_command_find(command, "--") < 0)
        test_command_insert(command, -1, "--");
    test_command_insert(command, -1, word);
}

/* Words that are added to a script go to its last command. */
static bool script_ends_in(const char *script, Pattern *program, const char *const *options)
{
    static const char *const operators[] = { "&&", "||", ";", "|", "&", NULL };
    g_auto(GStrv) words = NULL;
    bool is_reached = false;
    g_shell_parse_argv(script, NULL, &words, NULL);
    for (char **word = words; word && *word; word++) {
        if (g_strv_contains(operators, *word) || g_str_has_suffix(*word, ";"))
            is_reached = false;
        else if (is_reached && filter_is_option(*word, options))
            return false;
        else
            is_reached |= pattern_find(program, slice_of(*word), 0);
    }
    return is_reached;
}

bool js_command_replace(TestCommand *command, const char *programs, const char *const *options,
                        const char *word)
{
    g_autofree char *source = g_strdup_printf("^(?:\\S*/)?(?:%s)(?:\\.[cm]?js|@\\S+)?$", programs);
    g_autoptr(Pattern) program = pattern_builtin(source);
    g_autofree char *script = js_command_script(command);
    int at = script ? find_manager(command) : 0;
    while (!script && command->words[at] && !pattern_find(program, slice_of(command->words[at]), 0))
        at++;
    if (!command->words[at] || (script && !script_ends_in(script, program, options)))
        return false;

    filter_remove_options(command, at, options);
    js_command_pass_on(command, word);
    return true;
}

char *js_command_pattern(const GPtrArray *ids, const char *separator)
{
    g_autoptr(GString) pattern = g_string_new(NULL);
    for (unsigned i = 0; i < ids->len; i++) {
        Slice rest = slice_of(ids->pdata[i]);
        slice_cut(&rest, '\t');
        if (!rest.len)
            continue;

        g_string_append(pattern, pattern->len ? "|^" : "^");
        while (rest.len) {
            filter_append_literal(pattern, slice_cut(&rest, '\t'));
            bool is_last_of_test = !rest.len && g_str_has_suffix(ids->pdata[i], "\t");
            g_string_append(pattern, is_last_of_test ? "$" : separator);
        }
    }
    return g_strdup(pattern->len ? pattern->str : ".");
}

void js_command_add_files(TestCommand *command, const GPtrArray *ids, bool is_pattern)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = 0; i < ids->len; i++) {
        Slice id = slice_of(ids->pdata[i]), file = slice_cut(&id, '\t');
        if (!file.len || !g_hash_table_add(seen, slice_dup(file)))
            continue;

        g_autoptr(GString) word = g_string_new(*file.data == '-' ? "./" : "");
        if (is_pattern)
            filter_append_literal(word, file);
        else
            slice_append(word, file);
        test_command_insert(command, -1, word->str);
    }
}
