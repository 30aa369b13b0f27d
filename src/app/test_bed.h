/*
 * Runs the user's command on any commit, each time in a clean copy and with no probes. The copies
 * all have one path, so that compiler caches work. A TestBed belongs to one thread.
 */
#pragma once

#include "app/app.h"
#include "session/trials.h"

/* As for "git bisect run" and timeout(1). */
#define STATUS_TIMED_OUT 124
#define STATUS_SKIP 125
#define STATUS_LAST_BAD 127

typedef struct TestBed TestBed;

/* The command is @request's operands, and its --timeout is obeyed. */
TestBed *test_bed_new(Repo *repo, const Request *request, GError **error);
void test_bed_free(TestBed *bed);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TestBed, test_bed_free)

/* What a result depends on besides the commit: the command, its folder, limit and own files. */
const char *test_bed_key(const TestBed *bed);

/* Adds one run to @trial. */
bool test_bed_run(TestBed *bed, Trial *trial, Job *job, GError **error);
