/*
 * Steps from a frame to its caller's by a file's call frame information. It borrows the file, and
 * belongs to one thread.
 */
#pragma once

#include "binary/image.h"

#include <elfutils/libdw.h>

typedef struct CallFrames CallFrames;

/* Takes @table's word for where registers are saved. It may be NULL, and then knows nothing. */
CallFrames *call_frames_new(Dwarf_CFI *table);
void call_frames_free(CallFrames *frames);

typedef enum {
    STEP_UNKNOWN, /* the table does not cover the instruction */
    STEP_TAKEN,
    STEP_ENDED, /* the frame is the outermost, or the stack cannot be read */
} Step;

/* @address is that of @frame's instruction in the file. Changes @frame only if the step is taken.
 */
Step call_frames_step(CallFrames *frames, uint64_t address, Frame *frame, ReadWordFunc read,
                      void *data);
