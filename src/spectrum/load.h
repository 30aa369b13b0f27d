/* Reads a spectrum from files of any format that doc/formats.md lists, told apart by content. */
#pragma once

#include "base/input.h"
#include "spectrum/spectrum.h"

/* The project that was tested, for the formats that name absolute paths, or only lines. */
typedef struct {
    const char *root;
    /* The text of the file at @path, which the caller frees; NULL if there is none. */
    GString *(*read_source)(const char *path, void *data);
    void *data;
} SpectrumProject;

/* Whether @input starts like one of the formats. */
bool spectrum_knows(Input *input);

/* Whether it is JUnit XML, which says how the tests ended and not what they ran. */
bool spectrum_is_results(Input *input);

/* The paths in @operands, where a folder stands for the files under it whose format is known. */
GPtrArray *spectrum_list_files(const GPtrArray *operands, Job *job, GError **error);

/* @inputs is of Input. @project may be NULL. */
Spectrum *spectrum_load(const GPtrArray *inputs, const SpectrumProject *project, Job *job,
                        GError **error);

/* The start of the text or, of a binary file, of the bytes. Its reader will report any error. */
GString *spectrum_read_head(Input *input);
