/* Where a command's evidence comes from, and how it and the result go into the session. */
#pragma once

#include "app/command.h"

/*
 * A new run of the files in @paths; or, with none, the session's run that --run names or that is
 * the newest with evidence of @kind.
 */
Run *evidence_gather(App *app, const Request *request, const GPtrArray *paths, EvidenceKind kind,
                     Job *job, GError **error);

/* Opens each of @paths as further evidence, which makes @run a new one. */
bool evidence_add(App *app, Run *run, const GPtrArray *paths, EvidenceKind kind, Job *job,
                  GError **error);

/* How many rows of a ranking to put in an answer: a session keeps more than are printed. */
size_t evidence_rows(App *app, const Request *request);

/*
 * Stores the answer's run and JSON. An answer is worth more than its record, so a session that
 * cannot be written only fails the command if the user named it.
 */
bool evidence_keep(App *app, const Request *request, Answer *answer, Job *job, GError **error);

/*
 * A run of @command_line, stamped with the time and the state of the work tree. Call it before the
 * command starts, and add the stacks and the log once it has ended.
 */
Run *evidence_begin_recording(App *app, const char *command_line);

/* Stores @run as a new run and sets its id. Under --no-session it does nothing. */
bool evidence_keep_recording(App *app, Run *run, int status, bool is_green, Job *job,
                             GError **error);

/*
 * The request that recomputes @command's latest result, and stores nothing; NULL, with no error,
 * if it has none. Where a newer red recording has what @command needs, the request is for that
 * instead, and *@saved_answer stays NULL unless it has been answered before.
 */
Request *evidence_recall(App *app, const Command *command, json_t **saved_answer, GError **error);

/* A copy of @request that reads @run's logs as they were read before, unless it says otherwise. */
Request *evidence_inherit(App *app, const Request *request, const Run *run);
