/*
 * Saves where the user is, and puts them there again. A tab's state is the view of its list, what
 * that list showed, and under "opened" the panes above it, as far as they can be made again.
 */
#include "ui/marks.h"
#include "ui/panes/panes.h"
#include "ui/resume.h"
#include "ui/unanswered.h"

/* So long after a key the view is saved, however many keys follow. */
#define SAVE_DELAY_MS 1000

#define EVIDENCE_KIND "evidence"

static const struct {
    const char *name;
    PaneMakeFunc make;
} kinds[] = { { "source", source_pane_new }, { "diff", diff_pane_new } };

static json_t *place_to_json(const Place *place)
{
    return json_pack("{s:s, s:o, s:o, s:I, s:b}", "commit", oid_hex(&place->commit).text, "path",
                     place->path ? json_from_bytes(place->path) : json_null(), "function",
                     json_text(place->function), "line", (json_int_t)place->line, "removed",
                     place->is_removed);
}

static Place place_from_json(const json_t *json)
{
    const json_t *path = json_object_get(json, "path");
    g_autofree char *bytes = json_is_string(path) ? json_to_bytes(path) : NULL;
    Place place = { .path = g_intern_string(bytes),
                    .function = json_string_value(json_object_get(json, "function")),
                    .line = (uint32_t)json_get_integer(json, "line"),
                    .is_removed = json_is_true(json_object_get(json, "removed")) };
    oid_parse(slice_of(json_get_text(json, "commit")), &place.commit);
    return place;
}

/* NULL if the pane cannot be made again. */
static json_t *opened_to_json(const Pane *pane)
{
    const char *kind = pane->was_preview && !pane->is_fleeting ? EVIDENCE_KIND : NULL;
    for (size_t i = 0; !kind && i < G_N_ELEMENTS(kinds); i++)
        kind = kinds[i].make == pane->make ? kinds[i].name : NULL;
    if (!kind)
        return NULL;

    View view = view_of(pane);
    json_t *json = view_to_json(&view);
    json_object_set_new(json, "kind", json_string(kind));
    json_object_set_new(json, "place", place_to_json(&pane->origin));
    return json;
}

/* May return NULL. */
static Pane *opened_from_json(const json_t *json, Pane *beneath)
{
    const char *kind = json_get_text(json, "kind");
    if (g_str_equal(kind, EVIDENCE_KIND))
        return beneath->preview ? pane_take_preview(beneath) : NULL;

    Place place = place_from_json(json_object_get(json, "place"));
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (g_str_equal(kind, kinds[i].name))
            return kinds[i].make(beneath->ui, &place);
    return NULL;
}

/* A row only means the same in the same run or, without one, in the same list of the same state. */
static json_t *describe_list(const Bench *bench, const Pane *list)
{
    g_autofree char *text =
        g_strdup_printf("%s, %s, recording %" G_GINT64_FORMAT, list->title ? list->title : "",
                        bench->location, bench->recording);
    return json_text(text);
}

static bool is_same_list(const Bench *bench, const Pane *list, const json_t *state)
{
    g_autoptr(json_t) shows = describe_list(bench, list);
    return list->run == json_get_integer(state, "run") &&
           (list->run || json_equal(shows, json_object_get(state, "shows")));
}

static json_t *name_of_row(const Pane *list, size_t row)
{
    g_autofree char *name = marks_name_of_row(list, row);
    return json_text(name);
}

/* The list may have been in another order. False if it no longer has the row that was selected. */
static bool find_selected(const Pane *list, const json_t *state, View *view)
{
    const json_t *selected = json_object_get(state, "selected");
    if (!json_is_string(selected))
        return true;

    for (size_t i = 0, count = pane_count(list); i < count; i++) {
        size_t row = (view->cursor + i) % count;
        g_autoptr(json_t) name = name_of_row(list, row);
        if (json_equal(name, selected)) {
            view->top = row - MIN(row, view->cursor - view->top);
            view->cursor = row;
            return true;
        }
    }
    return false;
}

static json_t *tab_to_json(const Bench *bench, unsigned tab)
{
    const GPtrArray *stack = bench->stacks[tab];
    const Pane *list = bench_list(bench, tab);
    json_t *opened = json_array(), *next;
    for (unsigned i = 1; i < stack->len && (next = opened_to_json(stack->pdata[i])); i++)
        json_array_append_new(opened, next);

    View view = view_of(list);
    json_t *state = view_to_json(&view);
    json_object_set_new(state, "run", json_integer(list->run));
    json_object_set_new(state, "shows", describe_list(bench, list));
    json_object_set_new(state, "selected", name_of_row(list, view.cursor));
    json_object_set_new(state, "opened", opened);
    return state;
}

void resume_give_up(Resumption *resumption, unsigned tab)
{
    g_clear_pointer(&resumption->awaited[tab], json_decref);
}

void resume_lists(Bench *bench)
{
    Resumption *resumption = &bench->resumption;
    for (unsigned tab = 0; tab < TAB_COUNT; tab++) {
        Pane *list = bench_list(bench, tab);
        const json_t *state = resumption->awaited[tab];
        if (!state || resumption->restored[tab] || list->task || !pane_count(list))
            continue;

        View view = view_from_json(state);
        resumption->restored[tab] = 1;
        if (is_same_list(bench, list, state) && find_selected(list, state, &view))
            view_restore(list, &view);
        else
            resume_give_up(resumption, tab);
    }
}

static void announce(Bench *bench)
{
    const Pane *pane = bench_pane(bench);
    View view = view_of(pane);
    g_autoptr(GString) text = g_string_new(tab_spec(bench->tab)->title);
    if (pane != bench_list(bench, bench->tab) && pane->title)
        g_string_append_printf(text, " > %s", pane->title);
    g_string_append_printf(text, ", %s %zu", view.log_line ? "line" : "row",
                           view.log_line ? view.log_line : view.cursor + 1);
    if (*view.filter && !view.is_lifted)
        g_string_append_printf(text, ", with the filter &%s", view.filter);

    if (!bench->resumption.is_announced && !bench->keys && !bench->ui.message)
        ui_mention(&bench->ui, "Resumed at %s.", text->str);
    bench->resumption.is_announced = true;
}

bool resume_opened(Bench *bench)
{
    Resumption *resumption = &bench->resumption;
    unsigned tab = bench->tab, restored = resumption->restored[tab];
    Pane *beneath = bench_pane(bench);
    if (!resumption->awaited[tab] || !restored || !pane_count(beneath))
        return false;

    /* Once the user has taken over, nothing opens by itself. */
    const json_t *opened = json_object_get(resumption->awaited[tab], "opened");
    const json_t *state = json_array_get(opened, restored - 1);
    bool is_due = state && bench->stacks[tab]->len == restored && !beneath->is_touched;
    Pane *pane = is_due ? opened_from_json(state, beneath) : NULL;
    if (!pane) {
        resume_give_up(resumption, tab);
        announce(bench);
        return false;
    }

    View view = view_from_json(state);
    bench_push(bench, tab, pane);
    view_restore(pane, &view);
    resumption->restored[tab]++;
    return true;
}

void resume_save(Bench *bench)
{
    Resumption *resumption = &bench->resumption;
    g_autoptr(json_t) unanswered = unanswered_to_json(bench);
    Session *session =
        app_session(bench->ui.app, unanswered ? SESSION_CREATE : SESSION_EXISTING, NULL);
    if (!session)
        return;

    g_autoptr(json_t) view = session_load_view(session);
    view = view ? view : json_object();
    g_autoptr(json_t) before = json_deep_copy(view);
    json_object_set_new(view, "tab", json_string(tab_spec(bench->tab)->command));
    json_object_set_new(view, "recording", json_integer(bench->recording));
    json_object_set_new(view, "passed_over", json_integer(resumption->passed_over));
    json_object_set(view, "unanswered", unanswered ? unanswered : json_null());

    /* A tab whose result was never shown, or is not yet as it was, keeps what it had. */
    for (unsigned tab = 0; tab < TAB_COUNT; tab++) {
        const Pane *list = bench_list(bench, tab);
        if (pane_count(list) && !list->task && (!resumption->awaited[tab] || list->is_touched))
            json_object_set_new(view, tab_spec(tab)->command, tab_to_json(bench, tab));
    }
    if (!json_equal(view, before))
        session_save_view(session, view, NULL);
}

/* The session of a demo that was given no folder goes when the workbench does. */
static bool is_kept(const UiContext *ui)
{
    const Request *request = ui->command_line;
    return !(request->command == command_find("demo") && !request->operands->len) &&
           app_session(ui->app, SESSION_EXISTING, NULL);
}

int resume_tick(Bench *bench)
{
    Resumption *resumption = &bench->resumption;
    bench->is_kept = bench->is_kept || is_kept(&bench->ui);

    /* A question in hand may hold the session, and keys must not wait for that. */
    if (!bench->is_kept || resumption->keys == bench->keys || bench_list(bench, bench->tab)->task)
        return TICK_NEVER;

    gint64 now = g_get_monotonic_time() / G_TIME_SPAN_MILLISECOND;
    if (!resumption->deadline)
        resumption->deadline = now + SAVE_DELAY_MS;
    if (now < resumption->deadline)
        return (int)(resumption->deadline - now);

    resume_save(bench);
    resumption->keys = bench->keys;
    resumption->deadline = 0;
    return TICK_NEVER;
}

void resume_clear(Resumption *resumption)
{
    g_clear_pointer(&resumption->unanswered, request_free);
    for (unsigned tab = 0; tab < TAB_COUNT; tab++)
        resume_give_up(resumption, tab);
}
