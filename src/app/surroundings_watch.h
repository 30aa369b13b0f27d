/* Gathers the surroundings of one "culprit run", before its command and after. One thread. */
#pragma once

#include "app/app.h"
#include "record/surroundings.h"

typedef struct SurroundingsWatch SurroundingsWatch;

/* Before the command. It borrows its arguments. NULL if no session would keep the result. */
SurroundingsWatch *surroundings_watch_begin(App *app, const Request *request, const char *root);
void surroundings_watch_free(SurroundingsWatch *watch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SurroundingsWatch, surroundings_watch_free)

/* After the command, which may have installed packages of its own. NULL for no @watch. */
Surroundings *surroundings_watch_end(const SurroundingsWatch *watch);
