/* The rows of the table in runner.c, each in the file of its name. */
#pragma once

#include "runners/runner.h"

/* Harnesses. */
extern const Runner runner_automake, runner_ctest, runner_meson, runner_prove;

/* Python. */
extern const Runner runner_pytest;
extern const Runner runner_unittest;

/* Java. */
extern const Runner runner_surefire;
extern const Runner runner_gradle;

/* Go, Rust and JavaScript. */
extern const Runner runner_go_test;
extern const Runner runner_cargo_test;
extern const Runner runner_nextest;
extern const Runner runner_node_test;
extern const Runner runner_jest;
extern const Runner runner_vitest;
extern const Runner runner_mocha;

/* C and C++. */
extern const Runner runner_googletest, runner_catch2, runner_doctest;
extern const Runner runner_check, runner_cmocka, runner_unity;

/* What many runners can write. */
extern const Runner runner_bats, runner_tap;
extern const Runner runner_junit_xml;
