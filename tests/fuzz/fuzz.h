/*
 * What fuzz targets share. A target is a file in targets/, and starts from the files in the folder
 * of the same name in seeds/. It must free all that it makes, and check what it can with g_assert.
 */
#pragma once

#include "base/input.h"

typedef void (*FuzzFunc)(Slice bytes);

void fuzz_register(const char *file, FuzzFunc func);

/* Defines the target of this file. */
#define FUZZ(bytes)                                                                                \
    static void fuzz(Slice);                                                                       \
    __attribute__((constructor)) static void register_fuzz(void)                                   \
    {                                                                                              \
        fuzz_register(__FILE__, fuzz);                                                             \
    }                                                                                              \
    static void fuzz(Slice bytes)

/* Sets the process up, and lends the targets by name. */
GTree *fuzz_start(void);

/* A private folder, which goes when the process ends. */
const char *fuzz_folder(void);

/* Writes @bytes to @name within that folder, and returns the path. */
char *fuzz_file(const char *name, Slice bytes);

/* The same file, opened. */
Input *fuzz_input(const char *name, Slice bytes);

/* Cuts off the first line, by which a seed says what kind of file follows. NULL if it is no name.
 */
char *fuzz_take_name(Slice *bytes);
