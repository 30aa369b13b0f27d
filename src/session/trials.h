/* What each run of an experiment gave, so that a search can resume. */
#pragma once

#include "git/oid.h"
#include "session/session.h"

/* One run of the command. It owns its strings. */
typedef struct {
    Oid commit;
    int status;     /* as a shell gives it */
    char *outcomes; /* a letter for each test that is followed: see proof/target.h */
    char *output;   /* the end of what it printed */
    bool is_reused; /* an earlier search made it */
} Trial;

void trial_free(Trial *trial);

/*
 * A trial is known by a @key, for all that its result depends on besides the sources, and by a name
 * that starts with its commit's hash. This adds those of @key to @trials, from names to Trial.
 */
bool session_load_trials(Session *session, const char *key, GHashTable *trials, GError **error);
bool session_save_trial(Session *session, const char *key, const char *name, const Trial *trial,
                        GError **error);
bool session_forget_trials(Session *session, const char *key, GError **error);
