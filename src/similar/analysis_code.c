/*
 * How much of the code that a fix changed is found in the project under study, by token kinds.
 *
 * The suspects are read first, then the files that the report names, then the others until a budget
 * of bytes is spent. The project's own fixes are compared only with the suspects: the rest of it
 * holds their code as a matter of course.
 */
#include "git/blob.h"
#include "similar/analyses.h"
#include "similar/passage.h"
#include "similar/tiling.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

/*
 * Finds, for each of many short pieces of code, the one stretch of a repository that tiles it best.
 *
 * Over a whole file, tiles from here and there would cover any piece; so code is taken a window at
 * a time. An index of the pieces' shortest runs says how much of each a window could cover at most,
 * and only one that could beat the best so far is tiled. One thread may use it.
 */

#define PIECE_TOKENS 128
#define SHORTEST_TILE 12

typedef struct {
    uint16_t kinds[PIECE_TOKENS];
    size_t count;
    size_t owner; /* the caller's */

    /* The best window so far: how much it covers, and where its first shared run is. */
    size_t covered;
    const char *path;
    uint32_t line;
} Piece;

typedef struct PieceSearch PieceSearch;

/* Windows overlap by a piece, so that a copy of one lies whole in some window. */
#define WINDOW_TOKENS ((size_t)2 * PIECE_TOKENS)
#define WINDOW_STEP (WINDOW_TOKENS - PIECE_TOKENS)

#define BUCKET_BITS 18
#define MAX_TILINGS 20000

/* SHORTEST_TILE tokens of a piece. Those of one bucket are chained by their index plus one. */
typedef struct {
    uint32_t piece, start, next;
} Run;

/* What the window at hand shares with one piece. */
typedef struct {
    uint32_t window;
    size_t first; /* the window's token where the first shared run starts */
    bool is_shared[PIECE_TOKENS];
} Reach;

struct PieceSearch {
    GArray *pieces;
    GArray *runs;
    GArray *reached; /* the indexes of the pieces that the window shares a run with */
    Reach *reaches;  /* by piece */
    uint32_t window; /* its serial number */
    size_t tilings;
    uint32_t buckets[1 << BUCKET_BITS];
};

static uint32_t *bucket_of(PieceSearch *search, const uint16_t *run)
{
    uint64_t words[SHORTEST_TILE / 4], hash = 0;
    G_STATIC_ASSERT(sizeof words == SHORTEST_TILE * sizeof *run);
    memcpy(words, run, sizeof words);
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        hash = (hash ^ (hash >> 32) ^ words[i]) * UINT64_C(0x9e3779b97f4a7c15);
    return &search->buckets[hash >> (64 - BUCKET_BITS)];
}

/* It borrows @pieces, a GArray of Piece, and writes what it finds there. */
static PieceSearch *piece_search_new(GArray *pieces)
{
    PieceSearch *search = g_new0(PieceSearch, 1);
    search->pieces = pieces;
    search->runs = g_array_new(false, false, sizeof(Run));
    search->reached = g_array_new(false, false, sizeof(uint32_t));
    search->reaches = g_new0(Reach, pieces->len);
    for (uint32_t i = 0; i < pieces->len; i++) {
        const Piece *piece = &g_array_index(pieces, Piece, i);
        for (uint32_t start = 0; start + SHORTEST_TILE <= piece->count; start++) {
            uint32_t *bucket = bucket_of(search, piece->kinds + start);
            Run run = { i, start, *bucket };
            g_array_append_val(search->runs, run);
            *bucket = search->runs->len;
        }
    }
    return search;
}

static void piece_search_free(PieceSearch *search)
{
    g_array_unref(search->runs);
    g_array_unref(search->reached);
    g_free(search->reaches);
    g_free(search);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PieceSearch, piece_search_free)

static void note_run(PieceSearch *search, const Run *run, size_t at)
{
    Reach *reach = &search->reaches[run->piece];
    if (reach->window != search->window) {
        *reach = (Reach){ .window = search->window, .first = at };
        g_array_append_vals(search->reached, &run->piece, 1);
    }
    memset(reach->is_shared + run->start, true, SHORTEST_TILE);
}

static void find_shared_runs(PieceSearch *search, Kinds window)
{
    search->window++;
    g_array_set_size(search->reached, 0);
    for (size_t at = 0; at + SHORTEST_TILE <= window.count; at++) {
        for (uint32_t link = *bucket_of(search, window.items + at); link;) {
            const Run *run = &g_array_index(search->runs, Run, link - 1);
            note_run(search, run, at);
            link = run->next;
        }
    }
}

static size_t most_covered(const Reach *reach)
{
    size_t count = 0;
    for (size_t i = 0; i < PIECE_TOKENS; i++)
        count += reach->is_shared[i];
    return count;
}

static void try_window(PieceSearch *search, Kinds window, const uint32_t *lines, const char *path)
{
    find_shared_runs(search, window);
    for (unsigned i = 0; i < search->reached->len; i++) {
        uint32_t index = g_array_index(search->reached, uint32_t, i);
        Piece *piece = &g_array_index(search->pieces, Piece, index);
        const Reach *reach = &search->reaches[index];
        if (most_covered(reach) <= piece->covered)
            continue;

        search->tilings++;
        size_t covered = tiling_cover((Kinds){ piece->kinds, piece->count }, window, SHORTEST_TILE);
        if (covered > piece->covered) {
            piece->covered = covered;
            piece->path = path;
            piece->line = lines[reach->first];
        }
    }
}

/*
 * Tries @code, whose tokens are on @lines of @path, which must outlive the pieces. False once the
 * search has done all the tiling that it may.
 */
static bool piece_search_try(PieceSearch *search, Kinds code, const uint32_t *lines,
                             const char *path)
{
    for (size_t start = 0; start < code.count && search->tilings < MAX_TILINGS;
         start += WINDOW_STEP) {
        Kinds window = { code.items + start, MIN(code.count - start, WINDOW_TOKENS) };
        try_window(search, window, lines + start, path);
        if (start + window.count == code.count)
            break;
    }
    return search->tilings < MAX_TILINGS;
}

/* The analysis itself. */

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
        const BugDetails *details = study->assessments[i].match->details;
        if (!details || !details->patch || study->assessments[i].is_own != are_own)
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

    Assessment *assessment = &study->assessments[best->owner];
    assessment->applies = true;
    assessment->value = (double)covered / (double)MAX(count, FEWEST_TOKENS);
    if (covered)
        assessment->detail = g_strdup_printf("%zu of %zu tokens, most at %s:%u", covered, count,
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
