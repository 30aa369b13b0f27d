/* What can be typed at the : prompt. One table drives running, completion and the usage line. */
#pragma once

#include "ui/core/workbench.h"

/* What a command's operands are, for completion. */
typedef enum {
    ARGUMENT_NONE,
    ARGUMENT_FILE,
    ARGUMENT_REVISION,
    ARGUMENT_THEME,
    ARGUMENT_CHOICE, /* a value of the command line's option of the same name */
} ArgumentKind;

typedef struct PromptCommand PromptCommand;

/* A command as it was typed. */
typedef struct {
    const PromptCommand *command;
    const char *line;
    char **words; /* the first is the command's name */
} Typed;

struct PromptCommand {
    const char *name;
    const char *operands; /* as help shows them; one in brackets may be left out */
    ArgumentKind kind;
    const char *help;
    bool (*run)(Workbench *workbench, const Typed *typed, GError **error);
    const char *asks; /* the command line's command that it runs, with that one's options */
};

/* How the command that @line starts with is used, or NULL. */
char *commands_describe(const char *line);

bool commands_run(Workbench *workbench, const char *line, GError **error);

/*
 * For Tab: the strings, in order, that may replace the end of @line from *@start. They are escaped,
 * and end with a space unless more of the word may follow.
 */
GPtrArray *commands_complete(App *app, const char *line, size_t *start);
