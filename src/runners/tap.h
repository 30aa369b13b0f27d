/* What the harnesses that speak TAP share with its row. Safe from any thread. */
#pragma once

#include "runners/failures.h"

/* Takes a message and a place from @diagnostics: YAML, or the comments of Perl or bats. */
void tap_describe(Failure *failure, Slice diagnostics);
