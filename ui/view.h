/* How a pane is being looked at: all that going back, or the next start, must put as it was. */
#pragma once

#include "base/json.h"

#include <stdint.h>

typedef struct Pane Pane;

/* A plain value: its string is interned. */
typedef struct {
    size_t cursor, top, pan;
    uint32_t log_line; /* at the cursor, or 0. A log's folds may have changed what a row is */
    const char *filter;
    bool is_lifted, wraps;
    bool has_only_cursor; /* the rest was not saved */
} View;

View view_of(const Pane *pane);

/* A pane that has no rows yet takes the view when they come. */
void view_restore(Pane *pane, const View *view);

json_t *view_to_json(const View *view);
View view_from_json(const json_t *json);
