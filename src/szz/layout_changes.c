#include "szz/layout_changes.h"

#include "szz/code.h"

/* So many tokens on either side must be the same too, or a deleted argument would pass. */
#define CONTEXT_TOKENS 2

uint32_t line_before_comment_change(Edit *edit, uint32_t line)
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

uint32_t line_before_rewrap(Edit *edit, uint32_t line)
{
    Counterparts lines = edit_counterparts(edit, line);
    if (lines.first == lines.end || !source_language(side_source(&edit->new)))
        return 0;

    Code old_file = side_code(&edit->old), new_file = side_code(&edit->new);
    Code old = code_of_lines(old_file, lines.first, lines.end - 1);
    Code code = code_of_lines(new_file, line, line);
    for (size_t at = 0; code.count && at + code.count <= old.count; at++)
        if (code_equal(widen(code, new_file),
                       widen((Code){ old.items + at, code.count }, old_file)))
            return old.items[at].line;
    return 0;
}
