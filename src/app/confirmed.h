/* What a verdict needs from history about confirming its commit. */
#pragma once

#include "app/app.h"
#include "investigation/verdict.h"

/*
 * The commit that is confirmed for @run, as a Dossier has it, or NULL. One that was confirmed for
 * an earlier failure does not count, as it lies outside this run's range.
 */
json_t *confirmed_find(Repo *repo, Session *session, int64_t run, const Dossier *dossier, Job *job);

/* The parent of the oldest of the best few in @commits, the JSON of that command; or NULL. */
char *confirmed_guess_good(Repo *repo, const json_t *commits);
