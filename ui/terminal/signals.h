/*
 * The signals of a program that holds the terminal. Each sets a flag and wakes the main thread,
 * which these functions belong to. None is ever blocked, so a child starts with the usual mask.
 *
 * A signal to end always does: if the workbench has not left after a moment the terminal is given
 * up, in case a write to it is what blocks, and if that is not enough the process exits.
 */
#pragma once

#include "base/error.h"

bool signals_take(GError **error);

/* Readable after a signal, until signals_drain(). */
int signals_descriptor(void);
void signals_drain(void);

/* The number of the signal that asked the process to end, or 0. */
int signals_ending(void);

/* Whether SIGINT, SIGTSTP or SIGCONT has come since the last time of asking. */
bool signals_caught(int number);

/*
 * Stops the process, or with @is_whole_job its pipeline too, as ^Z does. Returns when it is
 * continued; or at once, with false, if there is no shell that could continue it.
 */
bool signals_suspend(bool is_whole_job);

/* Says that all is saved, so that a signal to end need not wait long for tasks, and ^C is one. */
void signals_release(void);
