/*
 * The runs that "culprit run" recorded: which green ones a red one is compared with, and which old
 * ones are dropped. Runs made of files that the user named are never dropped.
 *
 * The functions that take a Db run within a transaction.
 */
#pragma once

#include "session/runs.h"

/* Gives the red @run, as passed logs, those of the latest green runs of its command. */
void recordings_add_baselines(Db *db, int64_t run);

/* Marks, for good, the runs that a note written now may be about. */
void recordings_cite(Session *session);

/*
 * Drops the recordings past the newest LIMIT_RECORDINGS, or past LIMIT_RECORDINGS_BYTES of copies.
 * It spares the newest, those that a note cites, the latest green one of each command, and the
 * baselines of all that stay.
 */
void recordings_prune(Db *db);
