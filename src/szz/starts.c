#include "szz/starts.h"

#include "git/tree.h"

/* The block around an addition may be a whole class or table, which says nothing of the bug. */
#define MAX_BLOCK_LINES 400

typedef struct {
    Chains *chains;
    const StartRules *rules;
    Patchwork *undoing; /* the fix in reverse: links lead from removed lines to added ones */
    Linker *linker;
} Finder;

/* Comments that tools obey. */
static bool is_directive(Slice line)
{
    return slice_starts(line, "#!") || slice_starts(line, "//go:");
}

static bool is_wanted(const StartRules *rules, Side *parent, uint32_t line)
{
    return (!rules->only_code || source_line_has_code(side_source(parent), line) ||
            is_directive(blob_line(parent->blob, line))) &&
           (!rules->no_imports || !source_line_is_import(side_source(parent), line));
}

/* @edit is NULL if the rules leave no line out. */
static bool add_removed(Finder *finder, const FileVersion *file, Edit *edit, const Hunk *hunk,
                        GError **error)
{
    for (uint32_t line = hunk->old_start; line < hunk->old_start + hunk->old_count; line++) {
        Link link = { 0 };
        if (edit && !is_wanted(finder->rules, &edit->new, line))
            continue;
        if (edit &&
            (!job_check(finder->undoing->job, error) ||
             !linker_link(finder->linker, edit, line, finder->rules->cosmetic, &link, error)))
            return false;
        if (!link_kind_reason(link.kind))
            chains_add(finder->chains, &(SourceLine){ *file, line }, false);
    }
    return true;
}

static void add_blocks(Finder *finder, Edit *edit, const Hunks *hunks)
{
    Side *parent = &edit->new;
    g_autofree bool *is_near = g_new0(bool, parent->blob->line_count + 1);
    for (uint32_t i = 0; i < hunks->count; i++) {
        const Hunk *hunk = &hunks->items[i];
        uint32_t first, last;
        if (hunk->old_count == 0 && side_has_code(&edit->old, hunk->new_start, hunk->new_count) &&
            source_block_around(side_source(parent), hunk->old_start, &first, &last) &&
            last - first < MAX_BLOCK_LINES)
            for (uint32_t line = first; line <= MIN(last, parent->blob->line_count); line++)
                is_near[line] = true;
    }

    for (uint32_t line = 1; line <= parent->blob->line_count; line++)
        if (is_near[line] && !hunks_removing(hunks, line) && is_wanted(finder->rules, parent, line))
            chains_add(finder->chains, &(SourceLine){ parent->file, line }, true);
}

static bool add_file(Finder *finder, const Change *change, FixSize *size, GError **error)
{
    Patchwork *undoing = finder->undoing;
    size->added += !change->old_path;
    if (!change->old_path)
        return true;

    const Hunks *hunks =
        hunks_between(undoing->repo, &change->old_blob, &change->new_blob, DIFF_EXACT, error);
    if (!hunks || hunks->is_binary)
        return hunks != NULL;

    const StartRules *rules = finder->rules;
    FileVersion file = { *commit_parent(&undoing->commit, 0), change->old_path, change->old_blob };
    bool needs_text = rules->cosmetic || rules->only_code || rules->no_imports || rules->blocks;
    Edit *edit = needs_text ? patchwork_edit(undoing, &file, error) : NULL;
    if (needs_text && !edit)
        return false;

    for (uint32_t i = 0; i < hunks->count; i++) {
        size->removed += hunks->items[i].old_count;
        size->added += hunks->items[i].new_count;
        if (!add_removed(finder, &file, edit, &hunks->items[i], error))
            return false;
    }
    if (rules->blocks)
        add_blocks(finder, edit, hunks);
    return true;
}

bool starts_find(Chains *chains, Repo *repo, const Oid *fix, const StartRules *rules, FixSize *size,
                 Job *job, GError **error)
{
    g_autoptr(Patchwork) undoing = patchwork_new_reversed(repo, fix, job, error);
    const GArray *changes = undoing ? patchwork_changes(undoing, error) : NULL;
    if (!changes)
        return false;

    g_autoptr(Linker) linker = linker_new(undoing);
    Finder finder = { chains, rules, undoing, linker };
    for (unsigned i = 0; i < changes->len; i++)
        if (!job_check(job, error) ||
            !add_file(&finder, &g_array_index(changes, Change, i), size, error))
            return false;
    return true;
}
