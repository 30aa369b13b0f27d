#include "source/outline.h"

#define STILL_OPEN UINT32_MAX

uint32_t outline_open_block(Outline *outline, uint32_t line)
{
    Block block = { line, STILL_OPEN };
    g_array_append_val(outline->blocks, block);
    return outline->blocks->len - 1;
}

uint32_t outline_open_function(Outline *outline, Slice name, uint32_t first_line,
                               uint32_t name_line)
{
    Function function = { slice_dup(name), first_line, name_line, STILL_OPEN };
    g_array_append_val(outline->functions, function);
    return outline->functions->len - 1;
}

void outline_close_block(Outline *outline, uint32_t block, uint32_t line)
{
    if (block != OUTLINE_NONE)
        g_array_index(outline->blocks, Block, block).last_line = line;
}

void outline_close_function(Outline *outline, uint32_t function, uint32_t line)
{
    if (function != OUTLINE_NONE)
        g_array_index(outline->functions, Function, function).last_line = line;
}

/* For each line, the index of the last of @spans that holds it. They are in order of first line. */
static uint32_t *map_innermost(const Block *spans, uint32_t count, uint32_t line_count)
{
    uint32_t *map = g_new(uint32_t, (size_t)line_count + 1);
    g_autofree uint32_t *outer = g_new(uint32_t, (size_t)count + 1);
    uint32_t inner = OUTLINE_NONE;
    for (uint32_t line = 0, next = 0; line <= line_count; line++) {
        for (; next < count && spans[next].first_line <= line; next++) {
            outer[next] = inner;
            inner = next;
        }
        while (inner != OUTLINE_NONE && spans[inner].last_line < line)
            inner = outer[inner];
        map[line] = inner;
    }
    return map;
}

static void map_blocks(Outline *outline, uint32_t line_count)
{
    g_autofree Block *spans = g_new(Block, (size_t)outline->blocks->len + 1);
    for (uint32_t i = 0; i < outline->blocks->len; i++) {
        Block *block = &g_array_index(outline->blocks, Block, i);
        block->last_line = MIN(block->last_line, line_count);
        /* The gap before its first line is outside it. */
        spans[i] = (Block){ block->first_line + 1, block->last_line };
    }
    outline->block_before = map_innermost(spans, outline->blocks->len, line_count);
}

static int compare_functions(const void *left, const void *right)
{
    const Function *a = left, *b = right;
    return a->first_line != b->first_line ? COMPARE(a->first_line, b->first_line)
                                          : COMPARE(b->last_line, a->last_line);
}

static void map_functions(Outline *outline, uint32_t line_count)
{
    /* One among the parameters of another is found first. */
    g_array_sort(outline->functions, compare_functions);

    g_autofree Block *spans = g_new(Block, (size_t)outline->functions->len + 1);
    for (uint32_t i = 0; i < outline->functions->len; i++) {
        Function *function = &g_array_index(outline->functions, Function, i);
        function->last_line = MIN(function->last_line, line_count);
        spans[i] = (Block){ function->first_line, function->last_line };
    }
    outline->function_at = map_innermost(spans, outline->functions->len, line_count);
}

static void function_clear(void *function)
{
    g_free(((Function *)function)->name);
}

void outline_init(Outline *outline, const Lexed *lexed)
{
    outline->blocks = g_array_new(false, false, sizeof(Block));
    outline->functions = g_array_new(false, false, sizeof(Function));
    g_array_set_clear_func(outline->functions, function_clear);

    switch (lexed->language->blocks) {
    case BLOCKS_BRACES:
        outline_by_braces(outline, lexed);
        break;
    case BLOCKS_INDENTED:
        outline_by_indents(outline, lexed);
        break;
    case BLOCKS_WORDS:
        outline_by_words(outline, lexed);
        break;
    case BLOCKS_NONE:
        break;
    }
    map_blocks(outline, lexed->line_count);
    map_functions(outline, lexed->line_count);
}

void outline_clear(Outline *outline)
{
    g_array_unref(outline->blocks);
    g_array_unref(outline->functions);
    g_free(outline->block_before);
    g_free(outline->function_at);
}
