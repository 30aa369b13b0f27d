/* Chooses the traps of each binary. */
#pragma once

#include "tracer/binary.h"

/* A BinaryPrepareFunc. */
void hooks_prepare(Tracer *tracer, Binary *binary);
