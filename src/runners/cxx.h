/* What the rows of the frameworks for C and C++ share. Safe from any thread. */
#pragma once

#include "runners/runner.h"

/* Sets the message to @lines on one line, and the place from @path and the digits of @line. */
void cxx_describe(Failure *failure, Slice lines, Slice path, Slice line);

/* Adds the test @name, within which the program ended. */
Failure *cxx_add_unfinished(Failures *failures, Slice name, Slice text, const RunOutput *output);

/* The number before @word in a summary such as "3 passed | 4 failed"; else 0. "failed" is not
 * "failed as expected". */
unsigned cxx_count(Slice summary, const char *word);

/* The place of the word of @command that is a program with the text @mark in it, or -1. */
int cxx_find_program(const TestCommand *command, const char *mark);
