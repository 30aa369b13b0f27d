/* What a test command left to read: the text that it printed, and the files that it wrote. */
#pragma once

#include "base/input.h"

/* It borrows all but its text. One thread at a time may use it. */
typedef struct {
    /* As a terminal showed it: valid UTF-8 with no colours, and a line feed after every line. */
    Slice text;

    char *const *words; /* the command; NULL for a saved log and for one test's output */
    int status;         /* as a shell gives it; 1 where it is not known */
    const char *root;   /* of the project, as the command saw it */
    const char *folder; /* where it ran; NULL if it has no files to read */
    int64_t began;      /* in microseconds since the epoch: an older file is an earlier run's */

    /*
     * Where the folder @root is for us, if the command ran in a copy that it saw at another path;
     * else NULL.
     */
    const char *stored_at;

    /* Private. */
    GString *buffer;
    GPtrArray *written;
} RunOutput;

/*
 * Sets the text from @log. Of a very long one it takes the start and the end. A CI system's time
 * stamps are taken off a log that @is_saved.
 */
bool run_output_read(RunOutput *output, Input *log, bool is_saved, Job *job, GError **error);
void run_output_clear(RunOutput *output);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RunOutput, run_output_clear)

/*
 * The absolute paths, in order, of the files under the root or the folder that this run wrote and
 * whose names end in @ending: ".trs", ".xml", ".json" or ".log". Folders of dependencies, hidden
 * ones and links are not entered. The tree is walked once, however many ask.
 */
GPtrArray *run_output_written(RunOutput *output, const char *ending);

/* Where we find what the command saw at the absolute @path. */
char *run_output_our_path(const RunOutput *output, const char *path);

/* The file at @path, from the folder, if this run wrote it; else NULL. */
Input *run_output_open(const RunOutput *output, const char *path);

/* The same as text like the output's. */
GString *run_output_read_file(const RunOutput *output, const char *path);

/* @bytes as text like the output's. */
GString *run_output_clean(Slice bytes);

/* @path from the root if it is, or as seen from @folder leads, below that; else as it is. */
char *run_output_project_path(const RunOutput *output, const char *folder, const char *path);
