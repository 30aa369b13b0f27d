/* Runs a test command under the probes, and turns what they leave into a spectrum. */
#pragma once

#include "record/crash_watch.h"
#include "record/launch.h"
#include "record/probe_paths.h"
#include "spectrum/spectrum.h"

/* All of it is lent. */
typedef struct {
    GStrv words;
    const char *command_line; /* the same, as the user would type it */
    GStrv environment;
    const char *folder;         /* where it runs; NULL for here */
    const char *root;           /* of the project, as a real path */
    const Workspace *workspace; /* in which it runs, or NULL; the paths above are as it sees them */
    const char *probes;         /* their folder; with NULL only the log is recorded */
    unsigned timeout;           /* for one test, in seconds; 0 for none */
    bool must_end; /* the timeout also stops a command that hangs outside any recorded test */
    LaunchMode mode;
    CrashWatch *crashes;    /* may be NULL */
    bool needs_no_stacks;   /* experiments follow, so there is no advice on how to get them */
    bool wants_full_stacks; /* the compiler is to add hooks; only ever in a workspace */
    GStrv cases; /* shell patterns for the test functions of a home-made harness; may be NULL */
} RecordingPlan;

typedef struct {
    int status; /* as from wait(); it is set even if the recording fails */
    Input *log;
    Spectrum *spectrum; /* it may have no tests */
    int output_errno;   /* why some of the output could not be passed on, or 0 */
    bool is_interrupted;
    bool has_stalled; /* it was killed since it must end */
} Recording;

/*
 * Fails only if the command could not be run, or the job was cancelled. Whatever goes wrong with
 * the recording is a notice.
 */
bool recording_make(const RecordingPlan *plan, Recording *recording, Job *job, GError **error);
void recording_clear(Recording *recording);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Recording, recording_clear)

/* Puts @original for each mention of the scratch folder @copy in the log. */
bool recording_rename_root(Recording *recording, const char *copy, const char *original,
                           GError **error);
