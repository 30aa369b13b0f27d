/*
 * How much of the code that a fix changed is found in the project under study, by token kinds.
 *
 * The suspects are read first, then the files that the report names, then the others until a budget
 * of bytes is spent. The project's own fixes are compared only with the suspects: the rest of it
 * holds their code as a matter of course.
 */
#include "similar/analyses.h"

#include "git/blob.h"
#include "similar/passage.h"
#include "similar/pieces.h"

#define MAX_SUSPECTS 10
#define MAX_PIECES_OF_A_FIX 16
#define MAX_PATCH_BYTES (1 << 20)
#define MAX_FILE_BYTES (1 << 20)
#define MAX_BYTES_READ (16 << 20)
#define MAX_REPORT_BYTES 65536

/* A line or two are found anywhere, so a fix with fewer tokens counts as if it had so many. */
#define FEWEST_TOKENS 48

typedef struct {
    const Study *study;
    PieceSearch *search;
    size_t bytes_read;
    bool is_over;
} Reading;

/* Cuts @passage into equal pieces, while the fix may have more. */
static void add_pieces(GArray *pieces, const GArray *passage, size_t owner, size_t limit)
{
    size_t parts = (passage->len + PIECE_TOKENS - 1) / PIECE_TOKENS;
    for (size_t i = 0; i < parts && passage->len >= SHORTEST_TILE && pieces->len < limit; i++) {
        size_t start = passage->len * i / parts, end = passage->len * (i + 1) / parts;
        Piece piece = { .count = end - start, .owner = owner };
        memcpy(piece.kinds, &g_array_index(passage, uint16_t, start),
               piece.count * sizeof *piece.kinds);
        g_array_append_val(pieces, piece);
    }
}

static GArray *cut_fixes(const Study *study, bool are_own)
{
    GArray *pieces = g_array_new(false, false, sizeof(Piece));
    for (size_t i = 0; i < study->count; i++) {
        const BugDetails *details = study->findings[i].match->details;
        if (!details || !details->patch || study->findings[i].is_own != are_own)
            continue;
        g_autoptr(GPtrArray) passages =
            passages_of_patch(slice_head(slice_of_string(details->patch), MAX_PATCH_BYTES));
        size_t limit = pieces->len + MAX_PIECES_OF_A_FIX;
        for (unsigned j = 0; j < passages->len; j++)
            add_pieces(pieces, passages->pdata[j], i, limit);
    }
    return pieces;
}

/* @name may be qualified, and have parameters. */
static bool is_named(const Function *function, const char *name)
{
    Slice rest = slice_of(name), bare = slice_cut(&rest, '(');
    size_t length = strlen(function->name);
    if (bare.len < length || !slice_is(slice_skip(bare, bare.len - length), function->name))
        return false;
    return bare.len == length || strchr(".:#$", bare.data[bare.len - length - 1]);
}

/* Reads the functions called @name, or with NULL the whole file. */
static void read_file(Reading *reading, const Change *file, const char *name)
{
    g_autoptr(Blob) blob = blob_load(reading->study->subject->repo, &file->new_blob, NULL);
    if (!blob)
        return;
    reading->bytes_read += blob->text.len;
    reading->is_over =
        reading->bytes_read > MAX_BYTES_READ || job_is_cancelled(reading->study->job);
    if (blob->is_binary || blob->text.len > MAX_FILE_BYTES)
        return;

    g_autoptr(Source) source = source_new(file->new_path, blob->text);
    g_autoptr(GArray) kinds = g_array_new(false, false, sizeof(uint16_t));
    g_autoptr(GArray) lines = g_array_new(false, false, sizeof(uint32_t));
    const GArray *functions = source_functions(source);
    for (unsigned i = 0; name && i < functions->len; i++) {
        const Function *function = &g_array_index(functions, Function, i);
        if (is_named(function, name))
            passage_append(source, function->first_line, function->last_line, kinds, lines);
    }
    if (!name)
        passage_append(source, 1, UINT32_MAX, kinds, lines);

    Kinds code = { (const void *)kinds->data, kinds->len };
    if (!piece_search_try(reading->search, code, (const void *)lines->data, file->new_path))
        reading->is_over = true;
}

static void read_suspects(Reading *reading, bool whole_files)
{
    const GPtrArray *suspects = reading->study->subject->suspects;
    const GArray *files = reading->study->codebase->files;
    for (unsigned i = 0; suspects && i < MIN(suspects->len, MAX_SUSPECTS); i++) {
        Slice name = slice_of(suspects->pdata[i]), path = slice_cut(&name, ':');
        for (unsigned j = 0; j < files->len && !reading->is_over; j++) {
            const Change *file = &g_array_index(files, Change, j);
            if (slice_is(path, file->new_path))
                read_file(reading, file, whole_files ? NULL : name.data);
        }
    }
}

/* Stack traces and diagnostics give a file's name. */
static bool is_in_report(const char *path, const char *report)
{
    const char *slash = strrchr(path, '/');
    return strstr(report, slash ? slash + 1 : path) != NULL;
}

static void read_files(Reading *reading)
{
    const Subject *subject = reading->study->subject;
    const GArray *files = reading->study->codebase->files;
    g_autofree char *report = g_strdup_printf("%s\n%.*s", subject->title ? subject->title : "",
                                              MAX_REPORT_BYTES, subject->body ? subject->body : "");
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (unsigned i = 0; i < files->len && !reading->is_over; i++) {
        Change *file = &g_array_index(files, Change, i);
        if (!path_is_product_code(file->new_path))
            continue;
        if (is_in_report(file->new_path, report))
            read_file(reading, file, NULL);
        else
            g_ptr_array_add(others, file);
    }
    for (unsigned i = 0; i < others->len && !reading->is_over; i++)
        read_file(reading, others->pdata[i], NULL);
}

/* The pieces of one fix are together, from @first. Returns where they end. */
static unsigned sum_up(const Study *study, const GArray *pieces, unsigned first)
{
    const Piece *all = &g_array_index(pieces, Piece, 0), *best = &all[first];
    size_t covered = 0, count = 0;
    unsigned end = first;
    for (; end < pieces->len && all[end].owner == best->owner; end++) {
        covered += all[end].covered;
        count += all[end].count;
        if (all[end].covered > best->covered)
            best = &all[end];
    }

    Finding *finding = &study->findings[best->owner];
    finding->applies = true;
    finding->value = (double)covered / (double)MAX(count, FEWEST_TOKENS);
    if (covered)
        finding->detail = g_strdup_printf("%zu of %zu tokens, most at %s:%u", covered, count,
                                          best->path, best->line);
    return end;
}

static void compare_fixes(const Study *study, bool are_own)
{
    g_autoptr(GArray) pieces = cut_fixes(study, are_own);
    if (!pieces->len)
        return;

    g_autoptr(PieceSearch) search = piece_search_new(pieces);
    Reading reading = { .study = study, .search = search };
    read_suspects(&reading, !are_own);
    if (!are_own)
        read_files(&reading);
    for (unsigned first = 0; first < pieces->len;)
        first = sum_up(study, pieces, first);
}

void code_measure(const Study *study)
{
    if (!study->codebase)
        return;
    compare_fixes(study, false);
    if (study->subject->suspects && study->subject->suspects->len)
        compare_fixes(study, true);
}
