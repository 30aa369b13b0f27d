/*
 * The test runners: which processes of a command were its tests, and how each ended. A runner is
 * never run or told anything. It is recognised afterwards, and read through the files that it
 * always writes.
 */
#pragma once

#include "record/journal.h"
#include "record/program.h"

typedef struct {
    const Journal *journal;
    const char *root;
    int64_t began;       /* in seconds since the epoch: an older file is an earlier run's */
    GRefString *results; /* of the command's own output */
    bool has_runner;     /* pytest or JUnit ran tests */
    Job *job;            /* for notices */
} Survey;

/* Adds a Program to @programs for each test that @process ran; false if it is not this runner. */
typedef bool (*SurveyFunc)(const Survey *survey, const Process *process, GPtrArray *programs);

bool survey_automake(const Survey *survey, const Process *process, GPtrArray *programs);
bool survey_ctest(const Survey *survey, const Process *process, GPtrArray *programs);
bool survey_meson(const Survey *survey, const Process *process, GPtrArray *programs);
bool survey_prove(const Survey *survey, const Process *process, GPtrArray *programs);

/* With no runner, each script or recipe that ran recorded code is a test. */
void survey_plain(const Survey *survey, GPtrArray *programs);

/* The tests of the whole command, as a list of Program. */
GPtrArray *survey_find_programs(const Survey *survey);

/* For the runners themselves. */

/* The text of the file @path, relative to @folder, if this run wrote it; else NULL. */
GString *survey_read(const Survey *survey, const char *folder, const char *path);

/* A test in a runner's own log. */
typedef struct {
    char *name;
    GString *command; /* each word in double quotes, apart by spaces, with nothing escaped */
    char *folder;     /* NULL if the log does not say */
    TestOutcome outcome;
    GRefString *results;
    bool may_be_skipped; /* a pass with a failing status is then left out */
} LoggedTest;

GArray *logged_tests_new(void);

/* Adds a Program for each child of @runner, with the name and outcome that it takes from @logged.
 */
void survey_match(const Survey *survey, const Process *runner, GArray *logged, GPtrArray *programs);
