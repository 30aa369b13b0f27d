/*
 * The places that the user has visited, to go back and forth among. A visit names its pane by id,
 * and is passed over once that pane is gone. A closed pane is kept while a visit leads to it.
 */
#pragma once

#include "ui/pane.h"

#define TRAIL_LENGTH 50

typedef struct Bench Bench;

typedef struct {
    unsigned tab, pane;
    size_t rows; /* how many the pane had */
    View view;
} Visit;

typedef struct {
    Visit visits[TRAIL_LENGTH]; /* oldest first */
    unsigned count, present;
    unsigned last_id; /* of a pane */
} Trail;

/* Notes where the user is: a new visit after a change of pane, or a jump of more than a page. */
void trail_note(Bench *bench);

/* Closes the pane that has the keys, and leaves it as the next of the later places. */
void trail_close(Bench *bench);

/* @step is -1 for the earlier place, and 1 for the later. */
bool trail_leads(const Bench *bench, int step);
void trail_follow(Bench *bench, int step);
