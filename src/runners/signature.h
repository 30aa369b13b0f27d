/* Finds in a failure's output what its runner did not say: its message, its place, its signature.
 */
#pragma once

#include "runners/failures.h"
#include "runners/output.h"

/* Fills in the fields that are still NULL from @text, and makes the path one from the root. */
void signature_find(Failure *failure, Slice text, const RunOutput *output);

/* If @output has a compiler's or a linker's error, adds the first as a failure of the build. */
bool signature_find_build_failure(Failures *failures, const RunOutput *output);
