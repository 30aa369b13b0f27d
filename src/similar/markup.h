/* Walks the XML of a manifest, which is in memory and whose text matters, unlike a test report's.
 */
#pragma once

#include "similar/bug.h"

/* Stops quietly at the first mistake, so that what came before it still counts. */
void markup_walk(const Manifest *manifest, const GMarkupParser *parser, void *data);

/* The value of the attribute @name, under any namespace's prefix; or "". */
const char *markup_attribute(const char **names, const char **values, const char *name);
