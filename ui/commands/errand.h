/*
 * The work of a typed command. It runs behind the panes, which stay as they are unless it succeeds.
 * There is one at a time.
 */
#pragma once

#include "ui/bench.h"

/* Takes @result, and borrows the @request that gave it, which was typed on @tab. */
typedef void (*ErrandFunc)(Bench *bench, unsigned tab, const Request *request, void *result);

/* Takes @request, the input of @ops. If it fails before another key, the prompt gets @line back. */
bool errand_start(Bench *bench, const char *line, const TaskOps *ops, Request *request,
                  ErrandFunc on_result, GError **error);

/* Hands over a result that has waited, as no row may change under an open prompt. */
void errand_deliver(Bench *bench);

/* The latest request of @command that succeeded, or NULL. It is lent. */
const Request *errand_recall(const Desk *desk, const Command *command);

/* The one that is running, or NULL. */
Task *errand_task(const Desk *desk);

/* What that one is doing. */
char *errand_progress(const Desk *desk);

void errands_free(Errands *errands);
