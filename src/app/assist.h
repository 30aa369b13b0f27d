/* trace --assist: which model the command line and the environment name, and its part of an answer.
 */
#pragma once

#include "app/request.h"
#include "base/chat.h"
#include "szz/trace.h"

/* Any thread may use it. */
typedef struct {
    Chat *chat; /* NULL without --assist */
    bool is_dry_run;
} Assistant;

/* Fills in an empty @assistant. Only a @request that itself has --assist gets a model. */
bool assistant_init(Assistant *assistant, const Request *request, GError **error);
void assistant_clear(Assistant *assistant);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Assistant, assistant_clear)

/* Adds the model's candidates, if there is a model, to @trace, and its account to @entry. */
bool assistant_help(const Assistant *assistant, Trace *trace, Repo *repo, json_t *entry, Job *job,
                    GError **error);
