#include "ui/panes/source_blame.h"

#include "base/date.h"
#include "szz/annotation.h"

/* The code comes first: each of these shows only beside 80 cells of it. */
#define WIDTH_FOR_YEAR 96
#define WIDTH_FOR_AUTHOR 116

#define YEAR_CELLS 4
#define AUTHOR_CELLS 16

struct Blame {
    Annotation *annotation;
    int64_t oldest, newest; /* of the commits that wrote the file's lines */
};

Blame *blame_new(Repo *repo, const FileVersion *file, Job *job, GError **error)
{
    Blame blame = { annotation_new(repo, file, WHOLE_FILE, 1, job, error), INT64_MAX, INT64_MIN };
    if (!blame.annotation)
        return NULL;

    for (size_t row = 0; row < blame.annotation->chains->len; row++) {
        const CommitInfo *info = blame_commit(&blame, row);
        if (!oid_is_uncommitted(&info->oid)) {
            blame.oldest = MIN(blame.oldest, info->author_time);
            blame.newest = MAX(blame.newest, info->author_time);
        }
    }
    return g_memdup2(&blame, sizeof blame);
}

void blame_free(Blame *blame)
{
    annotation_free(blame->annotation);
    g_free(blame);
}

const SourceLine *blame_origin(const Blame *blame, size_t row)
{
    return &chain_step(chains_at(blame->annotation->chains, row), 0)->at;
}

const CommitInfo *blame_commit(const Blame *blame, size_t row)
{
    return commit_book_get(blame->annotation->commits, &blame_origin(blame, row)->file.commit);
}

/* Each shade has a third of the time from the file's oldest line to its newest. */
static Role shade_of(const Blame *blame, const CommitInfo *info)
{
    if (oid_is_uncommitted(&info->oid) || oid_equal(&info->oid, &blame->annotation->file.commit))
        return ROLE_ORIGIN;

    double third = ((double)blame->newest - (double)blame->oldest) / 3;
    double age = (double)blame->newest - (double)info->author_time;
    return age <= third ? ROLE_RECENT : age <= 2 * third ? ROLE_MIDDLE_AGED : ROLE_OLD;
}

static void add_columns(const Pane *pane, Role role, const char *commit, const char *year,
                        const char *author, Row *out)
{
    row_add_field(out, role, commit, OID_SHORT_SIZE);
    if (pane->width >= WIDTH_FOR_YEAR)
        row_printf(out, role, " %-*.*s", YEAR_CELLS, YEAR_CELLS, year);
    if (pane->width >= WIDTH_FOR_AUTHOR) {
        row_add(out, role, slice_of(" "));
        row_add_field(out, ROLE_MUTED, author, AUTHOR_CELLS);
    }
}

void blame_add_gutter(const Blame *blame, const Pane *pane, size_t row, Row *out)
{
    if (!blame) {
        add_columns(pane, ROLE_MUTED, row == pane->cursor && pane->task ? "blaming" : "", "", "",
                    out);
        return;
    }

    const CommitInfo *info = blame_commit(blame, row);
    Role shade = shade_of(blame, info);
    if (row > pane->top && row != pane->cursor && info == blame_commit(blame, row - 1))
        add_columns(pane, shade, "   .", "", "", out);
    else if (oid_is_uncommitted(&info->oid))
        add_columns(pane, shade, "edited", "", "", out);
    else
        add_columns(pane, shade, oid_short(&info->oid).text, date_day(info->author_time).text,
                    info->author, out);
}
