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

typedef enum {
    CARRY_ALL,
    CARRY_SCRIPTS, /* for a commit that the newer tests would keep from building */
} CarryLoad;

/* Adds to @edits, which is of FileEdit, each file of @load that @commit must be given. */
void carry_back(const Carry *carry, const Oid *commit, CarryLoad load, GArray *edits);

/* Whether @commit lacks the test of that number even with @load. One that lies in the product's own
 * files is never carried. */
bool carry_leaves_out(const Carry *carry, const Oid *commit, CarryLoad load, unsigned test);

/* Whether @commit lacks a script, or every test of @focus. */
bool carry_is_needed(const Carry *carry, const Oid *commit, const char *focus);

/* Whether the file @path would lose a test or script if it were @text, which is NULL for no file.
 */
bool carry_would_lose(const Carry *carry, const char *path, const Slice *text);
