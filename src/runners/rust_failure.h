/* Reads what a failing test of Rust printed, under cargo test or nextest. Safe from any thread. */
#pragma once

#include "runners/failures.h"

/* Sets the message, the kind and the place of each of @failures that has no kind yet. */
void rust_failures_describe(Failures *failures);
