/* What the rows of the command table run. Each is a CommandFunc, in a file of its own. */
#pragma once

#include "app/command.h"
#include "proof/tryout.h"
#include "record/launch.h"

bool command_reopen(App *app, const Request *request, Answer *answer, Job *job, GError **error);
bool command_demo(App *app, const Request *request, Answer *answer, Job *job, GError **error);
bool command_record(App *app, const Request *request, Answer *answer, Job *job, GError **error);
bool command_suspects(App *app, const Request *request, Answer *answer, Job *job, GError **error);
bool command_trace(App *app, const Request *request, Answer *answer, Job *job, GError **error);
bool command_blame(App *app, const Request *request, Answer *answer, Job *job, GError **error);
bool command_fixes(App *app, const Request *request, Answer *answer, Job *job, GError **error);
bool command_log(App *app, const Request *request, Answer *answer, Job *job, GError **error);
bool command_templates(App *app, const Request *request, Answer *answer, Job *job, GError **error);
bool command_index(App *app, const Request *request, Answer *answer, Job *job, GError **error);
bool command_similar(App *app, const Request *request, Answer *answer, Job *job, GError **error);
bool command_commits(App *app, const Request *request, Answer *answer, Job *job, GError **error);
bool command_report(App *app, const Request *request, Answer *answer, Job *job, GError **error);
bool command_bisect(App *app, const Request *request, Answer *answer, Job *job, GError **error);
bool command_why(App *app, const Request *request, Answer *answer, Job *job, GError **error);
bool command_eval(App *app, const Request *request, Answer *answer, Job *job, GError **error);
bool command_note(App *app, const Request *request, Answer *answer, Job *job, GError **error);
bool command_session(App *app, const Request *request, Answer *answer, Job *job, GError **error);

const Subcommand *eval_subcommand(size_t index);
const Subcommand *session_subcommand(size_t index);

/* As command_record(), with the output where @mode says. The answer always has the status. */
bool record_request(App *app, const Request *request, LaunchMode mode, Answer *answer, Job *job,
                    GError **error);

/* The same in @workspace, which the caller owns and may go on to use, whatever --scratch says. */
bool record_request_in(App *app, const Request *request, Workspace *workspace, LaunchMode mode,
                       Answer *answer, Job *job, GError **error);

/*
 * Records the command of @earlier once more, in its folder of a private copy, and silently.
 * @options is a "run" with no operands.
 */
bool record_again(App *app, const Run *earlier, const Request *options, Answer *answer, Job *job,
                  GError **error);

/* Tries @choice on the failure that @request, a "bisect", is about, and keeps what that shows. */
Tryout *bisect_try(App *app, const Request *request, const TryoutChoice *choice, Job *job,
                   GError **error);

/* Refuses a --format that no verdict has. */
bool report_check_format(const Request *request, GError **error);

/* Gives @answer, which has a run open, the verdict on it. */
bool report_verdict(App *app, const Request *request, Answer *answer, Job *job, GError **error);

/* Ranks the commits of @answer's investigation by @options, to which it adds those of @request. */
bool commits_rank_as_asked(App *app, const Request *request, CommitOptions *options, Answer *answer,
                           Job *job, GError **error);
