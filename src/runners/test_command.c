#include "runners/runner.h"

void test_command_clear(TestCommand *command)
{
    g_clear_pointer(&command->words, g_strfreev);
    g_clear_pointer(&command->environment, g_strfreev);
}

int test_command_find(const TestCommand *command, const char *program)
{
    for (int i = 0; command->words[i]; i++) {
        const char *slash = strrchr(command->words[i], '/');
        if (g_str_equal(slash ? slash + 1 : command->words[i], program))
            return i;
    }
    return -1;
}

void test_command_insert(TestCommand *command, int at, const char *word)
{
    size_t count = g_strv_length(command->words), place = at < 0 ? count : (size_t)at;
    g_assert(place <= count);
    command->words = g_renew(char *, command->words, count + 2);
    memmove(command->words + place + 1, command->words + place,
            (count - place + 1) * sizeof(char *));
    command->words[place] = g_strdup(word);
}

void test_command_remove(TestCommand *command, int at)
{
    size_t count = g_strv_length(command->words), place = (size_t)at;
    g_assert(place < count);
    g_free(command->words[place]);
    memmove(command->words + place, command->words + place + 1, (count - place) * sizeof(char *));
}

void test_command_set(TestCommand *command, const char *variable, const char *value,
                      const char *separator)
{
    const char *old = separator ? g_environ_getenv(command->environment, variable) : NULL;
    g_autofree char *both = old && *old ? g_strconcat(old, separator, value, NULL) : NULL;
    command->environment =
        g_environ_setenv(command->environment, variable, both ? both : value, true);
}
