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

/* What the start of a file shows, for a command that takes logs as well as spectra. */
typedef enum {
    SIGN_SPECTRUM = 1 << 0, /* it is written as no log is */
    SIGN_RESULTS = 1 << 1,  /* JUnit XML, which says how the tests ended and not what they ran */
    SIGN_COUNTS = 1 << 2,   /* each line ends in a number, as in folded stacks and in some logs */
    SIGN_CALLS = 1 << 3,    /* and one of those lines is "outer;inner" */
    SIGN_OUTCOME = 1 << 4,  /* and its folder's name says how a test ended */
} SpectrumSign;

/* The signs of @input, or those of all the files under @folder. */
unsigned spectrum_signs(Input *input);
bool spectrum_signs_under(const char *folder, unsigned *signs, Job *job, GError **error);

/* Whether what has the signs @own is a spectrum. @all has those of all that is given with it too.
 */
bool spectrum_is_meant(unsigned own, unsigned all);

/* The paths in @operands, where a folder stands for the files under it whose format is known. */
GPtrArray *spectrum_list_files(const GPtrArray *operands, Job *job, GError **error);

/* @inputs is of Input. @project may be NULL. */
Spectrum *spectrum_load(const GPtrArray *inputs, const SpectrumProject *project, Job *job,
                        GError **error);

/* The start of the text or, of a binary file, of the bytes. Its reader will report any error. */
GString *spectrum_read_head(Input *input);
