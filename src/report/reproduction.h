/* What a verdict gives to those who have another clone: commands, and addresses on the forge. */
#pragma once

#include "base/json.h"
#include "report/findings.h"

/* Lines for a shell at the project's root. They name no path, session or commit of this machine. */
json_t *reproduction_commands(const Verdict *verdict);

/* The command that takes the next step there; NULL if that needs this session. */
char *reproduction_next(const Verdict *verdict);

/* The page of the finding's line or commit; NULL if no forge is known to have it. */
char *reproduction_link(const Verdict *verdict, const Finding *finding);
