/* Fills the workbench from the session, and records where the user was for the next time. */
#pragma once

#include "app/command.h"
#include "ui/bench.h"

/* Each tab gets its latest result. @request's answer comes before that, and has the keys. */
bool resume_open(Bench *bench, const Request *request, GError **error);

void resume_save(const Bench *bench);
