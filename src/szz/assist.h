/*
 * Further candidates from a language model, after Lyu et al., section 6: it picks a file of the
 * fix's parent, then a function of that, then lines of that, and the lines are followed
 * through history as by git log -L.
 */
#pragma once

#include "base/chat.h"
#include "szz/trace.h"

/* What the model was asked, and what it chose as far as it got. */
typedef struct {
    GPtrArray *prompts; /* of strings */
    const char *path;   /* may be NULL */
    char *function;     /* may be NULL */
    GArray *lines;      /* of uint32_t, ascending, in the fix's parent; may be NULL */
} Consultation;

/*
 * Adds to @trace the commits in the history of the model's lines, and changes neither its order nor
 * its answer. What goes wrong becomes a remark of the trace, so the only error is a cancelled job.
 *
 * With a NULL @chat nothing is sent and @trace gains no candidate. The prompts are then those for a
 * model that always picks what is nearest to the fix's first change.
 */
Consultation *assist_trace(Trace *trace, Repo *repo, Chat *chat, Job *job, GError **error);
void consultation_free(Consultation *consultation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Consultation, consultation_free)
