/*
 * A name was renamed if, within a function or a file, it vanished, another appeared just as often,
 * and its declaration changed with it. Without the last test, calling min() in place of max()
 * would pass for a rename.
 *
 * A function was extracted if it is new and an old one now calls it, and inlined if it is gone and
 * an old one called it. Its lines may then have a parameter in place of an argument.
 */
#include "szz/refactorings.h"

#include "base/names.h"
#include "szz/code.h"

/* How often a piece of code uses each name, and whether it seems to declare it. */

typedef struct {
    uint32_t count;
    bool is_declared;
} Usage;

typedef struct {
    Names *names;
    GArray *all; /* of Usage, by name */
} Usages;

/* Words after which a name is used. After any other word, such as a type, it is being declared. */
static const char *const leading_to_a_use[] = {
    "and",   "assert", "await",  "case",   "delete", "do",     "echo",   "elif",  "else",
    "elsif", "goto",   "if",     "in",     "is",     "match",  "new",    "not",   "or",
    "raise", "return", "sizeof", "switch", "throw",  "typeof", "unless", "while", "yield",
};

static bool leads_to_a_use(const Token *token)
{
    for (size_t i = 0; i < G_N_ELEMENTS(leading_to_a_use); i++)
        if (slice_is(token->text, leading_to_a_use[i]))
            return true;
    return false;
}

static bool is_at(Code code, size_t at, const char *text)
{
    return at < code.count && slice_is(code.items[at].text, text);
}

static bool is_word(const Token *token)
{
    return token->kind == TOKEN_NAME || token->kind == TOKEN_KEYWORD;
}

static bool follows_a_type(Code code, size_t at)
{
    size_t before = at;
    while (before > 0 && (is_at(code, before - 1, "*") || is_at(code, before - 1, "$")))
        before--;
    const Token *word = before ? &code.items[before - 1] : NULL;
    if (!word || word->line != code.items[at].line || !is_word(word) || leads_to_a_use(word))
        return false;

    /* "struct frame" uses a name, and so does "= count * size". */
    if (slice_is(word->text, "struct") || slice_is(word->text, "union") ||
        slice_is(word->text, "enum"))
        return is_at(code, at + 1, "{");
    const Token *earlier = before > 1 ? word - 1 : NULL;
    return !earlier || (is_word(earlier) ? !leads_to_a_use(earlier)
                                         : earlier->line < word->line ||
                                               !strchr("=+-*/%[?", earlier->text.data[0]));
}

/* Languages without declarations declare a variable by assigning to it. */
static bool is_assigned(Code code, size_t at)
{
    size_t sign = at + 1 + is_at(code, at + 1, ":");
    bool is_member = at > 0 && (is_at(code, at - 1, ".") || is_at(code, at - 1, ">"));
    return !is_member &&
           (is_at(code, at + 1, ":=") || (is_at(code, sign, "=") && !is_at(code, sign + 1, "=")));
}

static bool is_in_signature(const Source *source, const Token *token)
{
    const Function *function = source_function_at(source, token->line);
    return function && function->name_line == token->line && function->last_line > token->line;
}

/* @code is part of @source. */
static Usages *usages_new(const Source *source, Code code)
{
    Usages *usages = g_new(Usages, 1);
    *usages = (Usages){ names_new(), g_array_new(false, true, sizeof(Usage)) };
    for (size_t at = 0; at < code.count; at++) {
        if (code.items[at].kind != TOKEN_NAME)
            continue;
        uint32_t id = names_add(usages->names, code.items[at].text);
        g_array_set_size(usages->all, names_count(usages->names));

        Usage *usage = &g_array_index(usages->all, Usage, id);
        usage->count++;
        usage->is_declared = usage->is_declared || follows_a_type(code, at) ||
                             is_assigned(code, at) || is_in_signature(source, &code.items[at]);
    }
    return usages;
}

static void usages_free(Usages *usages)
{
    names_free(usages->names);
    g_array_unref(usages->all);
    g_free(usages);
}

static Usage usages_of(const Usages *usages, Slice name)
{
    uint32_t id = names_find(usages->names, name);
    return id == ID_NONE ? (Usage){ 0 } : g_array_index(usages->all, Usage, id);
}

/* Renames, extractions and inlinings. */

/* Longer functions are generated ones, and comparing them line by line would be quadratic. */
#define MAX_FUNCTION_LINES 2000

typedef struct {
    Edit *edit;
    const Function *function;
    Code call; /* the line that calls the extracted or inlined function */
    bool is_caller;
} Donor;

struct Refactorings {
    CommitEdits *edits;
    GHashTable *counted; /* by Function, or by Side for a whole file */

    /* Where the lines of the new function that was last asked about may have come from. */
    const Function *receiver;
    GArray *donors; /* of Donor */
    bool is_moved_whole;
};

Refactorings *refactorings_new(CommitEdits *edits)
{
    Refactorings *self = g_new0(Refactorings, 1);
    self->edits = edits;
    self->counted = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)usages_free);
    self->donors = g_array_new(false, false, sizeof(Donor));
    return self;
}

void refactorings_free(Refactorings *self)
{
    g_hash_table_unref(self->counted);
    g_array_unref(self->donors);
    g_free(self);
}

/* Of @function or, with NULL, of the whole file. */
static const Usages *usages_in(Refactorings *self, Side *side, const Function *function)
{
    const void *key = function ? (const void *)function : side;
    Usages *usages = g_hash_table_lookup(self->counted, key);
    if (!usages) {
        Code code = function ? code_of_function(side_code(side), function) : side_code(side);
        usages = usages_new(side_source(side), code);
        g_hash_table_insert(self->counted, (void *)key, usages);
    }
    return usages;
}

typedef enum {
    SWAP_NONE,
    SWAP_OF_USES,
    SWAP_OF_DECLARATION, /* of a name that occurs just once, which proves nothing by itself */
    SWAP_OF_BOTH,
} Swap;

static Swap find_swap(const Usages *old, const Usages *new, Slice old_name, Slice new_name)
{
    Usage was = usages_of(old, old_name), is = usages_of(new, new_name);
    if (!was.count || was.count != is.count || usages_of(new, old_name).count ||
        usages_of(old, new_name).count)
        return SWAP_NONE;
    if (!was.is_declared || !is.is_declared)
        return SWAP_OF_USES;
    return was.count > 1 ? SWAP_OF_BOTH : SWAP_OF_DECLARATION;
}

static Swap swap_in_file(Refactorings *self, Edit *edit, Slice old_name, Slice new_name)
{
    return find_swap(usages_in(self, &edit->old, NULL), usages_in(self, &edit->new, NULL), old_name,
                     new_name);
}

static bool check_rename(Refactorings *self, Edit *edit, const Token *old, const Token *new,
                         bool *is_rename, GError **error)
{
    const Function *was_in = source_function_at(side_source(&edit->old), old->line);
    const Function *is_in = source_function_at(side_source(&edit->new), new->line);
    Swap swap = swap_in_file(self, edit, old->text, new->text);
    *is_rename = swap == SWAP_OF_BOTH ||
                 (was_in && is_in &&
                  find_swap(usages_in(self, &edit->old, was_in), usages_in(self, &edit->new, is_in),
                            old->text, new->text) == SWAP_OF_BOTH);
    if (*is_rename || swap == SWAP_NONE)
        return true;

    /* The declaration and its uses may be in different files of the commit. */
    const GPtrArray *sources = commit_edits_sources(self->edits, error);
    for (unsigned i = 0; sources && i < sources->len && !*is_rename; i++) {
        Swap other = swap_in_file(self, sources->pdata[i], old->text, new->text);
        *is_rename = other != SWAP_NONE && other != swap;
    }
    return sources != NULL;
}

bool refactorings_find_rename(Refactorings *self, Edit *edit, uint32_t line, SourceLine *from,
                              GError **error)
{
    Counterparts lines = edit_counterparts(edit, line);
    if (lines.first == lines.end || !source_language(side_source(&edit->new)))
        return true;

    Code new = code_of_lines(side_code(&edit->new), line, line);
    for (uint32_t at = lines.first; at<lines.end &&new.count> 0 && !from->line; at++) {
        Code old = code_of_lines(side_code(&edit->old), at, at);
        bool is_rename = code_same_shape(old, new) && !code_equal(old, new);
        for (size_t i = 0; is_rename && i < new.count; i++)
            if (!slice_equal(old.items[i].text, new.items[i].text) &&
                !check_rename(self, edit, &old.items[i], &new.items[i], &is_rename, error))
                return false;
        from->line = is_rename ? at : 0;
    }
    return true;
}

/* The line of @function that uses @name; empty if there is none. */
static Code find_call(Side *side, const Function *function, const char *name)
{
    Code code = function ? code_of_function(side_code(side), function) : (Code){ 0 };
    const Token *use = code_find(code, slice_of(name));
    return use ? code_of_lines(code, use->line, use->line) : (Code){ 0 };
}

static void add_donor(Refactorings *self, Donor donor)
{
    if (donor.function->last_line - donor.function->first_line < MAX_FUNCTION_LINES)
        g_array_append_val(self->donors, donor);
}

static bool was_moved_from(Refactorings *self, Edit *edit, Edit *source)
{
    const Function *old = side_function(&source->old, self->receiver->name);
    if (old && hunks_removing(source->hunks, old->name_line) &&
        code_equal(code_of_function(side_code(&source->old), old),
                   code_of_function(side_code(&edit->new), self->receiver)))
        add_donor(self, (Donor){ .edit = source, .function = old });
    return self->donors->len > 0;
}

static void add_callers_or_callees(Refactorings *self, Edit *edit)
{
    const char *name = self->receiver->name;
    const Function *before = side_function(&edit->old, name);
    const GArray *functions = source_functions(side_source(&edit->old));
    for (unsigned i = 0; i < functions->len; i++) {
        const Function *old = &g_array_index(functions, Function, i);
        const Function *now = side_function(&edit->new, old->name);
        Code extraction = find_call(&edit->new, before ? NULL : now, name);
        Code inlining = find_call(&edit->old, now ? NULL : before, old->name);
        if (extraction.count || inlining.count)
            add_donor(self, (Donor){ edit, old, extraction.count ? extraction : inlining,
                                     extraction.count > 0 });
    }
}

static bool find_donors(Refactorings *self, Edit *edit, GError **error)
{
    g_array_set_size(self->donors, 0);
    self->is_moved_whole = was_moved_from(self, edit, edit);
    if (!self->is_moved_whole && !side_function(&edit->old, self->receiver->name)) {
        const GPtrArray *sources = commit_edits_sources(self->edits, error);
        if (!sources)
            return false;
        for (unsigned i = 0; i < sources->len && !self->is_moved_whole; i++)
            self->is_moved_whole = was_moved_from(self, edit, sources->pdata[i]);
    }
    if (!self->is_moved_whole &&
        source_functions(side_source(&edit->old))->len < MAX_FUNCTION_LINES)
        add_callers_or_callees(self, edit);
    return true;
}

/* The number of equal names; or 0, if the caller's side has another that the call does not pass. */
static size_t names_in_common(const Donor *donor, Code new, Code old)
{
    size_t equal = 0;
    for (size_t i = 0; i < new.count; i++) {
        if (slice_equal(new.items[i].text, old.items[i].text))
            equal += new.items[i].kind == TOKEN_NAME;
        else if (!code_find(donor->call, (donor->is_caller ? old : new).items[i].text))
            return 0;
    }
    return equal;
}

static void find_in_donors(const Refactorings *self, Code code, SourceLine *from)
{
    size_t best = 0;
    for (unsigned i = 0; i < self->donors->len; i++) {
        const Donor *donor = &g_array_index(self->donors, Donor, i);
        for (uint32_t at = donor->function->name_line + 1; at <= donor->function->last_line; at++) {
            Code old = code_of_lines(side_code(&donor->edit->old), at, at);
            size_t score = hunks_removing(donor->edit->hunks, at) && code_same_shape(code, old)
                               ? names_in_common(donor, code, old)
                               : 0;
            if (score > best) {
                best = score;
                *from = (SourceLine){ donor->edit->old.file, at };
            }
        }
    }
}

bool refactorings_find_function(Refactorings *self, Edit *edit, uint32_t line, SourceLine *from,
                                bool *is_moved_whole, GError **error)
{
    const Function *function = source_function_at(side_source(&edit->new), line);
    Code code = code_of_lines(side_code(&edit->new), line, line);
    if (!function || !code.count)
        return true;
    if (function != self->receiver) {
        self->receiver = function;
        if (!find_donors(self, edit, error))
            return false;
    }

    *is_moved_whole = self->is_moved_whole;
    if (self->is_moved_whole) {
        const Donor *donor = &g_array_index(self->donors, Donor, 0);
        Code old = code_of_function(side_code(&donor->edit->old), donor->function);
        ptrdiff_t offset = code.items - code_of_function(side_code(&edit->new), function).items;
        *from = (SourceLine){ donor->edit->old.file, old.items[offset].line };
    } else {
        find_in_donors(self, code, from);
    }
    return true;
}
