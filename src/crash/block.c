#include "crash/block.h"

/* As deep as the JVM prints. */
#define MAX_FRAMES 1024

static void place_clear(void *data)
{
    CodePlace *place = data;
    g_clear_pointer(&place->path, g_free);
    g_clear_pointer(&place->function, g_free);
}

static CodePlace place_of(Frame frame)
{
    return (CodePlace){ slice_dup(line_cut(frame.path)), frame.line,
                        frame.function.len ? slice_dup(line_cut(frame.function)) : NULL };
}

static GArray *places_new(void)
{
    GArray *places = g_array_new(false, false, sizeof(CodePlace));
    g_array_set_clear_func(places, place_clear);
    return places;
}

static void move_place(GArray *places, CodePlace *place)
{
    g_array_append_val(places, *place);
    *place = (CodePlace){ 0 };
}

void crash_free(Crash *crash)
{
    if (!crash)
        return;
    g_free(crash->cause);
    g_array_unref(crash->places);
    g_free(crash);
}

Block *block_new(uint32_t number)
{
    Block *block = g_new(Block, 1);
    *block = (Block){ .first_line = number,
                      .last_line = number,
                      .frames = places_new(),
                      .enclosing = places_new(),
                      .function = g_string_new(NULL) };
    return block;
}

void block_free(Block *block)
{
    g_free(block->cause);
    place_clear(&block->site);
    g_array_unref(block->frames);
    g_array_unref(block->enclosing);
    g_string_free(block->function, true);
    g_free(block);
}

void block_start_at(Block *block, const Line *line)
{
    block->first_line = MIN(block->first_line, line->number);
}

void block_set_cause(Block *block, uint32_t number, Slice cause)
{
    g_free(block->cause);
    block->cause = slice_dup(slice_trim(line_cut(cause)));
    block->cause_line = number;
}

void block_set_site(Block *block, Frame site)
{
    place_clear(&block->site);
    if (site.path.len && site.line)
        block->site = place_of(site);
}

void block_set_function(Block *block, Slice function)
{
    slice_append(g_string_truncate(block->function, 0), line_cut(function));
}

void block_restart_stack(Block *block)
{
    g_array_unref(block->enclosing);
    block->enclosing = block->frames;
    block->frames = places_new();
    block->has_place = false;
    place_clear(&block->site);
}

void block_add_caller(Block *block, Frame frame, bool is_hidden)
{
    if (block->is_settled || block->frames->len >= MAX_FRAMES)
        return;
    CodePlace place = is_hidden || !frame.path.len ? (CodePlace){ 0 } : place_of(frame);
    block->has_place |= place.path != NULL;
    g_array_append_val(block->frames, place);
}

void block_add_callee(Block *block, Frame frame)
{
    if (block->is_settled)
        return;
    CodePlace place = place_of(frame);
    block->has_place = true;
    g_array_prepend_val(block->frames, place);
    g_array_set_size(block->frames, MIN(block->frames->len, CRASH_MAX_PLACES));
}

void block_inherit(Block *block, uint32_t count)
{
    GArray *from = block->enclosing;
    if (block->is_settled)
        return;
    for (unsigned i = from->len - MIN(count, from->len);
         i < from->len && block->frames->len < MAX_FRAMES; i++)
        move_place(block->frames, &g_array_index(from, CodePlace, i));
    g_array_set_size(from, 0);
}

/* A message and a frame may spell the folders of one file differently. */
static bool is_same_place(const CodePlace *a, const CodePlace *b)
{
    return a->line == b->line &&
           slice_equal(after_last(slice_of(a->path), "/"), after_last(slice_of(b->path), "/"));
}

static bool site_adds_a_place(const Block *block)
{
    for (unsigned i = 0; block->site.path && i < block->frames->len; i++) {
        const CodePlace *frame = &g_array_index(block->frames, CodePlace, i);
        if (frame->path && is_same_place(frame, &block->site))
            return false;
    }
    return block->site.path != NULL;
}

Crash *block_to_crash(Block *block, const char *kind)
{
    GArray *places = places_new();
    if (site_adds_a_place(block))
        move_place(places, &block->site);
    for (unsigned i = 0; i < block->frames->len && places->len < CRASH_MAX_PLACES; i++) {
        CodePlace *frame = &g_array_index(block->frames, CodePlace, i);
        if (frame->path)
            move_place(places, frame);
    }

    Crash *crash = g_new(Crash, 1);
    *crash = (Crash){ .kind = kind,
                      .first_line = block->first_line,
                      .last_line = block->last_line,
                      .cause_line = block->cause_line,
                      .cause = g_steal_pointer(&block->cause),
                      .places = places };
    return crash;
}
