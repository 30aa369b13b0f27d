/* Finds the tests in a Rust file, which they may share with the product. */
#pragma once

#include "source/source.h"

/* Of uint32_t, in pairs: the first and last line of each item that only a test build has. */
GArray *rust_tests_lines(const Source *source);
