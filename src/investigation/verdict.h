/*
 * One verdict from the engines' answers: what failed, what the machine did, the best function,
 * commit, log line and similar fix, what agrees, what is missing, and what to type next.
 */
#pragma once

#include "investigation/finding.h"

typedef enum {
    ENGINE_SUSPECTS,
    ENGINE_COMMITS,
    ENGINE_LOG,
    ENGINE_SIMILAR,
    ENGINE_COUNT,
} Engine;

/* What a verdict is made from. Whatever is not known is NULL or 0. */
typedef struct {
    json_t *run;          /* its row of "culprit session runs" */
    json_int_t older_red; /* for a green run, the last red one before it */
    char *command;        /* of a recording: the user's, quoted for a shell */
    char *joined;         /* the command line of another run that has part of the evidence */
    char *folder;         /* of a recording: where it ran, from the project's root */
    char *culprit;        /* what to type to reach this session from that folder */
    char *git;            /* and to reach the repository */

    json_t *answers[ENGINE_COUNT]; /* each engine's JSON */
    char *lacks[ENGINE_COUNT];     /* or why there is none */
    json_t *machine;               /* findings */
    json_t *digests;               /* of the failed logs, by name */
    json_t
        *confirmed; /* the "commit", "subject" and "by" of the confirmed one in the run's range */
    char *likely_good; /* where no commit is known to be good, one from before the best suspects */
    char *green;       /* the commit of the command's latest clean green run */
    json_t *marks, *pins, *notes; /* arrays of the user's */
} Dossier;

void dossier_clear(Dossier *dossier);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Dossier, dossier_clear)

/* The command that runs @engine. */
const char *engine_command(Engine engine);

/* The JSON of "culprit report", with likely secrets masked. */
json_t *verdict_reach(const Dossier *dossier);

/* For the files of this module, in the order in which they add to @findings. */
void verdict_add_leads(const Dossier *dossier, json_t *findings);
void verdict_add_next(const Dossier *dossier, json_t *findings);
json_t *verdict_reproduction(const Dossier *dossier);
