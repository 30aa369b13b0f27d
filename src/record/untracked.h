/*
 * Notes the files of a project that git does not track, ignored or not: a new test, an .env file,
 * a lock file. They are listed before the command and after it, which tells its inputs from what
 * it wrote. One thread at a time.
 */
#pragma once

#include "git/repo.h"
#include "record/surroundings.h"

typedef struct Untracked Untracked;

/*
 * Before the command. With no @repo, only the lock files at @root count. It passes over the
 * absolute paths that start with one of @own, which are culprit's.
 */
Untracked *untracked_list(Repo *repo, const char *root, char *const *own);
void untracked_free(Untracked *untracked);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Untracked, untracked_free)

/* After the command. */
void untracked_note(const Untracked *untracked, const FactKey *key, Surroundings *surroundings);
