/* Keeps what is read from a file within the limits on a spectrum. */
#pragma once

#include "base/error.h"
#include "spectrum/spectrum.h"

/* Fails if @spectrum is too large, or will be once @waiting further tests have joined it. */
bool bounds_check(const Spectrum *spectrum, size_t waiting, GError **error);
