/*
 * Carries a command's output to where it would have gone, and into a log.
 *
 * A command whose output is a terminal is given one, so that it keeps its colours and its line
 * buffering. Output and errors that go to one place share a channel, so that their order holds.
 */
#pragma once

#include "base/input.h"

#define RELAY_CHANNELS 2

typedef struct {
    int from; /* we read this, or it is -1 */
    int into; /* the command writes this */
    int to;   /* and we pass it on to this; -1 for nowhere */
} Channel;

typedef struct {
    Channel channels[RELAY_CHANNELS];
    size_t count;
    Input *log;   /* lent */
    GError *loss; /* set once the log could take no more */
    int output_errno;
    bool has_lost_reader; /* as to "| head" */
} Relay;

/* For a command whose output and errors belong in the descriptors @output and @errors, or -1. */
bool relay_open(Relay *relay, int output, int errors, Input *log, GError **error);
void relay_close(Relay *relay);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Relay, relay_close)

/* In the child, makes the channels its output and errors. */
void relay_enter(const Relay *relay);

/* In the parent, lets go of the ends that the command writes. */
void relay_hand_over(Relay *relay);

/* Gives the command's terminal the size of ours. */
void relay_resize(const Relay *relay);

/* Passes on some of what is waiting, and tells how many bytes that was. */
size_t relay_pump(Relay *relay);

/* Passes on what a command that has ended has left. */
void relay_drain(Relay *relay);

/*
 * A process that the command left running would die at its next write, were nobody to read. So each
 * channel that is still open goes to a cat, which ends with its last writer.
 */
void relay_bequeath(Relay *relay);
