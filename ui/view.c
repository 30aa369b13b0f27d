#include "ui/view.h"

#include "ui/filter.h"

static uint32_t log_line_of(const Pane *pane)
{
    Place place = pane_place(pane, pane->cursor);
    return pane->is_plain_text && place.log ? place.line : 0;
}

View view_of(const Pane *pane)
{
    if (pane->awaits_view)
        return pane->awaited_view;
    return (View){ .cursor = pane->cursor,
                   .top = pane->top,
                   .pan = pane->pan,
                   .log_line = log_line_of(pane),
                   .filter = g_intern_string(pane->ops->filter ? pane->ops->filter(pane)
                                                               : filter_source(pane)),
                   .is_lifted = filter_is_lifted(pane),
                   .wraps = pane->wraps };
}

void view_restore(Pane *pane, const View *view)
{
    pane->awaited_view = *view;
    pane->awaits_view = !pane_count(pane);
    if (pane->awaits_view)
        return;

    pane_jump(pane, view->cursor);
    if (view->has_only_cursor)
        return;

    pane->top = MIN(view->top, pane->cursor);
    pane->pan = view->pan;
    pane->wraps = view->wraps;
    pane->wants_centre = false;
    if (pane->ops->restore)
        pane->ops->restore(pane, view);
    else
        filter_set(pane, view->filter, view->is_lifted, NULL);
}

json_t *view_to_json(const View *view)
{
    if (view->has_only_cursor)
        return json_pack("{s:I}", "row", (json_int_t)view->cursor);
    return json_pack("{s:I, s:I, s:I, s:I, s:o, s:b, s:b}", "row", (json_int_t)view->cursor, "top",
                     (json_int_t)view->top, "pan", (json_int_t)view->pan, "log_line",
                     (json_int_t)view->log_line, "filter", json_text(view->filter), "lifted",
                     view->is_lifted, "wraps", view->wraps);
}

View view_from_json(const json_t *json)
{
    return (View){ .cursor = (size_t)json_get_integer(json, "row"),
                   .top = (size_t)json_get_integer(json, "top"),
                   .pan = (size_t)json_get_integer(json, "pan"),
                   .log_line = (uint32_t)json_get_integer(json, "log_line"),
                   .filter = g_intern_string(json_get_text(json, "filter")),
                   .is_lifted = json_is_true(json_object_get(json, "lifted")),
                   .wraps = json_is_true(json_object_get(json, "wraps")),
                   .has_only_cursor = !json_object_get(json, "top") };
}
