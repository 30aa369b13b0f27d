/*
 * Steps from a frame to its caller's where there is no call frame information, as in musl. It goes
 * by the instructions and the stack alone, and keeps no state.
 */
#pragma once

#include "binary/image.h"

/* @entry is where @frame's function begins in the process, or 0 if that is unknown. */
bool bare_frames_step(uint64_t entry, Frame *frame, ReadWordFunc read, void *data);
