/*
 * An investigation: its runs and their evidence, results, notes and view state, in one SQLite
 * file. Threads may share a Session, and processes a file. Whatever a function has stored when it
 * returns is on disk.
 */
#pragma once

#include "base/db.h"
#include "base/json.h"

typedef struct {
    char *path;

    /* For the files of this module. */
    Db *db;
    GArray *opened; /* the ids of the runs loaded through this Session; used within a transaction */
} Session;

typedef struct {
    char *folder; /* where it was started */
    int64_t updated;
    int64_t runs, notes, marks, pins;
} SessionSummary;

/* A command's answer, as its public JSON, with the request that recomputes it. */
typedef struct {
    int64_t run;
    json_t *request;
    json_t *answer;
} SavedResult;

/* Opens the file, or creates it as a session about @folder, which may be NULL for now. */
Session *session_open(const char *path, const char *folder, GError **error);

/* For reading alone: a file of an older format stays as it is. */
Session *session_open_unchanged(const char *path, GError **error);
void session_close(Session *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Session, session_close)

/* Makes a session at @path of what can be read of the file @damaged, as db_salvage() does. */
Session *session_salvage(const char *damaged, const char *path, GPtrArray *losses, GError **error);

/* Reads all of the file, which is otherwise only done before the first write. */
bool session_check(Session *session, GError **error);

bool session_summarise(Session *session, SessionSummary *summary, GError **error);
void session_summary_clear(SessionSummary *summary);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SessionSummary, session_summary_clear)

/* Keeps @result in place of the one that @command last gave for that run. */
bool session_save_result(Session *session, const char *command, const SavedResult *result,
                         GError **error);

/* The result of @command for @run or, with 0, its latest. @result is left empty if there is none.
 */
bool session_load_result(Session *session, const char *command, int64_t run, SavedResult *result,
                         GError **error);
void saved_result_clear(SavedResult *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SavedResult, saved_result_clear)

/*
 * Where the user was: an object, or NULL if there is none. Its "unanswered" is a command line to be
 * run again, and is left out unless it was saved in this very file.
 */
bool session_save_view(Session *session, const json_t *view, GError **error);
json_t *session_load_view(Session *session);
