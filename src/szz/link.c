/*
 * A line is linked by the first of these that finds something:
 *
 * - a diff that ignores white space does not show the line as changed;
 * - the commit removed an equal line elsewhere, amid enough equal neighbours to rule out chance;
 * - the line's own hunk removed one that is like it, the nearer the better;
 * - another hunk of the file removed one that is nearly the same.
 *
 * The thresholds are strict, because a chain that ends early misleads less than one that strays
 * into unrelated code.
 */
#include "szz/link.h"

#include "szz/likeness.h"
#include "szz/moves.h"

#include <math.h>

#define LIKE_IN_HUNK 0.5
#define LIKE_ONE_FOR_ONE 0.3 /* when the hunk replaces as many lines as it adds, at that place */
#define LIKE_ELSEWHERE 0.8
#define WEIGHT_ELSEWHERE 15

/* What each line of distance takes off a likeness: enough to settle ties. */
#define DISTANCE_COST 0.002

/* These keep the time linear when a generated file is rewritten whole. */
#define MAX_DISTANCE 60
#define MAX_REMOVED_ELSEWHERE 1000

struct Linker {
    Patchwork *patchwork;
    Moves *moves;
};

/* The line to be linked. */
typedef struct {
    const Edit *edit;
    uint32_t line;
    Fingerprint print;
} Target;

typedef struct {
    uint32_t line;
    double score;
} Best;

Linker *linker_new(Repo *repo, const Oid *commit, Job *job, GError **error)
{
    Patchwork *patchwork = patchwork_new(repo, commit, job, error);
    if (!patchwork)
        return NULL;

    Linker *linker = g_new(Linker, 1);
    *linker = (Linker){ patchwork, moves_new(patchwork) };
    return linker;
}

void linker_free(Linker *linker)
{
    moves_free(linker->moves);
    patchwork_free(linker->patchwork);
    g_free(linker);
}

static void consider(const Target *target, uint32_t old_line, double needed, double cost,
                     Best *best)
{
    Fingerprint print = line_fingerprint(blob_line(target->edit->old_blob, old_line));
    double likeness = fingerprint_likeness(&target->print, &print);
    if (likeness >= needed && (!best->line || likeness - cost > best->score))
        *best = (Best){ old_line, likeness - cost };
}

static uint32_t like_in_hunk(const Target *target)
{
    const Hunk *hunk = hunks_adding(target->edit->hunks, target->line);
    uint64_t offset = target->line - hunk->new_start;
    uint32_t expected = (uint32_t)(offset * hunk->old_count / hunk->new_count);
    uint32_t end = MIN(hunk->old_count, expected + MAX_DISTANCE);

    Best best = { 0 };
    for (uint32_t at = expected - MIN(expected, MAX_DISTANCE); at < end; at++) {
        bool is_one_for_one = at == expected && hunk->old_count == hunk->new_count;
        consider(target, hunk->old_start + at, is_one_for_one ? LIKE_ONE_FOR_ONE : LIKE_IN_HUNK,
                 DISTANCE_COST * fabs((double)at - expected), &best);
    }
    return best.line;
}

static uint32_t like_elsewhere(const Target *target)
{
    const Edit *edit = target->edit;
    if (edit->removed > MAX_REMOVED_ELSEWHERE ||
        line_weight(blob_line(edit->new_blob, target->line)) < WEIGHT_ELSEWHERE)
        return 0;

    Best best = { 0 };
    for (uint32_t i = 0; i < edit->hunks->count; i++) {
        const Hunk *hunk = &edit->hunks->items[i];
        for (uint32_t at = 0; at < hunk->old_count; at++)
            consider(target, hunk->old_start + at, LIKE_ELSEWHERE, 0, &best);
    }
    return best.line;
}

static bool set_link(Link *link, LinkKind kind, const Edit *edit, uint32_t old_line)
{
    if (old_line)
        *link = (Link){ kind, { edit->old, old_line } };
    return old_line != 0;
}

bool linker_link(Linker *linker, const SourceLine *line, Link *link, Slice *text, GError **error)
{
    const Edit *edit = patchwork_edit(linker->patchwork, &line->file, error);
    if (!edit)
        return false;

    *text = blob_line(edit->new_blob, line->line);
    *link = (Link){ .kind = linker->patchwork->commit.is_boundary ? LINK_BOUNDARY : LINK_BORN };
    if (set_link(link, LINK_WHITE_SPACE, edit, hunks_old_line(edit->hunks, line->line)))
        return true;

    if (!moves_find(linker->moves, edit, line->line, &link->from, error))
        return false;
    if (link->from.line) {
        link->kind = LINK_MOVED;
        return true;
    }

    Target target = { edit, line->line, line_fingerprint(*text) };
    if (!set_link(link, LINK_EDITED, edit, like_in_hunk(&target)))
        set_link(link, LINK_EDITED, edit, like_elsewhere(&target));
    return true;
}

const char *link_kind_name(LinkKind kind)
{
    static const char *const names[] = {
        [LINK_BORN] = "born",     [LINK_BOUNDARY] = "boundary",
        [LINK_EDITED] = "edited", [LINK_WHITE_SPACE] = "white space",
        [LINK_MOVED] = "moved",
    };
    return names[kind];
}
