/*
 * The words that a language model is sent: a briefing on the fix, then one of three questions.
 * Likely secrets are masked, and no prompt is longer than MOST_PROMPT_BYTES. Any thread.
 */
#pragma once

#include "git/blob.h"
#include "git/patch.h"
#include "szz/assist_reply.h"

#define MOST_PROMPT_BYTES 16384

/* What every prompt starts with. @patch is a GArray of PatchLine. */
char *prompt_briefing(Repo *repo, const char *message, const GArray *patch, GError **error);

/* The lines of @blob as they may be sent, as strings: line 1 is item 0. */
GPtrArray *prompt_sendable_lines(const Blob *blob);

/* Each lists as many of its items as fit: the first paths, or what lies around item @focus. */
char *prompt_for_file(const char *briefing, const GPtrArray *paths);
char *prompt_for_function(const char *briefing, const char *path, const GPtrArray *names,
                          unsigned focus);

/* This also drops from @lines, a GArray of ShownLine, those that do not fit. */
char *prompt_for_lines(const char *briefing, const char *path, GArray *lines, unsigned focus);
