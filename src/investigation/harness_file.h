/* Tells a file of tests by its functions, where its path does not show it, as that of t.c. */
#pragma once

#include "base/idmap.h"
#include "investigation/parsed_file.h"

/* Adds to @names the parts of the name @test, which are often its program and its function. */
void harness_note_test(IdMap *names, const char *test);

/* Whether most of the code in @file is of tests, or of the main() that runs them. */
bool file_is_harness(const ParsedFile *file, const IdMap *names);
