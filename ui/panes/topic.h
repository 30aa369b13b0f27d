/* What the selected row is about, in words by which to look for bugs like it. */
#pragma once

#include "ui/core/pane.h"

typedef struct {
    char *text;   /* as a report: a title, and perhaps more lines */
    char *origin; /* "build.log:12" */
    Oid commit;   /* set if the text is this commit's message */
} Topic;

bool topic_exists(const Pane *pane);

/* Fills @topic, which starts as all zeros. */
bool topic_read(const Pane *pane, Topic *topic, GError **error);

void topic_clear(Topic *topic);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Topic, topic_clear)
