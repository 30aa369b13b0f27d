/* What a bisection's runs gave, by command and commit, so that it can resume. */
#pragma once

#include "git/oid.h"
#include "session/session.h"

/* The runs of one command on one commit. All but the last passed. */
typedef struct {
    Oid commit;
    unsigned runs;
    int status;   /* of the last, as a shell gives it */
    char *output; /* the end of what the last printed; NULL before the first */
} Trial;

/* An empty set of Trial, which owns them and is looked up by Oid. */
GHashTable *trials_new(void);

/* The trial of @commit, which is added with no runs if it is not there. */
Trial *trials_get(GHashTable *trials, const Oid *commit);

/* Adds those of @command to @trials. */
bool session_load_trials(Session *session, const char *command, GHashTable *trials, GError **error);
bool session_save_trial(Session *session, const char *command, const Trial *trial, GError **error);

/* Forgets @command's trial of @commit or, with NULL, all of them. */
bool session_forget_trials(Session *session, const char *command, const Oid *commit,
                           GError **error);
