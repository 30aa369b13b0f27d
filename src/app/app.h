/*
 * What commands share: the folder under study, its repository and its session, each opened when
 * first needed. Both faces, the command line and the workbench, run commands through one App,
 * from any thread.
 *
 * If CULPRIT_COUNTS_FILE names a file, freeing the App writes there how often each engine ranked.
 */
#pragma once

#include "app/request.h"
#include "base/input.h"
#include "base/temp_folder.h"
#include "investigation/investigation.h"
#include "session/session_dir.h"

typedef struct App App;

/* Moves to the folder that -C names, and takes the session options from @request. */
App *app_new(const Request *request, GError **error);
void app_free(App *app);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(App, app_free)

/*
 * Moves to @folder and uses @session_file from now on, before anything has been opened. A scratch
 * folder is removed with the App.
 */
bool app_move(App *app, const char *folder, const char *session_file, TempFolder *scratch,
              GError **error);

/* Whether it has moved to a scratch folder, and so must leave nothing behind. */
bool app_is_scratch(const App *app);

/* These lend what they return, for the life of the App. */
Repo *app_repo(App *app, GError **error);
const Project *app_project(App *app);
Investigations *app_investigations(App *app);
const SessionDir *app_session_dir(App *app);

/* From now on "-" stands for @input, which came through a pipe. app_piped() lends it, or NULL. */
void app_keep_piped(App *app, Input *input);
Input *app_piped(App *app);

/* Where history indexes go; NULL if none is to be kept. */
const char *app_cache_folder(const App *app);

/* The work tree or, outside a repository, the current folder. */
const char *app_folder(App *app);

typedef enum {
    SESSION_EXISTING, /* there being none yet is ERROR_NOT_FOUND */
    SESSION_CREATE,
} SessionNeed;

/* Under --no-session, always ERROR_NOT_FOUND. */
Session *app_session(App *app, SessionNeed need, GError **error);
bool app_keeps_session(const App *app);

/* The session's runs, as session_list_runs() gives them. With no session there are none. */
GPtrArray *app_runs(App *app, GError **error);

/* Sets *@notes to the session's, checked for staleness; with no session it stays NULL. */
bool app_notes(App *app, Notes **notes, Job *job, GError **error);

/* The file that --session or $CULPRIT_SESSION names, or NULL. */
const char *app_named_session(const App *app);

/* The run that "culprit --run N" reopens, or 0 for the latest of each kind. */
int app_reopened_run(const App *app);
void app_reopen_latest(App *app);
