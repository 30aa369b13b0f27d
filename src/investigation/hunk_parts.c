#include "investigation/hunk_parts.h"

#include "base/idmap.h"
#include "szz/code.h"

#define MOST_VALUE_TOKENS 6
#define MOST_DEFINED_NAMES 40

/* How far above a line the head of the table or class that holds it is looked for. */
#define MOST_HEAD_DISTANCE 3000

static Code code_in(const GArray *tokens)
{
    return (Code){ (const Token *)(void *)tokens->data, tokens->len };
}

static GArray *tokens_new(void)
{
    return g_array_new(false, false, sizeof(Token));
}

static bool is_mark(const Token *token, const char *marks)
{
    return token->kind == TOKEN_PUNCTUATION && token->text.data[0] &&
           strchr(marks, token->text.data[0]);
}

static bool is_in(const ParsedFile *file, const char *language)
{
    return g_strcmp0(source_language(file->source), language) == 0;
}

/* Layout. */

static size_t indentation(const ParsedFile *file, uint32_t line)
{
    Slice text = blob_line(file->blob, line);
    return text.len - slice_trim_start(text).len;
}

static bool starts_line(Code code, size_t at)
{
    return !at || code.items[at - 1].line != code.items[at].line;
}

/* In Python, and for a preprocessor, layout is meaning: the same tokens must start the lines. */
static bool is_same_code(const ParsedFile *old_file, Code old, const ParsedFile *new_file, Code new)
{
    const char *language = source_language(old_file->source);
    if (!language || !code_equal(old, new))
        return false;

    bool is_free_form = g_strv_contains(
        (const char *const[]){ "C", "C++", "C#", "Java", "Rust", "PHP", NULL }, language);
    bool is_indented = !is_free_form && !is_in(old_file, "Go") && !is_in(old_file, "JavaScript") &&
                       !is_in(old_file, "TypeScript");
    for (size_t i = 0; i < old.count; i++) {
        bool is_in_directive =
            i && slice_starts(slice_trim(blob_line(old_file->blob, old.items[i - 1].line)), "#");
        if ((!is_free_form || is_in_directive) && starts_line(old, i) != starts_line(new, i))
            return false;
        if (is_indented && starts_line(new, i) &&
            indentation(old_file, old.items[i].line) != indentation(new_file, new.items[i].line))
            return false;
    }
    return true;
}

bool files_differ_in_layout(const ParsedFile *old, const ParsedFile *new)
{
    if (old->is_opaque || new->is_opaque)
        return false;
    g_autoptr(GArray) before = code_collect(old->source);
    g_autoptr(GArray) after = code_collect(new->source);
    return is_same_code(old, code_in(before), new, code_in(after));
}

/* The other kinds of edit. */

static void find_changed(PartSide *side, const PartSide *other)
{
    g_autoptr(IdMap) counts = idmap_new();
    for (unsigned i = 0; i < other->code->len; i++) {
        uint64_t print = token_print(token_at(other->code, i));
        uint32_t count = idmap_get(counts, print);
        idmap_set(counts, print, count == ID_NONE ? 1 : count + 1);
    }
    for (unsigned i = 0; i < side->code->len; i++) {
        const Token *token = token_at(side->code, i);
        uint32_t count = idmap_get(counts, token_print(token));
        if (count && count != ID_NONE)
            idmap_set(counts, token_print(token), count - 1);
        else if (!token_is_style(token))
            g_array_append_vals(side->changed, token, 1);
    }
}

/* Whether @at is past the "def" of a Python function, and before its body. */
static bool is_in_signature(const PartSide *side, const Token *at)
{
    if (!side->function || !is_in(side->file, "Python") || at->line < side->function->name_line)
        return false;
    Tokens head = source_tokens(side->file->source, side->function->name_line, at->line);
    int depth = 0;
    for (const Token *token = head.items; token->text.data < at->text.data; token++) {
        depth += is_mark(token, "([{") - is_mark(token, ")]}");
        if (!depth && is_mark(token, ":"))
            return false;
    }
    return true;
}

/* The place after the type hint that starts at @at; or @at, if none does. */
static unsigned skip_type_hint(const PartSide *side, unsigned at)
{
    const Token *token = token_at(side->code, at);
    bool is_arrow = is_mark(token, "-") && at + 1 < side->code->len && is_mark(token + 1, ">");
    if (!(is_arrow || is_mark(token, ":")) || !is_in_signature(side, token))
        return at;

    unsigned end = at + 1;
    for (int depth = 0; end < side->code->len; end++) {
        const Token *next = token_at(side->code, end);
        if (!depth && (is_mark(next, ",=):") || next->line > token->line))
            break;
        depth += is_mark(next, "([") - is_mark(next, ")]");
    }
    return end;
}

static uint64_t print_without_style(const PartSide *side)
{
    uint64_t print = 1;
    for (unsigned i = 0; i < side->code->len;) {
        unsigned past_hint = skip_type_hint(side, i);
        if (past_hint == i && !token_is_style(token_at(side->code, i)))
            print = hash_mix(print, token_print(token_at(side->code, i)));
        i = MAX(past_hint, i + 1);
    }
    return print;
}

static bool is_restyled(const HunkPart *part)
{
    const PartSide *old = &part->old, *new = &part->new;
    bool is_shifted = is_in(new->file, "Python") && old->code->len &&
                      new->code->len &&indentation(old->file, token_at(old->code, 0)->line) !=
                          indentation(new->file, token_at(new->code, 0)->line);
    return !is_shifted && print_without_style(old) == print_without_style(new);
}

static bool is_renamed(const HunkPart *part)
{
    if (!part->old.changed->len ||
        !code_same_shape(code_in(part->old.code), code_in(part->new.code)))
        return false;
    const Function *function = part->new.function;
    Tokens around = source_tokens(part->new.file->source, function ? function->first_line : 1,
                                  function ? function->last_line : UINT32_MAX);
    return !code_find(around, token_at(part->old.changed, 0)->text);
}

static bool has_name(const GArray *tokens)
{
    for (unsigned i = 0; i < tokens->len; i++)
        if (token_at(tokens, i)->kind == TOKEN_NAME)
            return true;
    return false;
}

static EditKind kind_of(const HunkPart *part)
{
    const PartSide *old = &part->old, *new = &part->new;
    if (is_same_code(old->file, code_in(old->code), new->file, code_in(new->code)))
        return EDIT_LAYOUT;
    if (is_restyled(part))
        return EDIT_STYLE;
    if (!old->code->len)
        return EDIT_ADDITION;
    if (!new->code->len)
        return EDIT_REMOVAL;
    if (is_renamed(part))
        return EDIT_RENAME;

    unsigned changed = old->changed->len + new->changed->len;
    bool is_value = changed && changed <= MOST_VALUE_TOKENS && !has_name(old->changed) &&
                    !has_name(new->changed);
    return is_value ? EDIT_VALUE : EDIT_OTHER;
}

/* Cutting. */

static void part_clear(void *data)
{
    HunkPart *part = data;
    g_array_unref(part->old.code);
    g_array_unref(part->old.changed);
    g_array_unref(part->new.code);
    g_array_unref(part->new.changed);
}

static HunkPart *part_for(GArray *parts, const char *function, ParsedFile *old, ParsedFile *new)
{
    for (unsigned i = parts->len; i-- > 0;)
        if (g_strcmp0(g_array_index(parts, HunkPart, i).function, function) == 0)
            return &g_array_index(parts, HunkPart, i);
    HunkPart part = { function,
                      { old, NULL, tokens_new(), tokens_new() },
                      { new, NULL, tokens_new(), tokens_new() } };
    g_array_append_val(parts, part);
    return &g_array_index(parts, HunkPart, parts->len - 1);
}

static void add_lines(GArray *parts, ParsedFile *old, ParsedFile *new, bool is_new, Tokens tokens)
{
    ParsedFile *file = is_new ? new : old;
    PartSide *side = NULL;
    for (const Token *token = tokens.items; token < tokens.items + tokens.count; token++) {
        if (token->kind == TOKEN_COMMENT)
            continue;
        const Function *function = source_function_at(file->source, token->line);
        if (!side || side->function != function) {
            HunkPart *part =
                part_for(parts, function ? parsed_file_name_of(file, function) : NULL, old, new);
            side = is_new ? &part->new : &part->old;
            side->function = function;
        }
        g_array_append_vals(side->code, token, 1);
    }
}

static Tokens tokens_of(const ParsedFile *file, uint32_t first, uint32_t count)
{
    return count ? source_tokens(file->source, first, first + count - 1) : (Tokens){ 0 };
}

GArray *hunk_parts(ParsedFile *old, ParsedFile *new, const Hunk *hunk)
{
    GArray *parts = g_array_new(false, false, sizeof(HunkPart));
    g_array_set_clear_func(parts, part_clear);
    add_lines(parts, old, new, true, tokens_of(new, hunk->new_start, hunk->new_count));
    add_lines(parts, old, new, false, tokens_of(old, hunk->old_start, hunk->old_count));
    if (!parts->len) {
        const Function *function = source_function_at(new->source, hunk->new_start);
        part_for(parts, function ? parsed_file_name_of(new, function) : NULL, old, new);
    }

    for (unsigned i = 0; i < parts->len; i++) {
        HunkPart *part = &g_array_index(parts, HunkPart, i);
        find_changed(&part->old, &part->new);
        find_changed(&part->new, &part->old);
        part->kind = kind_of(part);
    }
    return parts;
}

bool part_is_whole_function(const HunkPart *part)
{
    const PartSide *side = part_main_side(part);
    return (part->kind == EDIT_ADDITION || part->kind == EDIT_REMOVAL) && side->function &&
           token_at(side->code, 0)->line <= side->function->name_line &&
           token_at(side->code, side->code->len - 1)->line >= side->function->name_line;
}

bool part_is_import(const HunkPart *part)
{
    const PartSide *side = part_main_side(part);
    return side->code->len &&
           source_line_is_import(side->file->source, token_at(side->code, 0)->line) &&
           source_line_is_import(side->file->source,
                                 token_at(side->code, side->code->len - 1)->line);
}

/* What is defined outside functions. */

/* The X of "#define X 1", "static int X[] = {", "X: int = 1", "class X(Base):" or "var X int". */
static void add_defined_on(const ParsedFile *file, uint32_t line, GArray *names)
{
    Tokens tokens = source_tokens(file->source, line, line);
    bool is_first = is_in(file, "Go");
    const Token *name = NULL;
    for (const Token *token = tokens.items; token < tokens.items + tokens.count; token++) {
        if (is_mark(token, "=([{:;,") || (name && is_first))
            break;
        if (slice_is(token->text, "define"))
            is_first = true;
        else if (token->kind == TOKEN_NAME)
            name = token;
    }
    if (name && names->len < MOST_DEFINED_NAMES)
        g_array_append_val(names, name->text);
}

/* A table or a class starts on the nearest line above that is indented less. */
static void add_holders(const ParsedFile *file, uint32_t line, GArray *names)
{
    size_t depth = indentation(file, line);
    for (uint32_t at = line; depth && at > 1 && line - at < MOST_HEAD_DISTANCE;) {
        if (!source_line_has_code(file->source, --at) || indentation(file, at) >= depth)
            continue;
        bool is_lone_brace = slice_is(slice_trim(blob_line(file->blob, at)), "{");
        depth = indentation(file, at) + is_lone_brace;
        add_defined_on(file, at, names);
    }
}

static void add_defined_by(const PartSide *side, bool is_import, GArray *names)
{
    for (unsigned i = 0; is_import && i < MIN(side->changed->len, MOST_DEFINED_NAMES); i++)
        if (token_at(side->changed, i)->kind == TOKEN_NAME)
            g_array_append_vals(names, &token_at(side->changed, i)->text, 1);
    if (is_import || !side->code->len)
        return;

    add_holders(side->file, token_at(side->code, 0)->line, names);
    for (unsigned i = 0; i < side->code->len; i++)
        if (starts_line(code_in(side->code), i))
            add_defined_on(side->file, token_at(side->code, i)->line, names);
}

GArray *part_defined_names(const HunkPart *part)
{
    GArray *names = g_array_new(false, false, sizeof(Slice));
    add_defined_by(&part->new, part_is_import(part), names);
    add_defined_by(&part->old, part_is_import(part), names);
    return names;
}
