/* The bugs that are like a failure, a report or a row, each above its discussion and its fix. */
#include "ui/panes/panes.h"

#define MOST_NUMBER_CELLS 14
#define SHARED_CELLS 20
#define ROWS "50"

/* One word in common is chance, unless the query's title has hardly more. */
#define CLOSE_TERMS 2

typedef struct {
    const Match *match;
    Oid fix; /* set if the repository under study has it */
} Entry;

typedef struct {
    Pane pane;
    Request *request;
    char *origin; /* what to call the query, if not what the answer does */
    Oid source;   /* the commit that the query came from, which is no news */
    Answer *answer;
    GArray *entries; /* of Entry */
    size_t number_cells;
    size_t first_row; /* to select in its first answer */
    bool has_asked, is_essential, is_typed, hides_weak;
} SimilarPane;

static const Entry *entry_at(const Pane *pane, size_t row)
{
    return &g_array_index(((const SimilarPane *)pane)->entries, Entry, row);
}

static size_t count(const Pane *pane)
{
    const SimilarPane *self = (const SimilarPane *)pane;
    return self->hides_weak ? 0 : self->entries->len;
}

static void heading(const Pane *pane, Row *out)
{
    row_printf(out, ROLE_HEADING, " #  %-*s  state   %-*s  title",
               (int)((const SimilarPane *)pane)->number_cells, "bug", SHARED_CELLS, "shared");
}

/* As many whole terms as fit, and always the first. */
static char *fit_terms(const GPtrArray *terms)
{
    GString *text = g_string_new(terms->len ? terms->pdata[0] : "");
    for (unsigned i = 1; i < terms->len; i++)
        if (text->len + 1 + strlen(terms->pdata[i]) <= SHARED_CELLS)
            g_string_append_printf(text, " %s", (const char *)terms->pdata[i]);
    return g_string_free(text, false);
}

static void format(const Pane *pane, size_t row, Row *out)
{
    const Match *match = entry_at(pane, row)->match;
    const Bug *bug = match->bug;
    g_autofree char *terms = fit_terms(match->terms);

    row_printf(out, ROLE_TEXT, "%2zu  ", row + 1);
    row_add_field(out, ROLE_COMMIT, bug->number ? bug->number : "-",
                  ((const SimilarPane *)pane)->number_cells);
    row_printf(out, bug->state == BUG_FIXED ? ROLE_ADDED : ROLE_MUTED, "  %-6s  ",
               bug->is_commit ? "commit" : bug_state_name(bug->state));
    row_add_field(out, ROLE_NUMBER, terms, SHARED_CELLS);
    row_add(out, ROLE_TEXT, slice_of("  "));
    row_begin_body(out);
    row_add(out, ROLE_TEXT, slice_of(bug->title));
}

static void locate(const Pane *pane, size_t row, Place *out)
{
    out->commit = entry_at(pane, row)->fix;
}

static Pane *preview(Pane *pane, size_t row)
{
    if (row >= count(pane))
        return NULL;
    const Entry *entry = entry_at(pane, row);
    return bug_pane_new(pane->desk, entry->match, oid_is_set(&entry->fix));
}

static void explain(const Pane *pane, size_t row, GString *out)
{
    match_explain(((const SimilarPane *)pane)->answer->similar, entry_at(pane, row)->match, out);
}

static void identify(const Pane *pane, size_t row, Markable *out)
{
    const Bug *bug = entry_at(pane, row)->match->bug;
    *out = (Markable){ MARK_ON_BUG, g_strdup(bug->key), g_strdup(bug->title) };
}

/* The query's own words will not do, as they leave out those that no bug has. */
static bool is_brief(const Similar *similar)
{
    unsigned words = 0;
    for (Slice rest = slice_of(similar->title); rest.len;)
        words += slice_cut(&rest, ' ').len > 0;
    return words <= CLOSE_TERMS;
}

static void append_query(GString *out, const Similar *similar)
{
    for (unsigned i = 0; i < similar->words->len; i++)
        g_string_append_printf(out, "%s%s", i ? " " : "", (const char *)similar->words->pdata[i]);
    if (!similar->words->len)
        g_string_append(out, similar->title);
}

static void list_matches(SimilarPane *self)
{
    const Similar *similar = self->answer->similar;
    Repo *repo = app_repo(self->pane.desk->app, NULL);
    bool has_close = is_brief(similar);
    self->number_cells = strlen("bug");

    for (unsigned i = 0; i < similar->matches->len; i++) {
        Entry entry = { .match = similar->matches->pdata[i] };
        const Bug *bug = entry.match->bug;
        Oid fix;
        if (repo && bug->fix_commit && repo_resolve(repo, bug->fix_commit, &fix, NULL))
            entry.fix = fix;
        if (bug->is_commit && oid_is_set(&entry.fix) && oid_equal(&entry.fix, &self->source))
            continue;

        size_t cells = MIN(bug->number ? strlen(bug->number) : 0, MOST_NUMBER_CELLS);
        self->number_cells = MAX(self->number_cells, cells);
        has_close = has_close || entry.match->terms->len >= CLOSE_TERMS;
        g_array_append_val(self->entries, entry);
    }
    self->hides_weak = self->entries->len && !has_close;
}

static void label(SimilarPane *self)
{
    Pane *pane = &self->pane;
    const Similar *similar = self->answer->similar;
    size_t searched = similar->searched;
    g_autoptr(GString) words = g_string_new(NULL);
    append_query(words, similar);
    pane_label(&pane->title, "Like %s: %s", self->origin ? self->origin : similar->origin,
               words->str);
    pane_label(&pane->detail, "%zu searched", searched);

    if (self->hides_weak)
        pane_label(&pane->remark, "None of the %zu searched is close. Enter shows weak matches.",
                   searched);
    else if (searched || request_has(self->request, OPTION_GITHUB))
        pane_label(&pane->remark,
                   "Nothing matches among %zu here%s. S edits the query, and culprit index adds "
                   "other projects' bugs.",
                   searched, request_has(self->request, OPTION_GITHUB) ? ", or on GitHub" : "");
    else
        pane_label(&pane->remark, "There are no bugs to search. Add some with culprit index "
                                  "REPOSITORY|DUMP, or use culprit similar --github.");
}

static void on_answer(Pane *pane, void *result)
{
    SimilarPane *self = (SimilarPane *)pane;
    self->answer = result;
    self->is_essential = false;
    list_matches(self);
    label(self);
    pane_jump(pane, self->first_row);
    self->first_row = 0;
}

static void on_failure(Pane *pane)
{
    const SimilarPane *self = (const SimilarPane *)pane;
    if (error_is(pane->error, ERROR_CANCELLED))
        return;

    if (self->is_essential && !pane->desk->fatal) {
        pane->desk->fatal = g_error_copy(pane->error);
    } else if (error_is(pane->error, ERROR_NOT_FOUND) &&
               !request_has(self->request, OPTION_QUERY)) {
        pane_label(&pane->remark, "%s. S types a query, and s in another pane asks about its row.",
                   pane->error->message);
        pane->remark[0] = g_ascii_toupper(pane->remark[0]);
        g_clear_error(&pane->error);
    }
}

static void ask(SimilarPane *self)
{
    Pane *pane = &self->pane;
    pane_drop_preview(pane);
    g_array_set_size(self->entries, 0);
    g_clear_pointer(&self->answer, answer_free);
    g_clear_pointer(&pane->detail, g_free);
    pane_label(&pane->title, "Similar bugs");
    pane_jump(pane, 0);
    self->has_asked = true;
    self->hides_weak = false;

    Request *request = request_copy(self->request);
    if (!request_has(request, OPTION_TOP))
        request_set(request, OPTION_TOP, ROWS);
    pane_load(pane, &request_task_ops, request, on_answer);
}

static int tick(Pane *pane)
{
    if (!((SimilarPane *)pane)->has_asked)
        ask((SimilarPane *)pane);
    return TICK_NEVER;
}

static bool offers(const Pane *pane, Action action)
{
    Place place = pane_place(pane, pane->cursor);
    switch (action) {
    case ACTION_OPEN:
        return ((const SimilarPane *)pane)->hides_weak;
    case ACTION_TRACE:
        return oid_is_set(&place.commit);
    case ACTION_DIFF:
        return pane_offering(pane->preview, action) != NULL;
    case ACTION_RETRY:
        return !pane->task && !count(pane);
    default:
        return action == ACTION_EDIT_QUERY;
    }
}

static Outcome act(Pane *pane, Action action)
{
    switch (action) {
    case ACTION_OPEN:
        ((SimilarPane *)pane)->hides_weak = false;
        pane_drop_preview(pane);
        return OUTCOME_STAY;
    case ACTION_TRACE: {
        Request *request = request_new(command_find("trace"));
        request_add_operand(request, oid_hex(&entry_at(pane, pane->cursor)->fix).text);
        request_set(request, OPTION_NO_SESSION, "");
        pane->opens = question_pane_ask(pane->desk, request, false);
        return OUTCOME_STAY;
    }
    case ACTION_DIFF:
        pane->opens = pane_take_preview(pane);
        return OUTCOME_AGAIN;
    case ACTION_RETRY:
        ask((SimilarPane *)pane);
        return OUTCOME_STAY;
    default:
        return OUTCOME_PASS_ON;
    }
}

static void draft(const Pane *pane, Action action, GString *out)
{
    const SimilarPane *self = (const SimilarPane *)pane;
    if (action == ACTION_EDIT_QUERY && self->is_typed)
        g_string_append(out, request_text(self->request, OPTION_QUERY));
    else if (action == ACTION_EDIT_QUERY && self->answer)
        append_query(out, self->answer->similar);
}

static bool enter(Pane *pane, Action action G_GNUC_UNUSED, const char *text, GError **error)
{
    SimilarPane *self = (SimilarPane *)pane;
    if (!slice_trim(slice_of(text)).len)
        return error_set(error, ERROR_USAGE, "Type some words to look for, or press Esc.");

    g_ptr_array_set_size(self->request->operands, 0);
    request_set(self->request, OPTION_QUERY, text);
    pane_label(&self->origin, "your query");
    self->is_typed = true;
    self->is_essential = false;
    ask(self);
    return true;
}

static void clear(Pane *pane)
{
    SimilarPane *self = (SimilarPane *)pane;
    g_clear_pointer(&self->answer, answer_free);
    g_array_unref(self->entries);
    request_free(self->request);
    g_free(self->origin);
}

static const PaneOps ops = { .count = count,
                             .format = format,
                             .heading = heading,
                             .locate = locate,
                             .preview = preview,
                             .explain = explain,
                             .identify = identify,
                             .offers = offers,
                             .act = act,
                             .draft = draft,
                             .enter = enter,
                             .tick = tick,
                             .failed = on_failure,
                             .clear = clear };

static SimilarPane *pane_for(Desk *desk, Request *request)
{
    SimilarPane *self = pane_new(sizeof *self, &ops, desk);
    self->request = request;
    self->entries = g_array_new(false, false, sizeof(Entry));
    return self;
}

/* It searches where this command line does, and never where a saved one did. */
static Request *own_request(const Desk *desk)
{
    static const Option inherited[] = { OPTION_CORPUS, OPTION_RANKING, OPTION_GITHUB };
    Request *request = request_new(command_find("similar"));
    request_set(request, OPTION_NO_SESSION, "");
    for (size_t i = 0; i < G_N_ELEMENTS(inherited); i++)
        if (request_has(desk->command_line, inherited[i]))
            request_set(request, inherited[i], request_text(desk->command_line, inherited[i]));
    return request;
}

Pane *similar_pane_new(Desk *desk)
{
    Request *request = own_request(desk);
    if (app_reopened_run(desk->app))
        request_set(request, OPTION_RUN, request_text(desk->command_line, OPTION_RUN));
    return &pane_for(desk, request)->pane;
}

Pane *similar_pane_for_run(Desk *desk, int64_t run, size_t row)
{
    SimilarPane *self = pane_for(desk, own_request(desk));
    g_autofree char *number = g_strdup_printf("%" G_GINT64_FORMAT, run);
    request_set(self->request, OPTION_RUN, number);
    self->first_row = row;
    return &self->pane;
}

Pane *similar_pane_about(Desk *desk, const Topic *topic)
{
    SimilarPane *self = pane_for(desk, own_request(desk));
    request_set(self->request, OPTION_QUERY, topic->text);
    self->origin = g_strdup(topic->origin);
    self->source = topic->commit;
    return &self->pane;
}

Pane *similar_pane_ask(Desk *desk, Request *request)
{
    SimilarPane *self = pane_for(desk, request);

    /* With nothing to ask about, the user can still type a query. */
    self->is_essential = request->operands->len || request_has(request, OPTION_QUERY);
    return &self->pane;
}
