/* The tests, subtests, fuzz seeds and examples of Go's testing package, with names and verdicts. */
#pragma once

#include "tracer/binary.h"

/* For a Go program that has the project's code. */
void go_tests_add_hooks(Binary *binary);

/* Gives a thread at a trap the episode of the test whose goroutine it is running, or none. */
void go_tests_attribute(Thread *thread);

void go_tests_free(GoTests *tests);
