/* Where a command's evidence comes from, and how it and the result go into the session. */
#pragma once

#include "app/command.h"
#include "investigation/run_choice.h"

/*
 * A new run of the files in @paths; or, with none, the session's run that --run names or that is
 * the newest with evidence of @kind.
 */
Run *evidence_gather(App *app, const Request *request, const GPtrArray *paths, EvidenceKind kind,
                     Job *job, GError **error);

/* The same for @request's operands and --passed logs. It sets @answer's run and investigation. */
bool evidence_open(App *app, const Request *request, EvidenceKind kind, Answer *answer, Job *job,
                   GError **error);

/* Likewise for operands of any kind. Each is a log, unless it is stacks, coverage or JUnit XML. */
bool evidence_open_files(App *app, const Request *request, Answer *answer, Job *job,
                         GError **error);

/* Likewise for @run, which has just been recorded and may not have been stored. */
bool evidence_open_run(App *app, const Request *request, Run *run, Answer *answer, Job *job,
                       GError **error);

/* Likewise for the run that --run names, or else @which. With none, the run is empty and not
 * stored. */
bool evidence_open_failure(App *app, const Request *request, LatestRun which, Answer *answer,
                           Job *job, GError **error);

/* The investigation of the session's run @id. */
Investigation *evidence_investigate(App *app, int64_t id, Job *job, GError **error);

/* The ids of what runs_latest_with(), runs_latest_red() and runs_beside() find, or 0. */
int64_t evidence_latest(App *app, EvidenceKind kind);
int64_t evidence_latest_red(App *app, EvidenceKind kind);
int64_t evidence_beside(App *app, int64_t run, EvidenceKind kind);

/* How many rows of a ranking to put in an answer: a session keeps more than are printed. */
size_t evidence_rows(App *app, const Request *request);

/*
 * Stores the answer's run and any JSON, unless it is about some tests only. An answer is worth more
 * than its record, so a session that cannot be written only fails the command if the user named it.
 */
bool evidence_keep(App *app, const Request *request, Answer *answer, Job *job, GError **error);

/* Gives @run the time and, unless it has a commit, the state of the work tree. */
void evidence_stamp(App *app, Run *run);

/*
 * The request that recomputes @command's latest result, and stores nothing; NULL, with no error,
 * if it has none. Where a newer red recording has what @command needs, the request is for that
 * instead, and *@saved_answer stays NULL unless it has been answered before.
 */
Request *evidence_recall(App *app, const Command *command, json_t **saved_answer, GError **error);

/*
 * Asks @command about the session's run @run, or with 0 its latest, with the options that were last
 * given for that run. It stores nothing.
 */
Request *evidence_request_about(App *app, const char *command, int64_t run);
