/* Notes a command's environment without keeping a value that could be a secret. Any thread. */
#pragma once

#include "record/surroundings.h"

void variables_note(char *const *environment, const FactKey *key, Surroundings *surroundings);
