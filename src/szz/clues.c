#include "szz/clues.h"

#include "git/unfetched.h"
#include "source/test_path.h"
#include "szz/blind.h"
#include "szz/digest.h"

#define NEAR_LINES 3
#define MOST_SITES 12
#define MOST_ASIDE_SITES 3
#define MOST_CLUES 1500
#define MOST_FUNCTION_LINES 600

static bool is_document(const char *path)
{
    static const char *const patterns[] = {
        "*.md",      "*.rst",    "*.adoc", "*NEWS*", "*ChangeLog*",     "*CHANGELOG*",
        "*CHANGES*", "AUTHORS*", "doc/*",  "docs/*", "Documentation/*", "man/*",
        "*/man/*",   "*.?.xml",  "*.?.in", "*.man",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++)
        if (g_pattern_match_simple(patterns[i], path))
            return true;
    return false;
}

static bool is_product(const Change *change)
{
    return !is_document(change_path(change)) && !path_is_test(change_path(change));
}

static void site_clear(void *data)
{
    Site *site = data;
    g_free(site->roles);
    g_array_unref(site->functions);
}

static void clue_clear(void *data)
{
    g_free(((Clue *)data)->name);
}

void clues_free(Clues *clues)
{
    g_array_unref(clues->sites);
    g_ptr_array_unref(clues->paths);
    g_array_unref(clues->all);
    idmap_free(clues->places);
    g_free(clues->message);
    g_clear_pointer(&clues->undoing, commit_edits_free);
    g_free(clues);
}

static Clue *clue_for(const Clues *clues, uint32_t print)
{
    uint32_t place = idmap_get(clues->places, print);
    return place == ID_NONE ? NULL : clues_at(clues, place);
}

static void add_clue(Clues *clues, uint32_t print, Slice name, ClueRole role)
{
    if (print && !clue_for(clues, print) && clues->all->len < MOST_CLUES) {
        idmap_set(clues->places, print, clues->all->len);
        g_array_append_val(clues->all, ((Clue){ print, 0, name.len ? slice_dup(name) : NULL }));
    }
    if (clue_for(clues, print))
        clue_for(clues, print)->roles |= 1U << role;
}

static void add_names(Clues *clues, Slice text, ClueRole role)
{
    for (Slice name; name_next(&text, &name);)
        add_clue(clues, print_of_name(name), name, role);
}

/* Comments are left out, unless the line has nothing else. */
static void add_names_of_line(Clues *clues, Side *side, uint32_t line, ClueRole role)
{
    Tokens tokens = source_tokens(side_source(side), line, line);
    bool has_code = false;
    for (size_t i = 0; i < tokens.count; i++) {
        if (tokens.items[i].kind != TOKEN_COMMENT) {
            add_names(clues, tokens.items[i].text, role);
            has_code = true;
        }
    }
    if (!has_code)
        add_names(clues, blob_line(side->blob, line), role);
}

static bool is_code(const Site *site, uint32_t line)
{
    return source_line_has_code(side_source(site->side), line);
}

static void mark(Site *site, uint32_t line, LineRole role)
{
    if (!site->is_aside)
        site->roles[line] |= (uint16_t)(1U << role);
    else if (role == LINE_REMOVED || role == LINE_NEAR)
        site->roles[line] = 1U << LINE_ASIDE;
}

static void mark_code(Site *site, Range range, LineRole role)
{
    for (uint32_t line = range.first; range.last - range.first < MOST_FUNCTION_LINES &&
                                      line <= MIN(range.last, site->side->blob->line_count);
         line++)
        if (is_code(site, line))
            mark(site, line, role);
}

/* Marks the code from @line on, in the direction of @step, as near. A lone brace tells nothing. */
static void mark_near(Site *site, uint32_t line, int step, bool is_above_insertion)
{
    for (int seen = 0; seen < NEAR_LINES && line >= 1 && line <= site->side->blob->line_count;
         line += (uint32_t)step) {
        if (!is_code(site, line) || slice_trim(blob_line(site->side->blob, line)).len < 2)
            continue;
        mark(site, line, LINE_NEAR);
        if (!seen++ && is_above_insertion)
            mark(site, line, LINE_ABOVE);
    }
}

static void mark_around(Site *site, const Hunk *hunk)
{
    const Source *source = side_source(site->side);
    mark_near(site, hunk->old_start - 1, -1, !hunk->old_count);
    mark_near(site, hunk->old_start + hunk->old_count, 1, false);
    if (site->is_aside)
        return;

    Range block;
    if (source_block_around(source, hunk->old_start, &block.first, &block.last))
        mark_code(site, block, LINE_BLOCK);

    const Function *function = source_function_at(source, hunk->old_start);
    if (function && !hunk->old_count && function->first_line == hunk->old_start)
        function = NULL;
    if (function && !site_line_is(site, function->name_line, LINE_SIGNATURE)) {
        Range range = { function->first_line, function->last_line };
        mark(site, function->name_line, LINE_SIGNATURE);
        mark_code(site, range, LINE_FUNCTION);
        g_array_append_val(site->functions, range);
    }
}

static bool changes_code(Edit *edit, const Hunk *hunk)
{
    return side_has_code(&edit->new, hunk->old_start, hunk->old_count) ||
           side_has_code(&edit->old, hunk->new_start, hunk->new_count);
}

/* Comments and blank lines count only in a file where nothing else changes. */
static void read_hunks(Clues *clues, Site *site, Edit *edit)
{
    bool has_any_code = false;
    for (uint32_t i = 0; i < site->hunks->count; i++)
        has_any_code |= changes_code(edit, &site->hunks->items[i]);

    for (uint32_t i = 0; i < site->hunks->count; i++) {
        const Hunk *hunk = &site->hunks->items[i];
        if (has_any_code && !changes_code(edit, hunk))
            continue;
        for (uint32_t line = hunk->old_start; line < hunk->old_start + hunk->old_count; line++) {
            if (has_any_code && !is_code(site, line))
                continue;
            mark(site, line, LINE_REMOVED);
            if (!site->is_aside)
                add_names_of_line(clues, &edit->new, line, CLUE_KEPT);
        }
        for (uint32_t line = hunk->new_start;
             !site->is_aside && line < hunk->new_start + hunk->new_count; line++)
            if (!has_any_code || source_line_has_code(side_source(&edit->old), line))
                add_names_of_line(clues, &edit->old, line, CLUE_KEPT);
        mark_around(site, hunk);
    }
}

/* The names of the changed code are known by now, and those whose counts change are sorted out. */
static void read_digest(Clues *clues, const Digest *digest)
{
    for (uint32_t i = 0; i < digest->gained + digest->lost; i++) {
        uint32_t print = digest->prints[i].hash;
        if (print_is_line(print) || clue_for(clues, print))
            add_clue(clues, print, slice_of(""), i < digest->gained ? CLUE_GAINED : CLUE_LOST);
        if (clue_for(clues, print))
            clue_for(clues, print)->roles &= ~CLUES(KEPT);
    }
}

static bool add_site(Clues *clues, const Change *change, bool is_aside, GError **error)
{
    Repo *repo = clues->undoing->repo;
    FileVersion file = { clues->parent, change->old_path, change->old_blob };
    const Digest *digest = digest_between(repo, &change->old_blob, &change->new_blob, error);
    const Hunks *hunks = digest ? hunks_between(repo, &change->old_blob, &change->new_blob,
                                                DIFF_IGNORE_WHITE_SPACE, error)
                                : NULL;
    if (hunks && !hunks->count)
        hunks = hunks_between(repo, &change->old_blob, &change->new_blob, DIFF_EXACT, error);
    if (!hunks || hunks->is_binary || !hunks->count)
        return hunks != NULL;

    Edit *edit = commit_edits_of_file(clues->undoing, &file, error);
    if (!edit)
        return false;
    Site site = { file,
                  is_aside,
                  hunks,
                  &edit->new,
                  edit->old.blob,
                  g_new0(uint16_t, edit->new.blob->line_count + 2),
                  g_array_new(false, false, sizeof(Range)) };
    for (uint32_t i = 0; i < hunks->count; i++)
        clues->removes |= hunks->items[i].old_count > 0;
    read_hunks(clues, &site, edit);
    g_array_append_val(clues->sites, site);

    if (!is_aside)
        read_digest(clues, digest);
    return true;
}

static void read_surroundings(Clues *clues, Site *site)
{
    const GArray *functions = source_functions(side_source(site->side));
    for (unsigned i = 0; i < functions->len; i++) {
        const Function *function = &g_array_index(functions, Function, i);
        const Clue *clue = clue_for(clues, print_of_name(slice_of(function->name)));
        Range range = { function->first_line, function->last_line };
        if (site_line_is(site, function->name_line, LINE_SIGNATURE)) {
            add_names(clues, slice_of(function->name), CLUE_FUNCTION);
            continue;
        }
        if (!clue)
            continue;
        if (clue->roles & CLUES(MESSAGE))
            mark_code(site, range, LINE_NAMED);
        if (clue->roles & CLUES_CHANGED)
            mark_code(site, range, LINE_CALLED);
    }

    for (uint32_t line = 1; line <= site->side->blob->line_count; line++)
        if (site_line_is(site, line, LINE_NEAR) || site_line_is(site, line, LINE_SIGNATURE))
            add_names_of_line(clues, site->side, line, CLUE_NEAR);
}

/* Only what could not be plain English is taken for a name. */
static void read_message(Clues *clues)
{
    for (Slice rest = slice_of(clues->message), name; name_next(&rest, &name);) {
        bool is_name =
            !g_ascii_isdigit(name.data[0]) && (slice_starts(rest, "(") || name_stands_out(name));
        if (is_name || clue_for(clues, print_of_name(name)))
            add_clue(clues, print_of_name(name), name, CLUE_MESSAGE);
    }
}

static bool add_sites(Clues *clues, const GArray *changes, GError **error)
{
    bool has_product = false;
    for (unsigned i = 0; i < changes->len; i++)
        has_product |= g_array_index(changes, Change, i).old_path &&
                       is_product(&g_array_index(changes, Change, i));

    unsigned room[] = { MOST_SITES, MOST_ASIDE_SITES };
    for (unsigned i = 0; i < changes->len; i++) {
        const Change *change = &g_array_index(changes, Change, i);
        bool is_aside = has_product && !is_product(change);
        g_ptr_array_add(clues->paths,
                        (char *)(change->old_path ? change->old_path : change->new_path));

        clues->unread += change->old_path && !is_aside && !room[is_aside];
        if (!change->old_path || !room[is_aside] ||
            (is_aside && change_is_passed_over(clues->undoing->repo, change, clues->undoing->job)))
            continue;

        unsigned before = clues->sites->len;
        if (!job_check(clues->undoing->job, error) || !add_site(clues, change, is_aside, error))
            return false;
        room[is_aside] -= clues->sites->len - before;
    }
    return true;
}

Clues *clues_find(Repo *repo, const CommitInfo *fix, Job *job, GError **error)
{
    g_autoptr(Clues) clues = g_new0(Clues, 1);
    clues->message = message_blind(fix->message);
    clues->sites = g_array_new(false, false, sizeof(Site));
    g_array_set_clear_func(clues->sites, site_clear);
    clues->paths = g_ptr_array_new();
    clues->all = g_array_new(false, false, sizeof(Clue));
    g_array_set_clear_func(clues->all, clue_clear);
    clues->places = idmap_new();

    clues->undoing = commit_edits_new_reversed(repo, &fix->oid, job, error);
    const GArray *changes = clues->undoing ? commit_edits_changes(clues->undoing, error) : NULL;
    if (!changes)
        return NULL;
    clues->parent = *commit_parent(&clues->undoing->commit, 0);
    if (!add_sites(clues, changes, error))
        return NULL;

    read_message(clues);
    for (unsigned i = 0; i < clues->sites->len; i++)
        if (!clues_site(clues, i)->is_aside)
            read_surroundings(clues, clues_site(clues, i));
    return g_steal_pointer(&clues);
}
