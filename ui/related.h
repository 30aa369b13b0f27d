/* Tells which rows of one list are about the same thing as a row of another. */
#pragma once

#include "ui/context.h"

/* Whether they share a function, a commit, a file or lines of a log. The order does not matter. */
bool places_are_related(const Place *one, const Place *other);
