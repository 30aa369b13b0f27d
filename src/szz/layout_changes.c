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

bool white_space_matters(Edit *edit, uint32_t line, uint32_t old_line)
{
    const char *language = source_language(side_source(&edit->new));
    Code code = code_of_lines(side_code(&edit->new), line, line);
    if (!language || !code.count)
        return false;
    return !code_equal(code, code_of_lines(side_code(&edit->old), old_line, old_line)) ||
           (g_str_equal(language, "Python") &&
            step_of(&edit->new, line) != step_of(&edit->old, old_line));
}

bool move_matters(Edit *edit, uint32_t line, const SourceLine *from)
{
    if (from->file.path != edit->old.file.path)
        return false;
    const Function *is_in = source_function_at(side_source(&edit->new), line);
    const Function *was_in = source_function_at(side_source(&edit->old), from->line);
    return is_in && was_in && g_str_equal(is_in->name, was_in->name) &&
           !code_equal(code_of_function(side_code(&edit->new), is_in),
                       code_of_function(side_code(&edit->old), was_in));
}
