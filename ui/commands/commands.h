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

/* The table's row, or NULL. Each action is a command too, but has no row. */
const PromptCommand *prompt_command_find(const char *name);

/* The names of the commands and the actions, which are lent. */
GPtrArray *commands_names(void);

/* How the command that @line starts with is used, or NULL. */
char *commands_describe(const char *line);

bool commands_run(Workbench *workbench, const char *line, GError **error);
