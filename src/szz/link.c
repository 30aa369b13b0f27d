#include "szz/link.h"

#include "base/idmap.h"
#include "szz/code.h"
#include "szz/likeness.h"
#include "szz/refactorings.h"

#include <math.h>

struct Linker {
    CommitEdits *edits;
    Refactorings *refactorings;
    GHashTable *old_lines[2]; /* for moves and for copies: by Edit, and under NULL the commit's */
};

/*
 * An edited line comes from the most alike of those that its own hunk removed, the nearer the
 * better, or else from a nearly equal one that another hunk removed. The thresholds are strict,
 * because a chain that ends early misleads less than one that strays into unrelated code.
 */

#define LIKE_IN_HUNK 0.5
#define LIKE_ONE_FOR_ONE 0.3 /* when the hunk replaces as many lines as it adds, at that place */
#define LIKE_ELSEWHERE 0.8
#define WEIGHT_ELSEWHERE 15

#define GUESS_IN_HUNK 0.05
#define GUESS_ELSEWHERE 0.3
#define GUESS_WEIGHT 8

/* What each line of distance takes off a likeness: enough to settle ties. */
#define DISTANCE_COST 0.002

/* This keeps the time linear when a generated file is rewritten whole. */
#define MAX_COMPARISONS_ELSEWHERE 5000000

typedef struct {
    const Edit *edit;
    Fingerprint print; /* of the new line */
    uint32_t best;
    double best_score;
} Search;

static Search search_for(const Edit *edit, uint32_t line)
{
    return (Search){ .edit = edit, .print = line_fingerprint(blob_line(edit->new.blob, line)) };
}

static void consider(Search *search, uint32_t old_line, double needed, double cost)
{
    Fingerprint print = line_fingerprint(blob_line(search->edit->old.blob, old_line));
    double likeness = fingerprint_likeness(&search->print, &print);
    if (likeness >= needed && (!search->best || likeness - cost > search->best_score)) {
        search->best = old_line;
        search->best_score = likeness - cost;
    }
}

static void consider_hunk(Search *search, uint32_t line, double needed)
{
    Counterparts old = edit_counterparts(search->edit, line);
    for (uint32_t at = old.first; at < old.end; at++)
        consider(search, at,
                 at == old.expected && old.is_one_for_one ? fmin(needed, LIKE_ONE_FOR_ONE) : needed,
                 DISTANCE_COST * fabs((double)at - old.expected));
}

static bool may_look_elsewhere(const Edit *edit, uint32_t line, uint32_t lines, unsigned weight)
{
    return (uint64_t)edit->added * lines <= MAX_COMPARISONS_ELSEWHERE &&
           line_weight(blob_line(edit->new.blob, line)) >= weight;
}

static uint32_t line_before_edit(const Edit *edit, uint32_t line)
{
    Search search = search_for(edit, line);
    consider_hunk(&search, line, LIKE_IN_HUNK);
    if (search.best || !may_look_elsewhere(edit, line, edit->removed, WEIGHT_ELSEWHERE))
        return search.best;

    for (uint32_t i = 0; i < edit->hunks->count; i++) {
        const Hunk *hunk = &edit->hunks->items[i];
        for (uint32_t at = 0; at < hunk->old_count; at++)
            consider(&search, hunk->old_start + at, LIKE_ELSEWHERE, 0);
    }
    return search.best;
}

/* A guess, as git blame makes for an ignored commit. It may well be unrelated code. */
static uint32_t line_least_unlike(const Edit *edit, uint32_t line)
{
    Search search = search_for(edit, line);
    uint32_t count = edit->old.blob->line_count;
    consider_hunk(&search, line, GUESS_IN_HUNK);
    if (search.best || !may_look_elsewhere(edit, line, count, GUESS_WEIGHT))
        return search.best;

    for (uint32_t at = 1; at <= count; at++)
        consider(&search, at, GUESS_ELSEWHERE, DISTANCE_COST * fabs((double)at - line) / count);
    return search.best;
}

/* Changes of layout leave the code the same, token for token. A line of 0 stands for none. */

/* So many tokens on either side must be the same too, or a deleted argument would pass. */
#define CONTEXT_TOKENS 2

static uint32_t line_before_comment_change(Edit *edit, uint32_t line)
{
    Counterparts old = edit_counterparts(edit, line);
    if (old.first == old.end)
        return 0;

    Code code = code_of_lines(side_code(&edit->new), line, line);
    for (uint32_t at = old.first; code.count && at < old.end; at++)
        if (code_equal(code, code_of_lines(side_code(&edit->old), at, at)))
            return at;
    return 0;
}

/* @part with its context in @whole. */
static Code widen(Code part, Code whole)
{
    size_t before = MIN((size_t)(part.items - whole.items), CONTEXT_TOKENS);
    size_t after = (size_t)(whole.items + whole.count - (part.items + part.count));
    return (Code){ part.items - before, before + part.count + MIN(after, CONTEXT_TOKENS) };
}

/* For a line that was split from others or joined with them: where its first token stood. */
static uint32_t line_before_rewrap(Edit *edit, uint32_t line, bool (*is_same)(Code, Code))
{
    Counterparts lines = edit_counterparts(edit, line);
    if (lines.first == lines.end || !source_language(side_source(&edit->new)))
        return 0;

    Code old_file = side_code(&edit->old), new_file = side_code(&edit->new);
    Code old = code_of_lines(old_file, lines.first, lines.end - 1);
    Code code = code_of_lines(new_file, line, line);
    for (size_t at = 0; code.count && at + code.count <= old.count; at++)
        if (is_same(widen(code, new_file), widen((Code){ old.items + at, code.count }, old_file)))
            return old.items[at].line;
    return 0;
}

/* Whether its language takes single and double quotes for the same. */
static bool has_equal_quotes(Side *side)
{
    static const char *const languages[] = { "JavaScript", "Python", "TypeScript", NULL };
    const char *language = source_language(side_source(side));
    return language && g_strv_contains(languages, language);
}

static size_t indentation(const Side *side, uint32_t line)
{
    Slice text = blob_line(side->blob, line);
    return text.len - slice_trim_start(text).len;
}

/* Whether @line is indented more than the code before it, as much, or less. */
static int step_of(Side *side, uint32_t line)
{
    Code before = code_of_lines(side_code(side), 1, line - 1);
    return before.count ? COMPARE(indentation(side, line),
                                  indentation(side, before.items[before.count - 1].line))
                        : 0;
}

/* For lines that are equal but for white space: whether that changed a token, or a Python block. */
static bool white_space_matters(Edit *edit, uint32_t line, uint32_t old_line)
{
    const char *language = source_language(side_source(&edit->new));
    Code code = code_of_lines(side_code(&edit->new), line, line);
    if (!language || !code.count)
        return false;
    return !code_equal(code, code_of_lines(side_code(&edit->old), old_line, old_line)) ||
           (g_str_equal(language, "Python") &&
            step_of(&edit->new, line) != step_of(&edit->old, old_line));
}

/* Whether @line stayed within its function, so that moving it reordered statements. */
static bool move_matters(Edit *edit, uint32_t line, const SourceLine *from)
{
    if (from->file.path != edit->old.file.path)
        return false;
    const Function *is_in = source_function_at(side_source(&edit->new), line);
    const Function *was_in = source_function_at(side_source(&edit->old), from->line);
    return is_in && was_in && g_str_equal(is_in->name, was_in->name) &&
           !code_equal(code_of_function(side_code(&edit->new), is_in),
                       code_of_function(side_code(&edit->old), was_in));
}

/*
 * A line was moved if the commit removed an equal one, white space aside. Short lines such as "}"
 * are equal by chance, so a match is weighed together with the equal lines around it, and must
 * reach as many letters and digits as git blame's -M and -C ask for. The heaviest match wins.
 * Boilerplate recurs by chance too, so a short line counts as copied only within a large block.
 */

#define WEIGHT_IN_FILE 20
#define WEIGHT_ACROSS_FILES 40
#define WEIGHT_OF_COPIED_BLOCK 100

/* These keep the time linear in a file of many equal lines. */
#define MAX_NEIGHBOURS 10
#define MAX_EQUAL_LINES 200

/* An old line, in a list of those with one hash. */
typedef struct {
    const Edit *edit;
    uint32_t line;
    uint32_t next;
} OldLine;

/* The old lines of some edits, by hash. */
typedef struct {
    IdMap *first;
    GArray *all;
} OldLines;

static void old_lines_free(void *data)
{
    OldLines *lines = data;
    idmap_free(lines->first);
    g_array_unref(lines->all);
    g_free(lines);
}

static void old_lines_add(OldLines *lines, const Edit *edit, bool is_copy)
{
    for (uint32_t line = edit->old.blob->line_count; line > 0; line--) {
        if (!is_copy && !hunks_removing(edit->hunks, line))
            continue;
        uint64_t hash = line_hash(blob_line(edit->old.blob, line));
        OldLine equal = { edit, line, idmap_get(lines->first, hash) };
        idmap_set(lines->first, hash, lines->all->len);
        g_array_append_val(lines->all, equal);
    }
}

/* The lines kept under @key, which are read from @edits the first time. */
static const OldLines *old_lines_of(Linker *linker, bool is_copy, const Edit *key,
                                    const Edit *const *edits, unsigned count)
{
    OldLines *lines = g_hash_table_lookup(linker->old_lines[is_copy], key);
    if (!lines) {
        lines = g_new(OldLines, 1);
        *lines = (OldLines){ idmap_new(), g_array_new(false, false, sizeof(OldLine)) };
        for (unsigned i = count; i-- > 0;)
            old_lines_add(lines, edits[i], is_copy);
        g_hash_table_insert(linker->old_lines[is_copy], (Edit *)key, lines);
    }
    return lines;
}

/* The weight of the equal lines that were moved along with @line, on one side of it. */
static unsigned weigh_neighbours(const Edit *edit, uint32_t line, const OldLine *equal,
                                 int direction)
{
    unsigned weight = 0;
    for (int distance = 1; distance <= MAX_NEIGHBOURS; distance++) {
        uint32_t new_line = line + (uint32_t)(distance * direction);
        uint32_t old_line = equal->line + (uint32_t)(distance * direction);
        Slice text = blob_line(edit->new.blob, new_line);
        if (!hunks_adding(edit->hunks, new_line) ||
            line_hash(text) != line_hash(blob_line(equal->edit->old.blob, old_line)))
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
    for (unsigned tried = 0; at != ID_NONE && tried < MAX_EQUAL_LINES; tried++) {
        const OldLine *equal = &g_array_index(lines->all, OldLine, at);
        unsigned weight = line_weight(text) + weigh_neighbours(edit, line, equal, -1) +
                          weigh_neighbours(edit, line, equal, 1);
        if (weight > best) {
            best = weight;
            *from = (SourceLine){ equal->edit->old.file, equal->line };
        }
        at = equal->next;
    }
    return best >= needed;
}

/*
 * Sets @from to the old line that @edit's new line @line is, or leaves it be. It is one that the
 * commit removed or, with @is_copy, any line of a file that the commit changed.
 */
static bool find_move(Linker *linker, const Edit *edit, uint32_t line, bool is_copy,
                      SourceLine *from, GError **error)
{
    if (find_in(old_lines_of(linker, is_copy, edit, &edit, 1), edit, line, WEIGHT_IN_FILE, is_copy,
                from))
        return true;

    const GPtrArray *sources = commit_edits_sources(linker->edits, error);
    if (sources)
        find_in(
            old_lines_of(linker, is_copy, NULL, (const Edit *const *)sources->pdata, sources->len),
            edit, line, WEIGHT_ACROSS_FILES, is_copy, from);
    return sources != NULL;
}

static const struct {
    const char *name, *reason;
} words[LINK_KIND_COUNT] = {
    [LINK_BORN] = { "born" },
    [LINK_BOUNDARY] = { "boundary" },
    [LINK_WHITE_SPACE] = { "white space", "white space" },
    [LINK_COMMENT] = { "comment", "comment" },
    [LINK_LINE_BREAKS] = { "line breaks", "white space" },
    [LINK_QUOTES] = { "quotes", "quotes" },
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

Linker *linker_new(CommitEdits *edits)
{
    Linker *linker = g_new(Linker, 1);
    *linker = (Linker){ edits, refactorings_new(edits) };
    for (size_t i = 0; i < G_N_ELEMENTS(linker->old_lines); i++)
        linker->old_lines[i] = g_hash_table_new_full(NULL, NULL, NULL, old_lines_free);
    return linker;
}

void linker_free(Linker *linker)
{
    refactorings_free(linker->refactorings);
    for (size_t i = 0; i < G_N_ELEMENTS(linker->old_lines); i++)
        g_hash_table_unref(linker->old_lines[i]);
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
        from->line = line_before_rewrap(edit, line, code_equal);
        return true;
    case LINK_QUOTES:
        if (has_equal_quotes(&edit->new))
            from->line = line_before_rewrap(edit, line, code_equal_but_for_quotes);
        return true;
    case LINK_REFACTORED:
        return find_function(linker, edit, line, link, error);
    case LINK_RENAMED:
        return refactorings_find_rename(linker->refactorings, edit, line, from, error);
    case LINK_MOVED:
    case LINK_COPIED:
        return find_move(linker, edit, line, kind == LINK_COPIED, from, error);
    case LINK_EDITED:
        from->line = line_before_edit(edit, line);
        return true;
    default:
        g_assert(kind == LINK_GUESSED);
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
    *link = (Link){ .kind = linker->edits->commit.is_boundary ? LINK_BOUNDARY : LINK_BORN };
    return true;
}
