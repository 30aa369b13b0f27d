#include "crash/draft.h"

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

CrashDraft *draft_new(uint32_t number)
{
    CrashDraft *draft = g_new(CrashDraft, 1);
    *draft = (CrashDraft){ .first_line = number,
                           .last_line = number,
                           .frames = places_new(),
                           .enclosing = places_new(),
                           .function = g_string_new(NULL) };
    return draft;
}

void draft_free(CrashDraft *draft)
{
    g_free(draft->cause);
    place_clear(&draft->site);
    g_array_unref(draft->frames);
    g_array_unref(draft->enclosing);
    g_string_free(draft->function, true);
    g_free(draft);
}

void draft_start_at(CrashDraft *draft, const Line *line)
{
    draft->first_line = MIN(draft->first_line, line->number);
}

void draft_set_cause(CrashDraft *draft, uint32_t number, Slice cause)
{
    g_free(draft->cause);
    draft->cause = slice_dup(slice_trim(line_cut(cause)));
    draft->cause_line = number;
}

void draft_set_site(CrashDraft *draft, Frame site)
{
    place_clear(&draft->site);
    if (site.path.len && site.line)
        draft->site = place_of(site);
}

void draft_set_function(CrashDraft *draft, Slice function)
{
    slice_append(g_string_truncate(draft->function, 0), line_cut(function));
}

void draft_restart_stack(CrashDraft *draft)
{
    g_array_unref(draft->enclosing);
    draft->enclosing = draft->frames;
    draft->frames = places_new();
    draft->has_place = false;
    place_clear(&draft->site);
}

void draft_add_caller(CrashDraft *draft, Frame frame, bool is_hidden)
{
    if (draft->is_settled || draft->frames->len >= MAX_FRAMES)
        return;
    CodePlace place = is_hidden || !frame.path.len ? (CodePlace){ 0 } : place_of(frame);
    draft->has_place |= place.path != NULL;
    g_array_append_val(draft->frames, place);
}

void draft_add_callee(CrashDraft *draft, Frame frame)
{
    if (draft->is_settled)
        return;
    CodePlace place = place_of(frame);
    draft->has_place = true;
    g_array_prepend_val(draft->frames, place);
    g_array_set_size(draft->frames, MIN(draft->frames->len, CRASH_MAX_PLACES));
}

void draft_inherit(CrashDraft *draft, uint32_t count)
{
    GArray *from = draft->enclosing;
    if (draft->is_settled)
        return;
    for (unsigned i = from->len - MIN(count, from->len);
         i < from->len && draft->frames->len < MAX_FRAMES; i++)
        move_place(draft->frames, &g_array_index(from, CodePlace, i));
    g_array_set_size(from, 0);
}

/* A message and a frame may spell the folders of one file differently. */
static bool is_same_place(const CodePlace *a, const CodePlace *b)
{
    return a->line == b->line &&
           slice_equal(after_last(slice_of(a->path), "/"), after_last(slice_of(b->path), "/"));
}

static bool site_adds_a_place(const CrashDraft *draft)
{
    for (unsigned i = 0; draft->site.path && i < draft->frames->len; i++) {
        const CodePlace *frame = &g_array_index(draft->frames, CodePlace, i);
        if (frame->path && is_same_place(frame, &draft->site))
            return false;
    }
    return draft->site.path != NULL;
}

Crash *draft_to_crash(CrashDraft *draft, const char *kind)
{
    GArray *places = places_new();
    if (site_adds_a_place(draft))
        move_place(places, &draft->site);
    for (unsigned i = 0; i < draft->frames->len && places->len < CRASH_MAX_PLACES; i++) {
        CodePlace *frame = &g_array_index(draft->frames, CodePlace, i);
        if (frame->path)
            move_place(places, frame);
    }

    Crash *crash = g_new(Crash, 1);
    *crash = (Crash){ .kind = kind,
                      .first_line = draft->first_line,
                      .last_line = draft->last_line,
                      .cause_line = draft->cause_line,
                      .cause = g_steal_pointer(&draft->cause),
                      .places = places };
    return crash;
}
