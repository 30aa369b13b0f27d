/* Turns the command line into a request. Only for the main thread: getopt_long() has global state.
 */
#pragma once

#include "app/command.h"

/* Every failure is ERROR_USAGE. With --help or --version, the operands are not checked. */
Request *parse_arguments(char **argv, GError **error);
