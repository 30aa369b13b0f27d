/* Writes the notes of crash_note.h, for any process of the command. */
#pragma once

#include "tracer/tracer.h"

/* For a thread that is dying of its fault, and whose registers have been read. */
void crash_write(const Thread *thread);

/* For each program that is started, at @path. */
void crash_note_program(Tracer *tracer, const char *path);
