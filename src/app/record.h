/* Records a command into the session, for "culprit run" and for those that run it themselves. */
#pragma once

#include "app/command.h"
#include "record/launch.h"

/* @request is one of "run". The answer has the command's status, even after a failure. */
bool record_request(App *app, const Request *request, LaunchMode mode, Answer *answer, Job *job,
                    GError **error);
