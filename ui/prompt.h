/* A line that the user types at the bottom of the screen. */
#pragma once

#include "ui/screen.h"

typedef struct {
    const char *label; /* NULL while no prompt is open */
    GString *text;
    size_t point; /* the cursor, as an offset in the text */
} Prompt;

typedef enum {
    PROMPT_EDITING,
    PROMPT_ENTERED, /* it stays open, with its text, until prompt_close() */
    PROMPT_CANCELLED,
} PromptState;

void prompt_open(Prompt *prompt, const char *label);
void prompt_close(Prompt *prompt);
PromptState prompt_key(Prompt *prompt, const Key *key);

/* Fills @row with the part around the cursor that fits @width, and returns the cursor's column. */
int prompt_format(const Prompt *prompt, int width, Row *row);
