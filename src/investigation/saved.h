/*
 * Reads back the result that a session has saved for a run, which may be all that is left of its
 * evidence. A session holds a result as its public JSON, and it may be a stranger's. Each reader
 * gives what the verdict needs of that type, or NULL if nothing is saved.
 */
#pragma once

#include "investigation/causes.h"
#include "investigation/commits.h"
#include "investigation/highlights.h"
#include "session/session.h"
#include "similar/similar.h"
#include "spectrum/suspects.h"

/* Its spectrum has the failing tests and the ranked functions, but no stacks. */
Suspects *saved_suspects(Session *session, int64_t run);

SuspectCommits *saved_commits(Session *session, int64_t run);
Highlights *saved_highlights(Session *session, int64_t run);
Similar *saved_similar(Session *session, int64_t run);

/* With @run 0, the latest. */
Causes *saved_causes(Session *session, int64_t run);
