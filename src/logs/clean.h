/* Turns the bytes of a log line into what a person saw on the terminal. */
#pragma once

#include "base/slice.h"

/*
 * Removes colour codes and other escape sequences, NULs and trailing white space; keeps the last
 * state of a line that carriage returns redrew; and reads bytes that are not UTF-8 as Latin-1.
 * The result is valid UTF-8 that lies in @raw if nothing had to change, and else in @scratch.
 */
Slice clean_line(Slice raw, GString *scratch);
