/*
 * One run, and what each engine makes of it. A result is computed when it is first asked for, and
 * every command, pane and engine then gets a reference to the same one. Any thread may use an
 * Investigation, which is reference counted.
 */
#pragma once

#include "investigation/causes.h"
#include "investigation/commit_question.h"
#include "investigation/highlights.h"
#include "similar/bug_search.h"

typedef struct Investigation Investigation;

/* Those of a session's runs that have been opened, so that each run has one. */
typedef struct Investigations Investigations;

typedef enum {
    ENGINE_SUSPECTS,
    ENGINE_COMMITS,
    ENGINE_LOG,
    ENGINE_SIMILAR,
    ENGINE_COUNT,
} Engine;

/* The command that runs @engine. */
const char *engine_command(Engine engine);

/* The set must outlive its investigations. */
Investigations *investigations_new(void);
void investigations_free(Investigations *all);

/* Has each run be read afresh when it is next opened, as its files and history may have changed. */
void investigations_forget(Investigations *all);

/* How often @engine has ranked anything. */
unsigned investigations_count(Investigations *all, Engine engine);

/* That of the stored run @id. It borrows @project and @session. */
Investigation *investigation_open(Investigations *all, const Project *project, Session *session,
                                  int64_t id, Job *job, GError **error);

/* For a @run that is not stored, to which it takes a reference. @session may be NULL. */
Investigation *investigation_new(Investigations *all, const Project *project, Session *session,
                                 Run *run);

/* Now that its run is stored in @session, has investigation_open() give this one. */
void investigation_share(Investigation *investigation, Session *session);

void investigation_free(Investigation *investigation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Investigation, investigation_free)

/* These lend. The session is NULL if there is none. */
Run *investigation_run(const Investigation *investigation);
const Project *investigation_project(const Investigation *investigation);
Session *investigation_session(const Investigation *investigation);

/* That of another run of the same session. */
Investigation *investigation_other(const Investigation *investigation, int64_t id, Job *job,
                                   GError **error);

/* What failed in the run. */
Failures *investigation_failures(Investigation *investigation, Job *job, GError **error);

/*
 * An investigation of only the failing @tests, which is of strings. It ranks their stacks and their
 * own outputs, and takes no saved result.
 */
Investigation *investigation_narrow(Investigation *investigation, const GPtrArray *tests, Job *job,
                                    GError **error);
bool investigation_is_narrowed(const Investigation *investigation);

/* In options, all zeros ask for the defaults. Lists are of strings. */
typedef struct {
    const char *formula;
    const GPtrArray *tests; /* as the spectrum names them */
} SuspectOptions;

typedef struct {
    const char *order;
    const char *thread;      /* a valid pattern */
    const GPtrArray *masks;  /* likewise */
    const GPtrArray *fields; /* each as "message=KEY" */
} LogRankOptions;

typedef struct {
    const char *corpus, *ranking;
} SimilarOptions;

Spectrum *investigation_spectrum(Investigation *investigation, Job *job, GError **error);
Suspects *investigation_rank_suspects(Investigation *investigation, const SuspectOptions *options,
                                      Job *job, GError **error);
LogRanking *investigation_rank_log(Investigation *investigation, const LogRankOptions *options,
                                   Job *job, GError **error);
SuspectCommits *investigation_rank_commits(Investigation *investigation,
                                           const CommitOptions *options, Job *job, GError **error);
Similar *investigation_rank_similar(Investigation *investigation, const SimilarOptions *options,
                                    Job *job, GError **error);

/*
 * An engine's standing result: the one that the user last asked for and saved, else the default.
 * Where code is marked, the commits of that range are ranked with the marks.
 */
Suspects *investigation_suspects(Investigation *investigation, Job *job, GError **error);
Highlights *investigation_highlights(Investigation *investigation, Job *job, GError **error);
SuspectCommits *investigation_commits(Investigation *investigation, Job *job, GError **error);
Similar *investigation_similar(Investigation *investigation, Job *job, GError **error);

/* Of SuspectHunk: all those of any @commit, by how well each explains this run's failure. */
GArray *investigation_hunks(Investigation *investigation, const Oid *commit, Job *job,
                            GError **error);

/* What experiments have found: just now, or else as the session has it. NULL if none were made. */
Causes *investigation_causes(Investigation *investigation);
void investigation_set_causes(Investigation *investigation, Causes *causes);

/* The failed logs alone, as templates. It is not kept. */
LogSet *investigation_read_failed_logs(Investigation *investigation, const LogRankOptions *options,
                                       Job *job, GError **error);

/* A bug report to search with. It owns what it points to, any of which may be NULL. */
typedef struct {
    Report *report;
    char *origin;
    GPtrArray *suspects; /* "path:function", best first */
} BugQuestion;

void bug_question_clear(BugQuestion *question);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BugQuestion, bug_question_clear)

/* Fills in @question with the failure. */
bool investigation_as_bug(Investigation *investigation, BugQuestion *question, Job *job,
                          GError **error);
