/* The copies of evidence that a session keeps: compressed, in chunks, once for each digest. */
#pragma once

#include "base/db.h"
#include "base/input.h"
#include "base/secrets.h"

/*
 * The text of @input as a GPtrArray of GBytes, masked if @masker is not NULL. Of a log too large to
 * keep, the middle becomes blank lines, so that the rest keep their numbers. Any other text that
 * large gives no chunks. This is the slow part, so do it before the transaction.
 */
GPtrArray *chunks_pack(Input *input, bool is_log, SecretMasker *masker, Job *job, GError **error);

/* These two run within a transaction. */
void chunks_store(Db *db, const char *digest, const GPtrArray *chunks);

/* The copy as a scratch file called @name, or NULL if none is kept. */
Input *chunks_restore(Db *db, const char *digest, const char *name);
