/*
 * The test runners: a row and a file each, which reads how the tests ended and says how to run only
 * some of them. A row needs no probe, so it reads a recording, an experiment and a saved log alike.
 * Safe from any thread.
 */
#pragma once

#include "runners/failures.h"
#include "runners/output.h"

/* A command that is being narrowed to some tests. It owns both lists. */
typedef struct {
    GStrv words, environment;
    const char *folder; /* where it will run */
    const char *script; /* a shell's, if the words are only its last command; else NULL */
} TestCommand;

/* Rows are asked in this order, and a later rank only if the earlier leave the status unexplained.
 */
typedef enum {
    RANK_HARNESS, /* its tests are programs, whose output may be another row's */
    RANK_FRAMEWORK,
    RANK_PROTOCOL, /* many frameworks can speak it */
    RANK_REPORT,
    RANK_COUNT,
} RunnerRank;

typedef struct {
    const char *name;
    RunnerRank rank;
    const char *language; /* "C", "Python", "Go"...; NULL if it runs any */

    /*
     * Adds to @failures, which is empty, every test of this runner that @output shows. Of a failure
     * it sets what the runner says plainly; the rest is then found in the failure's output. Returns
     * whether this runner ran at all, even if none of its tests could be made out.
     */
    bool (*read)(RunOutput *output, Failures *failures);

    /*
     * Changes @command so that it runs only @tests, which is of strings: each one's id or else
     * name, once. Returns false if it cannot, and leaves the command as it was. May be NULL.
     */
    bool (*select)(const GPtrArray *tests, TestCommand *command);
} Runner;

/* The table's row, or NULL past its end. */
const Runner *runner_at(size_t index);
const Runner *runner_find(const char *name);

/*
 * What failed in @output. Unless its status is 0, that is at least one failure. What could not be
 * read is a notice.
 */
Failures *runners_read(RunOutput *output, Job *job);

/* Gives a notice if @failures, with the recorded tests, show that no row knew @output's form. */
void runners_note_unread(const Failures *failures, const RunOutput *output, Job *job);

/* Narrows @command to @failures, of Failure. False if that cannot be done for all of them. */
bool runners_select(const GPtrArray *failures, TestCommand *command);

/* The narrowed command as a line for a shell, with the variables that it sets; or NULL. */
char *runners_select_line(const GPtrArray *failures, const TestCommand *whole);

void test_command_clear(TestCommand *command);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TestCommand, test_command_clear)

/* For the rows. */

/* The place of the first word whose last part is @program, or -1. */
int test_command_find(const TestCommand *command, const char *program);

/* Puts a copy of @word before place @at or, with -1, at the end. */
void test_command_insert(TestCommand *command, int at, const char *word);
void test_command_remove(TestCommand *command, int at);

/* Sets @variable to @value; after its present value and @separator, unless that is NULL. */
void test_command_set(TestCommand *command, const char *variable, const char *value,
                      const char *separator);
