#include "source/branches.h"

typedef struct {
    size_t depth; /* at its #if */
    bool is_within_skipped;
    bool is_skipped; /* the present branch */
} Conditional;

void branches_init(Branches *branches)
{
    *branches = (Branches){ g_array_new(false, false, sizeof(Conditional)), false };
}

void branches_clear(Branches *branches)
{
    g_array_unref(branches->open);
}

static Conditional *innermost(const Branches *branches)
{
    GArray *open = branches->open;
    return open->len ? &g_array_index(open, Conditional, open->len - 1) : NULL;
}

static bool is_skipping(const Branches *branches)
{
    const Conditional *inner = innermost(branches);
    return inner && (inner->is_skipped || inner->is_within_skipped);
}

static void read_directive(Branches *branches, Tokens tokens, size_t depth)
{
    Slice name = tokens.items[1].text;
    Conditional *inner = innermost(branches);
    if (slice_starts(name, "if")) {
        /* What "#if 0" hides need not be code at all. */
        bool is_never = tokens.count > 2 && slice_is(tokens.items[2].text, "0");
        Conditional conditional = { depth, is_skipping(branches), is_never };
        g_array_append_val(branches->open, conditional);
    } else if (inner && slice_starts(name, "el")) {
        inner->is_skipped = depth != inner->depth;
    } else if (inner && slice_is(name, "endif")) {
        g_array_set_size(branches->open, branches->open->len - 1);
    }
}

bool branches_admit(Branches *branches, const Lexed *lexed, uint32_t line, size_t depth)
{
    if (branches->in_directive && lexed->lines[line].is_continued)
        return false;
    Tokens tokens = lexed_lines(lexed, line, line);
    while (tokens.count && tokens.items->kind == TOKEN_COMMENT)
        tokens = (Tokens){ tokens.items + 1, tokens.count - 1 };

    branches->in_directive = tokens.count && token_mark(tokens.items) == '#';
    if (branches->in_directive && tokens.count > 1)
        read_directive(branches, tokens, depth);
    return !branches->in_directive && !is_skipping(branches);
}
