/* The requests by which one pane asks about the run that another shows. */
#pragma once

#include "app/command.h"

/*
 * Asks @command about the session's run @run, or with 0 its latest, with the options that were last
 * given for that run. It stores nothing.
 */
Request *request_about_run(App *app, const char *command, int64_t run);

/* Asks for the report, so that the commands it suggests reach the session of @command_line. */
Request *request_for_verdict(App *app, const Request *command_line);

/*
 * The stored run with the evidence of @kind for @run's failure, or 0. Stacks and a log that were
 * named as files are a run each, and belong together if they came at one commit.
 */
int64_t run_beside(App *app, const Run *run, EvidenceKind kind);
