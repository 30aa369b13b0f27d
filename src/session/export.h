/* Writes a session for someone else: with a copy of every log, and likely secrets masked. */
#pragma once

#include "base/job.h"
#include "session/session.h"

/* Refuses to replace a file at @path, and leaves none there if it fails. */
bool session_export(Session *session, const char *path, Job *job, GError **error);
