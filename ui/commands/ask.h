/* The typed commands that put a question to an engine, through the command line's own parser. */
#pragma once

#include "ui/commands/commands.h"

/* ":log a.log --order x" is "culprit log a.log --order x". */
bool ask_as_typed(Workbench *workbench, const Typed *typed, GError **error);

/* ":order x" asks again what the pane shows, with "--order x". */
bool ask_again_with(Workbench *workbench, const Typed *typed, GError **error);

/* Likewise, for whichever the Trace pane shows: a fix's origins or the suspect commits. */
bool ask_with_candidates(Workbench *workbench, const Typed *typed, GError **error);
