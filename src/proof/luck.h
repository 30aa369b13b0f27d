/* How likely a flaky test is to do what a proof has seen, and what more must be run. Any thread. */
#pragma once

/* Runs that all ended as a suspected change foretold: failing with it, and passing without. */
typedef struct {
    unsigned failures, passes;
} Tally;

/* The chance of @tally if the change makes no difference, at the likeliest failure rate. */
double luck_chance(Tally tally);

/* The fewest runs that bring the chance of @known down to @most. It has one of each at least. */
Tally luck_repeats(Tally known, double most);
