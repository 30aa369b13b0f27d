/* A line that the user types at the bottom of the screen, with its history and its completions. */
#pragma once

#include "base/json.h"
#include "ui/terminal/screen.h"

typedef struct {
    const char *label; /* NULL while no prompt is open */
    GString *text;
    size_t point; /* the cursor, as an offset in the text */
    char *killed; /* what was last erased by the word or the line */

    const json_t *history; /* lent: the earlier lines, as json_from_bytes(), oldest first */
    size_t age;            /* how far back in it the text is from; 0 for the user's own */
    char *draft;           /* the user's own, meanwhile */

    GPtrArray *choices; /* what Tab goes round; NULL after any other key */
    size_t start;       /* of the text that a choice replaces, which ends at the point */
    size_t chosen;      /* 1 + the index of the choice that is in the text, or 0 */
} Prompt;

typedef enum {
    PROMPT_EDITING,
    PROMPT_ENTERED, /* it stays open, with its text, until prompt_close() */
    PROMPT_CANCELLED,
    PROMPT_WANTS_CHOICES, /* from prompt_complete() */
} PromptState;

void prompt_open(Prompt *prompt, const char *label);
void prompt_close(Prompt *prompt);
void prompt_set_text(Prompt *prompt, const char *text);
PromptState prompt_key(Prompt *prompt, const Key *key);

/*
 * Takes @choices, the strings that may replace the text from @start to the point. It puts in the
 * only one, or else what they all start with.
 */
void prompt_complete(Prompt *prompt, size_t start, GPtrArray *choices);

/* About @room cells of the choices, with the present one among them; NULL if there are none. */
char *prompt_describe_choices(const Prompt *prompt, size_t room);

/* Fills @row with the part around the cursor that fits @width, and returns the cursor's column. */
int prompt_format(const Prompt *prompt, int width, Row *row);
