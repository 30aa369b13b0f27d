/* Finds the notes whose log, line or commit is no longer what it was. They are never dropped. */
#pragma once

#include "investigation/project.h"
#include "session/notes.h"

/* Sets `stale` in their anchors. It reads the logs, and fails only if @job is cancelled. */
bool stale_check(const Project *project, Session *session, Notes *notes, Job *job, GError **error);
