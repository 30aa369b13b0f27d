#include "runners/filter.h"

void filter_append_literal(GString *pattern, Slice text)
{
    for (size_t i = 0; i < text.len; i++) {
        if (strchr("\\^$.|?*+()[]{}", text.data[i]))
            g_string_append_c(pattern, '\\');
        g_string_append_c(pattern, text.data[i]);
    }
}

bool filter_is_option(const char *word, const char *const *options)
{
    g_autofree char *name = g_strndup(word, strcspn(word, "="));
    return g_strv_contains(options, name);
}

void filter_remove_options(TestCommand *command, int from, const char *const *options)
{
    for (int at = from + 1; command->words[at];) {
        if (!filter_is_option(command->words[at], options)) {
            at++;
            continue;
        }
        if (!strchr(command->words[at], '=') && command->words[at + 1])
            test_command_remove(command, at);
        test_command_remove(command, at);
    }
}
