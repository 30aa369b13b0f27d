/* Carries the tests and scripts that a commit lacks back to it from the bad end. */
#pragma once

#include "git/repo.h"
#include "runners/failures.h"

typedef struct Carry Carry;

/*
 * For the command @words, which runs in @below ("" or "/folder"), and for @failures, which may be
 * NULL.
 */
Carry *carry_new(Repo *repo, const Oid *bad, char *const *words, const char *below,
                 const Failures *failures);
void carry_free(Carry *carry);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Carry, carry_free)

/*
 * Adds to @edits, which is of FileEdit, each file that @commit must be given, and returns whether
 * it lacks any test or script. A test that lies in the product's own files cannot be carried, and
 * its letter in @outcomes becomes RESULT_UNKNOWN. Either may be NULL.
 */
bool carry_back(const Carry *carry, const Oid *commit, GArray *edits, char *outcomes);

/* Whether the file @path would lose a test or script if it were @text, which is NULL for no file.
 */
bool carry_would_lose(const Carry *carry, const char *path, const Slice *text);
