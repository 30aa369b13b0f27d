/* The rows of the table in runner.c, each in the file of its name. */
#pragma once

#include "runners/runner.h"

/* Harnesses. */
extern const Runner runner_automake, runner_ctest, runner_meson;

/* Python. */
extern const Runner runner_pytest;

/* Java. */

/* Go, Rust and JavaScript. */

/* C++. */

/* What many runners can write. */
extern const Runner runner_tap;
extern const Runner runner_junit_xml;
