/* Keeps the surroundings of each recording. They are dropped with it. */
#pragma once

#include "base/secrets.h"
#include "record/surroundings.h"
#include "session/session.h"

/* These two run within transactions. */
void surroundings_store(Db *db, int64_t run, const Surroundings *surroundings);
void surroundings_export(Db *from, Db *to, SecretMasker *masker);

/*
 * Of Difference, from run @before to run @after. NULL unless both have surroundings: a run of files
 * has none, nor has one from a session of format 4.
 */
GArray *session_compare_surroundings(Session *session, int64_t before, int64_t after);
