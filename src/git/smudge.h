/* The bytes that a checkout would write for a file that git stores. For its module's thread. */
#pragma once

#include "git/listing.h"

/* A link into the original leads into the copy at @place. */
GBytes *smudge_file(const Wanted *file, const ScratchPlace *place, Job *job, GError **error);
