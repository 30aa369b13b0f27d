#include "szz/link.h"

#include "szz/edits.h"
#include "szz/layout_changes.h"
#include "szz/moves.h"
#include "szz/refactorings.h"

struct Linker {
    Patchwork *patchwork;
    Moves *moves;
    Refactorings *refactorings;
};

static const struct {
    const char *name, *reason;
} words[LINK_KIND_COUNT] = {
    [LINK_BORN] = { "born" },
    [LINK_BOUNDARY] = { "boundary" },
    [LINK_WHITE_SPACE] = { "white space", "white space" },
    [LINK_COMMENT] = { "comment", "comment" },
    [LINK_LINE_BREAKS] = { "line breaks", "white space" },
    [LINK_REFACTORED] = { "refactored", "refactoring" },
    [LINK_MOVED] = { "moved", "move" },
    [LINK_RENAMED] = { "renamed", "rename" },
    [LINK_COPIED] = { "copied", "move" },
    [LINK_EDITED] = { "edited" },
    [LINK_GUESSED] = { "guessed" },
};

const char *link_kind_name(LinkKind kind)
{
    return words[kind].name;
}

const char *link_kind_reason(LinkKind kind)
{
    return words[kind].reason;
}

Linker *linker_new(Patchwork *patchwork)
{
    Linker *linker = g_new(Linker, 1);
    *linker = (Linker){ patchwork, moves_new(patchwork), refactorings_new(patchwork) };
    return linker;
}

void linker_free(Linker *linker)
{
    refactorings_free(linker->refactorings);
    moves_free(linker->moves);
    g_free(linker);
}

static bool find_function(Linker *linker, Edit *edit, uint32_t line, Link *link, GError **error)
{
    bool is_moved_whole = false;
    bool ok = refactorings_find_function(linker->refactorings, edit, line, &link->from,
                                         &is_moved_whole, error);
    link->kind = is_moved_whole ? LINK_MOVED : LINK_REFACTORED;
    return ok;
}

/* Tries @link's kind, and leaves its line 0 if that does not apply. */
static bool find(Linker *linker, Edit *edit, uint32_t line, Link *link, GError **error)
{
    SourceLine *from = &link->from;
    LinkKind kind = link->kind;
    *from = (SourceLine){ edit->old.file, 0 };
    switch (kind) {
    case LINK_WHITE_SPACE:
        from->line = hunks_old_line(edit->hunks, line);
        return true;
    case LINK_COMMENT:
        from->line = line_before_comment_change(edit, line);
        return true;
    case LINK_LINE_BREAKS:
        from->line = line_before_rewrap(edit, line);
        return true;
    case LINK_REFACTORED:
        return find_function(linker, edit, line, link, error);
    case LINK_RENAMED:
        return refactorings_find_rename(linker->refactorings, edit, line, from, error);
    case LINK_MOVED:
    case LINK_COPIED:
        return moves_find(linker->moves, edit, line, kind == LINK_COPIED, from, error);
    case LINK_EDITED:
        from->line = line_before_edit(edit, line);
        return true;
    default:
        from->line = line_least_unlike(edit, line);
        return true;
    }
}

static bool changes_behaviour(Edit *edit, uint32_t line, const Link *link)
{
    if (link->kind == LINK_WHITE_SPACE)
        return white_space_matters(edit, line, link->from.line);
    return (link->kind == LINK_MOVED || link->kind == LINK_COPIED) &&
           move_matters(edit, line, &link->from);
}

bool linker_link(Linker *linker, Edit *edit, uint32_t line, LinkKinds kinds, Link *link,
                 GError **error)
{
    /* Every kind but the first is about a line that a hunk added. */
    if (!hunks_adding(edit->hunks, line))
        kinds &= LINKS(WHITE_SPACE) | LINKS_BY_TOKENS;

    for (link->kind = LINK_WHITE_SPACE; link->kind < LINK_KIND_COUNT; link->kind++) {
        if (!(kinds >> link->kind & 1))
            continue;
        if (!find(linker, edit, line, link, error))
            return false;
        if (!link->from.line)
            continue;
        if ((kinds & LINKS_BY_TOKENS) && changes_behaviour(edit, line, link))
            link->kind = LINK_EDITED;
        return true;
    }
    *link = (Link){ .kind = linker->patchwork->commit.is_boundary ? LINK_BOUNDARY : LINK_BORN };
    return true;
}
