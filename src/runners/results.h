/*
 * For the rows whose runners print a message over several lines, or one name for several tests.
 * Safe from any thread.
 */
#pragma once

#include "runners/failures.h"

/* Sets the message to the start of @lines, on one line. */
void results_set_message(Failure *failure, Slice lines);

/* As failures_add(), but a second failure of one name is "NAME (2)". */
Failure *results_add_distinct(Failures *failures, const char *name, Slice output);

/* Notes a pass or a skip, unless another test of that name has failed. */
void results_note(Failures *failures, const char *name, TestOutcome outcome);

/* The number before the first @word in @summary, as in "3 passed"; or 0. */
unsigned results_count(Slice summary, const char *word);
