/* The tests of Rust's own harness, and its documentation tests. src/record/ names and judges them.
 */
#pragma once

#include "tracer/binary.h"

/* For a binary that has the project's code. */
void rust_tests_add_hooks(Binary *binary);

/* A thread is about to end. */
void rust_tests_note_exit(Thread *thread);

/* Lets in the tests that have waited long enough. */
void rust_tests_tick(Tracer *tracer);
