/*
 * A line was moved if the commit removed an equal one, white space aside. Short lines such as "}"
 * are equal by chance, so a match is weighed together with the equal lines around it, and must
 * reach as many letters and digits as git blame's -M and -C ask for. The heaviest match wins.
 * Boilerplate recurs by chance too, so a short line counts as copied only within a large block.
 */
#include "szz/moves.h"

#include "base/idmap.h"
#include "szz/likeness.h"

#define WEIGHT_IN_FILE 20
#define WEIGHT_ACROSS_FILES 40
#define WEIGHT_OF_COPIED_BLOCK 100

/* These keep the time linear in a file of many equal lines. */
#define MAX_NEIGHBOURS 10
#define MAX_TWINS 200

/* An old line, in a list of those with one hash. */
typedef struct {
    const Edit *edit;
    uint32_t line;
    uint32_t next;
} Twin;

/* The old lines of some edits, by hash. */
typedef struct {
    IdMap *first;
    GArray *twins;
} OldLines;

struct Moves {
    Patchwork *patchwork;
    GHashTable *known[2]; /* for moves and for copies: by Edit, and under NULL the whole commit's */
};

static void old_lines_free(void *data)
{
    OldLines *lines = data;
    idmap_free(lines->first);
    g_array_unref(lines->twins);
    g_free(lines);
}

Moves *moves_new(Patchwork *patchwork)
{
    Moves *moves = g_new(Moves, 1);
    moves->patchwork = patchwork;
    for (size_t i = 0; i < G_N_ELEMENTS(moves->known); i++)
        moves->known[i] = g_hash_table_new_full(NULL, NULL, NULL, old_lines_free);
    return moves;
}

void moves_free(Moves *moves)
{
    for (size_t i = 0; i < G_N_ELEMENTS(moves->known); i++)
        g_hash_table_unref(moves->known[i]);
    g_free(moves);
}

static void old_lines_add(OldLines *lines, const Edit *edit, bool is_copy)
{
    for (uint32_t line = edit->old.blob->line_count; line > 0; line--) {
        if (!is_copy && !hunks_removing(edit->hunks, line))
            continue;
        uint64_t hash = line_hash(blob_line(edit->old.blob, line));
        Twin twin = { edit, line, idmap_get(lines->first, hash) };
        idmap_set(lines->first, hash, lines->twins->len);
        g_array_append_val(lines->twins, twin);
    }
}

/* The lines kept under @key, which are read from @edits the first time. */
static const OldLines *old_lines_of(Moves *moves, bool is_copy, const Edit *key,
                                    const Edit *const *edits, unsigned count)
{
    OldLines *lines = g_hash_table_lookup(moves->known[is_copy], key);
    if (!lines) {
        lines = g_new(OldLines, 1);
        *lines = (OldLines){ idmap_new(), g_array_new(false, false, sizeof(Twin)) };
        for (unsigned i = count; i-- > 0;)
            old_lines_add(lines, edits[i], is_copy);
        g_hash_table_insert(moves->known[is_copy], (Edit *)key, lines);
    }
    return lines;
}

/* The weight of the equal lines that were moved along with @line, on one side of it. */
static unsigned weigh_neighbours(const Edit *edit, uint32_t line, const Twin *twin, int direction)
{
    unsigned weight = 0;
    for (int distance = 1; distance <= MAX_NEIGHBOURS; distance++) {
        uint32_t new_line = line + (uint32_t)(distance * direction);
        uint32_t old_line = twin->line + (uint32_t)(distance * direction);
        Slice text = blob_line(edit->new.blob, new_line);
        if (!hunks_adding(edit->hunks, new_line) ||
            line_hash(text) != line_hash(blob_line(twin->edit->old.blob, old_line)))
            break;
        weight += line_weight(text);
    }
    return weight;
}

static bool find_in(const OldLines *lines, const Edit *edit, uint32_t line, unsigned needed,
                    bool is_copy, SourceLine *from)
{
    Slice text = blob_line(edit->new.blob, line);
    if (is_copy && line_weight(text) < needed)
        needed = WEIGHT_OF_COPIED_BLOCK;
    unsigned best = needed - 1;
    uint32_t at = idmap_get(lines->first, line_hash(text));
    for (unsigned tried = 0; at != ID_NONE && tried < MAX_TWINS; tried++) {
        const Twin *twin = &g_array_index(lines->twins, Twin, at);
        unsigned weight = line_weight(text) + weigh_neighbours(edit, line, twin, -1) +
                          weigh_neighbours(edit, line, twin, 1);
        if (weight > best) {
            best = weight;
            *from = (SourceLine){ twin->edit->old.file, twin->line };
        }
        at = twin->next;
    }
    return best >= needed;
}

bool moves_find(Moves *moves, const Edit *edit, uint32_t line, bool is_copy, SourceLine *from,
                GError **error)
{
    if (find_in(old_lines_of(moves, is_copy, edit, &edit, 1), edit, line, WEIGHT_IN_FILE, is_copy,
                from))
        return true;

    const GPtrArray *sources = patchwork_sources(moves->patchwork, error);
    if (sources)
        find_in(
            old_lines_of(moves, is_copy, NULL, (const Edit *const *)sources->pdata, sources->len),
            edit, line, WEIGHT_ACROSS_FILES, is_copy, from);
    return sources != NULL;
}
