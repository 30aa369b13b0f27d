/*
 * The formats of other tools, which load.c lists. Each has a function that knows it by @head, the
 * start of its text, and one that reads it. Where a log could start in that way too, a third
 * looks further.
 */
#pragma once

#include "base/secrets.h"
#include "spectrum/import.h"

bool gzoltar_is_spectra(Slice head);
bool gzoltar_is_tests(Slice head);
bool gzoltar_is_matrix(Slice head);
bool gzoltar_is_surely_spectra(Slice head);
bool gzoltar_is_surely_matrix(Slice head);
bool gzoltar_keep_spectra(Import *import, Input *input, GError **error);
bool gzoltar_keep_tests(Import *import, Input *input, GError **error);
bool gzoltar_read_matrix(Import *import, Input *input, GError **error);

bool lcov_is_tracefile(Slice head);
bool lcov_is_surely_tracefile(Slice head);
bool lcov_read(Import *import, Input *input, GError **error);

bool coverage_py_is_report(Slice head);
bool coverage_py_is_database(Slice head);
bool coverage_py_read_report(Import *import, Input *input, GError **error);
bool coverage_py_read_database(Import *import, Input *input, GError **error);

/* @input itself if no test's name holds a secret, or else the same lines as a masked lcov file. */
Input *coverage_py_mask_database(Input *input, SecretMasker *masker, GError **error);

bool folded_is_stacks(Slice head);
bool folded_has_call(Slice head);
bool folded_read(Import *import, Input *input, GError **error);
