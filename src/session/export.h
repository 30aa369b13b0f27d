/* Writes a session for someone else: with a copy of every log, and likely secrets masked. */
#pragma once

#include "base/job.h"
#include "session/session.h"

/*
 * Refuses to replace a file at @path, and leaves none there if it fails. A damaged session is
 * ERROR_DAMAGED.
 */
bool session_export(Session *session, const char *path, Job *job, GError **error);

/*
 * The same for what can still be read of the damaged session in the file @damaged. Returns what is
 * lost, as in "notes, results", which may be "".
 */
char *session_export_damaged(const char *damaged, const char *path, Job *job, GError **error);
