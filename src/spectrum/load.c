#include "spectrum/load.h"

#include "base/decode.h"
#include "base/folder.h"
#include "base/unpack.h"
#include "spectrum/formats.h"
#include "spectrum/junit.h"
#include "spectrum/stacks_file.h"

/* Enough to hold a deep stack, or the list of a database's tables. */
#define HEAD_BYTES 65536

typedef enum {
    HOLDS_NAMES, /* of tests or lines, or their outcomes */
    HOLDS_LINES,
    HOLDS_STACKS,
    HOLDS_COUNT,
} Holds;

typedef struct {
    const char *name;
    Holds holds;
    bool (*recognise)(Slice head);
    bool (*read)(Import *import, Input *input, GError **error);
    bool (*confirm)(Slice head); /* for one that is recognised by what a log may start with too */
} SpectrumFormat;

static bool read_outcomes(Import *import, Input *input, GError **error)
{
    return test_outcomes_read(import->outcomes, input, import->job, error);
}

static bool read_stacks_file(Import *import, Input *input, GError **error)
{
    return stacks_file_read(import->spectrum, input, import->job, error);
}

/* Files are told and read in this order. One that fits no row is taken for the first. */
static const SpectrumFormat formats[] = {
    { "a stacks file", HOLDS_STACKS, stacks_file_is_one, read_stacks_file,
      stacks_file_is_surely_one },
    { "JUnit XML", HOLDS_NAMES, junit_is_report, read_outcomes },
    { "GZoltar's list of tests", HOLDS_NAMES, gzoltar_is_tests, gzoltar_keep_tests },
    { "GZoltar's list of lines", HOLDS_NAMES, gzoltar_is_spectra, gzoltar_keep_spectra,
      gzoltar_is_surely_spectra },
    { "GZoltar's matrix", HOLDS_LINES, gzoltar_is_matrix, gzoltar_read_matrix,
      gzoltar_is_surely_matrix },
    { "an lcov file", HOLDS_LINES, lcov_is_tracefile, lcov_read, lcov_is_surely_tracefile },
    { "coverage.py's report", HOLDS_LINES, coverage_py_is_report, coverage_py_read_report },
    { "coverage.py's data", HOLDS_LINES, coverage_py_is_database, coverage_py_read_database },
    { "folded stacks", HOLDS_STACKS, folded_is_stacks, folded_read, folded_has_call },
};

GString *spectrum_read_head(Input *input)
{
    GString *head = g_string_new(NULL);
    g_autoptr(Decoder) decoder = decoder_new(input, NULL);
    g_autoptr(Unpacker) unpacker = decoder ? NULL : unpacker_new(input);
    Slice block;
    while (head->len < HEAD_BYTES &&
           (decoder ? decoder_next(decoder, &block, NULL)
                    : unpacker && unpacker_next(unpacker, &block, NULL)) &&
           block.len)
        slice_append(head, slice_head(block, HEAD_BYTES - head->len));
    return head;
}

static const SpectrumFormat *format_of(Slice head)
{
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (formats[i].recognise(head))
            return &formats[i];
    return NULL;
}

static const SpectrumFormat *recognise(Input *input)
{
    g_autoptr(GString) head = spectrum_read_head(input);
    return format_of(slice_trim_start(slice_of_string(head)));
}

unsigned spectrum_signs(Input *input)
{
    g_autoptr(GString) start = spectrum_read_head(input);
    Slice head = slice_trim_start(slice_of_string(start));
    const SpectrumFormat *format = format_of(head);
    if (!format)
        return 0;
    if (format->recognise == junit_is_report)
        return SIGN_RESULTS;

    bool is_confirmed = !format->confirm || format->confirm(head);
    if (format->recognise != folded_is_stacks)
        return is_confirmed ? SIGN_SPECTRUM : 0;
    return SIGN_COUNTS | (is_confirmed ? SIGN_CALLS : 0) |
           (import_outcome_of_folder(input) != TEST_UNKNOWN ? SIGN_OUTCOME : 0);
}

/* Folded stacks have no mark of their own, but they rank nothing without calls and outcomes. */
bool spectrum_is_meant(unsigned own, unsigned all)
{
    bool has_outcome = own & SIGN_OUTCOME || all & SIGN_RESULTS;
    return own & SIGN_SPECTRUM || (own & SIGN_COUNTS && all & SIGN_CALLS && has_outcome);
}

/* There must be stacks or lines, and not both. @kinds has the format of each of @inputs. */
static bool check_mixture(const GPtrArray *inputs, const SpectrumFormat **kinds, GError **error)
{
    const char *file[HOLDS_COUNT] = { 0 }, *kind[HOLDS_COUNT] = { 0 };
    for (unsigned i = inputs->len; i-- > 0;) {
        file[kinds[i]->holds] = ((const Input *)inputs->pdata[i])->name;
        kind[kinds[i]->holds] = kinds[i]->name;
    }
    if (file[HOLDS_LINES] && file[HOLDS_STACKS])
        return error_set(
            error, ERROR_FAILED, "%s is %s and %s is %s; give stacks or line coverage, not both",
            file[HOLDS_STACKS], kind[HOLDS_STACKS], file[HOLDS_LINES], kind[HOLDS_LINES]);
    if (file[HOLDS_NAMES] && !file[HOLDS_LINES] && !file[HOLDS_STACKS])
        return error_set(error, ERROR_FAILED,
                         "%s is %s, which does not say what each test ran; "
                         "add the matrix or the coverage files",
                         file[HOLDS_NAMES], kind[HOLDS_NAMES]);
    return true;
}

Spectrum *spectrum_load(const GPtrArray *inputs, const SpectrumProject *project, Job *job,
                        GError **error)
{
    g_autofree const SpectrumFormat **kinds = g_new(const SpectrumFormat *, inputs->len);
    for (unsigned i = 0; i < inputs->len; i++) {
        const SpectrumFormat *kind = recognise(inputs->pdata[i]);
        kinds[i] = kind ? kind : &formats[0];
    }

    g_autoptr(Spectrum) spectrum = spectrum_new();
    g_autoptr(Import) import = import_new(spectrum, project, job);
    size_t done = 0;
    for (size_t row = 0; row < G_N_ELEMENTS(formats); row++)
        for (unsigned i = 0; i < inputs->len; i++)
            if (kinds[i] == &formats[row] &&
                (!job_step(job, "Reading files", done++, inputs->len, error) ||
                 !kinds[i]->read(import, inputs->pdata[i], error)))
                return NULL;

    bool ok = check_mixture(inputs, kinds, error) && import_finish(import, error);
    return ok ? g_steal_pointer(&spectrum) : NULL;
}

typedef struct {
    GPtrArray *known, *unknown; /* of paths */
} Listing;

/* Hidden folders are not entered, nor are links to folders, which could lead anywhere. */
static bool add_folder(const char *folder, Listing *files, Job *job, GError **error)
{
    g_autoptr(GPtrArray) paths = folder_list(folder, "", error);
    for (unsigned i = 0; paths && i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (!job_check(job, error))
            return false;
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
            g_autoptr(Input) input = input_open(path, job, error);
            if (!input)
                return false;
            if (recognise(input))
                g_ptr_array_add(files->known, g_strdup(path));
            else if (strrchr(path, '/')[1] != '.')
                g_ptr_array_add(files->unknown, g_strdup(path));
        } else if (g_file_test(path, G_FILE_TEST_IS_DIR) && strrchr(path, '/')[1] != '.' &&
                   !g_file_test(path, G_FILE_TEST_IS_SYMLINK) &&
                   !add_folder(path, files, job, error)) {
            return false;
        }
    }
    return paths != NULL;
}

bool spectrum_signs_under(const char *folder, unsigned *signs, Job *job, GError **error)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) unknown = g_ptr_array_new_with_free_func(g_free);
    *signs = 0;
    if (!add_folder(folder, &(Listing){ known, unknown }, job, error))
        return false;
    for (unsigned i = 0; i < known->len; i++) {
        g_autoptr(Input) input = input_open(known->pdata[i], job, error);
        if (!input)
            return false;
        *signs |= spectrum_signs(input);
    }
    return true;
}

GPtrArray *spectrum_list_files(const GPtrArray *operands, Job *job, GError **error)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) unknown = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < operands->len; i++) {
        const char *path = operands->pdata[i];
        unsigned before = files->len;
        if (!g_file_test(path, G_FILE_TEST_IS_DIR))
            g_ptr_array_add(files, g_strdup(path));
        else if (!add_folder(path, &(Listing){ files, unknown }, job, error))
            return NULL;
        if (files->len == before) {
            error_set(error, ERROR_NOT_FOUND,
                      "the folder %s holds no stacks or coverage; name a file to see why", path);
            return NULL;
        }
    }
    if (unknown->len)
        job_notice(
            job, "%u file%s left out for having no known format, such as %s; name one to see why",
            unknown->len, unknown->len == 1 ? " is" : "s are", (const char *)unknown->pdata[0]);
    return g_steal_pointer(&files);
}
