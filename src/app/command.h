/* The commands: a row in one table, and a file that loads evidence, runs an engine and stores. */
#pragma once

#include "app/app.h"
#include "report/document.h"
#include "report/findings.h"
#include "szz/annotation.h"
#include "szz/fixes.h"
#include "szz/trace.h"

/* It must not outlive its App. */
typedef struct {
    json_t *json;
    DescribeFunc describe;
    Run *run;                     /* the evidence that it rests on; may be NULL */
    Investigation *investigation; /* of that run, if it is a failure; else NULL */
    char *failure;                /* set when the answer stands, but a part of the work failed */
    int status; /* of the user's command, as from wait(), which the program then ends with */

    /* For the workbench, the engine's whole result: at most one of these. */
    Suspects *suspects;
    Trace *trace;
    Annotation *annotation;
    LogRanking *log;
    Similar *similar;
    SuspectCommits *commits;
    Fixes *fixes;

    GPtrArray *traced; /* of ListedFix: what "trace" was asked, and found of each */
    Verdict *verdict;
    GArray *findings; /* of Finding: that verdict in words */
} Answer;

typedef enum {
    FACE_PRINT,     /* it always prints */
    FACE_PANE,      /* on a terminal, a pane runs it behind the first frame */
    FACE_WORKBENCH, /* on a terminal, the session's workbench opens once it has run */
    FACE_WRAPPER,   /* it runs the user's command, whose output and status are the program's */
    FACE_PROOF, /* it ends as the user's command did; on a terminal, a red run's verdict opens */
} Face;

typedef bool (*CommandFunc)(App *app, const Request *request, Answer *answer, Job *job,
                            GError **error);

/* The bit of an option that only some commands take. */
#define TAKES(option) (UINT64_C(1) << OPTION_##option)
G_STATIC_ASSERT(OPTION_FIRST_COMMON <= 64);

/* What the first operand of "session" or "eval" names. The fields are as in a Command. */
typedef struct {
    const char *name;
    const char *operands;
    const char *summary;
    const char *page;
    uint64_t options; /* those of its command's that it takes */
} Subcommand;

struct Command {
    const char *name;
    const char *operands; /* as help shows them */
    const char *summary;
    CommandFunc run;
    DescribeFunc describe; /* what an answer starts with */
    Face face;
    unsigned least_operands, most_operands;
    uint64_t options;        /* a bit for each Option that it takes besides the common ones */
    const char *rankings[4]; /* the keys of the lists in its JSON that --top cuts */
    const char *page;        /* of the manual, which tells more; may be NULL */
    const Subcommand *(*subcommand)(size_t index); /* NULL past the last; may be NULL */
};

/* The table's row, or NULL past its end. The first, called "", runs when none is named. */
const Command *command_at(size_t index);
const Command *command_find(const char *name);
bool command_takes(const Command *command, Option option);

/* Finds the subcommand that @request names, or else the first. It must take the options given. */
bool command_find_subcommand(const Request *request, size_t *index, GError **error);

/* Cuts the rankings in @json, an answer of @command, to @top rows. */
void command_cut(const Command *command, json_t *json, size_t top);

Answer *command_run(App *app, const Request *request, Job *job, GError **error);

/* The same, into an empty @answer, which keeps its status after a failure. */
bool command_fill(App *app, const Request *request, Answer *answer, Job *job, GError **error);
void answer_free(Answer *answer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Answer, answer_free)
