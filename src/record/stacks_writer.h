/* Writes a spectrum as a stacks file, which doc/formats.md describes. */
#pragma once

#include "base/input.h"
#include "spectrum/spectrum.h"

/* The text, in a scratch file. */
Input *stacks_write(const Spectrum *spectrum, GError **error);
