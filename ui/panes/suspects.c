/* The ranked functions, each with its source. */
#include "ui/panes/suspects.h"

#include "investigation/links.h"
#include "ui/panes/changed_functions.h"

/* The counts give way to the name. */
#define WIDTH_FOR_FAILING 46
#define WIDTH_FOR_PASSING 64

typedef struct {
    Pane pane;
    Answer *answer;
    Oid commit;
    const Formula *asked; /* the answer's own */
    bool has_recalled;    /* what was chosen in its place before */
    uint32_t selected;    /* the function to select in the ranking that is under way, or ID_NONE */

    /* The log of the same failure. It is ranked beside the pane's own task, and nothing waits. */
    int64_t log_run; /* 0 if there is none */
    Task *reading;
    Highlights *log;

    /* Likewise, what has changed. */
    Task *comparing;
    ChangedFunctions *changes;
} SuspectsPane;

#define CHOICE_KEY "suspects_choice"

/* The choice of formula and test is kept with where the user was, and leaves the results alone. */
static void choice_remember(App *app, int64_t run, const Formula *asked, const Suspects *suspects)
{
    Session *session = run ? app_session(app, SESSION_EXISTING, NULL) : NULL;
    if (!session)
        return;

    const GPtrArray *failing = suspects->failing;
    bool is_one_test = failing->len == 1 && suspects->spectrum->failed > 1;
    g_autoptr(json_t) view = session_load_view(session);
    view = view ? view : json_object();
    json_object_set_new(
        view, CHOICE_KEY,
        json_pack("{s:I, s:s, s:s, s:o}", "run", (json_int_t)run, "asked", asked->name, "formula",
                  suspects->formula->name, "test",
                  json_text(is_one_test ? ((const Test *)failing->pdata[0])->name : "")));
    session_save_view(session, view, NULL);
}

/* Changes @input to that choice, and says whether that is a change. */
static bool choice_recall(App *app, int64_t run, RankInput *input)
{
    Session *session = run ? app_session(app, SESSION_EXISTING, NULL) : NULL;
    g_autoptr(json_t) view = session ? session_load_view(session) : NULL;
    const json_t *choice = json_object_get(view, CHOICE_KEY);
    const Formula *formula = formula_find(json_get_text(choice, "formula"));
    if (!formula || json_get_integer(choice, "run") != run ||
        !g_str_equal(json_get_text(choice, "asked"), input->formula->name))
        return false;

    bool is_change = formula != input->formula;
    input->formula = formula;
    for (unsigned i = 0; input->tests->len > 1 && i < input->tests->len; i++) {
        const Test *test = input->tests->pdata[i];
        if (g_str_equal(test->name, json_get_text(choice, "test"))) {
            rank_input_choose(input, test);
            is_change = true;
        }
    }
    return is_change;
}

static const Suspects *suspects_of(const Pane *pane)
{
    return ((const SuspectsPane *)pane)->answer->suspects;
}

static RankedFunction function_at(const Pane *pane, size_t row)
{
    return (RankedFunction){ suspects_of(pane), suspects_at(suspects_of(pane), row),
                             ((const SuspectsPane *)pane)->commit,
                             ((const SuspectsPane *)pane)->log_run };
}

static bool is_filtered(const Pane *pane)
{
    return suspects_of(pane)->failing->len < suspects_of(pane)->spectrum->failed;
}

static size_t count(const Pane *pane)
{
    return suspects_of(pane)->ranked->len;
}

static void heading(const Pane *pane, Row *out)
{
    const GPtrArray *failing = suspects_of(pane)->failing;
    const ChangedFunctions *changes = ((const SuspectsPane *)pane)->changes;
    bool has_changes = changes && g_hash_table_size(changes->changed);
    row_printf(out, ROLE_HEADING, "%*s %*s %*s%s%s    function", RANK_CELLS - 1, "#", SCORE_CELLS,
               "score", ROW_BAR_CELLS, "", pane->width >= WIDTH_FOR_FAILING ? "  fail" : "",
               pane->width >= WIDTH_FOR_PASSING ? "  pass" : "");
    if (is_filtered(pane) && failing->len == 1)
        row_printf(out, ROLE_HEADING, ", for %s", ((const Test *)failing->pdata[0])->name);
    else if (has_changes && pane->width < WIDTH_FOR_PASSING)
        row_add(out, ROLE_HEADING, slice_of(" (C: changed)"));
    else if (has_changes)
        row_printf(out, ROLE_HEADING, " (C: changed since %s)",
                   oid_short(&changes->commits->range.base).text);
}

static bool is_in_log(const Pane *pane, const Suspect *suspect)
{
    g_autoptr(GArray) mentions = links_mentions(((const SuspectsPane *)pane)->log, suspect->name);
    return mentions->len > 0;
}

static void format(const Pane *pane, size_t row, Row *out)
{
    const Suspect *suspect = suspects_at(suspects_of(pane), row);
    g_autofree char *failing =
        g_strdup_printf("%u/%u", suspect->counts.ef, suspects_of(pane)->failing->len);
    row_add_rank(out, suspect);
    row_add_score(out, suspect, suspects_at(suspects_of(pane), 0));
    if (pane->width >= WIDTH_FOR_FAILING)
        row_printf(out, ROLE_TEXT, " %5s", failing);
    if (pane->width >= WIDTH_FOR_PASSING)
        row_printf(out, ROLE_TEXT, " %5u", suspect->counts.ep);
    const ChangedFunctions *changes = ((const SuspectsPane *)pane)->changes;
    row_printf(out, ROLE_NEW_LINE, " %c%c ", is_in_log(pane, suspect) ? 'L' : ' ',
               changed_functions_has(changes, suspect) ? 'C' : ' ');
    row_begin_body(out);
    if (row > 0 && changed_functions_rank(changes, suspect) == 1)
        row_add(out, ROLE_ORIGIN, slice_of("(first, with changes weighed) "));
    row_printf(out, suspect->counts.ef ? ROLE_TEXT : ROLE_MUTED, "%s  ", suspect_function(suspect));
    row_add(out, ROLE_MUTED, suspect_path(suspect));
}

static void locate(const Pane *pane, size_t row, Place *out)
{
    RankedFunction ranked = function_at(pane, row);
    *out = ranked_function_place(&ranked);
}

static Pane *preview(Pane *pane, size_t row)
{
    Place place = pane_place(pane, row);
    return source_pane_new(pane->ui, &place);
}

static void explain(const Pane *pane, size_t row, GString *out)
{
    RankedFunction ranked = function_at(pane, row);
    ranked_function_explain(&ranked, out);

    const ChangedFunctions *changes = ((const SuspectsPane *)pane)->changes;
    const Suspect *suspect = suspects_at(suspects_of(pane), row);
    size_t rank = changed_functions_rank(changes, suspect);
    if (changes && oid_is_set(&changes->commits->range.base))
        g_string_append_printf(out, "\nIt has %schanged since %s, which was good.\n",
                               changed_functions_has(changes, suspect) ? "" : "not ",
                               oid_short(&changes->commits->range.base).text);
    if (!changes || !rank)
        return;
    const GArray *reasons = suspect_function_at(changes->commits, rank - 1)->reasons;
    g_string_append_printf(out, "With the changes and the log weighed too, it is number %zu:\n",
                           rank);
    for (unsigned i = 0; i < reasons->len; i++)
        g_string_append_printf(out, "- %s\n", g_array_index(reasons, Reason, i).text);
}

static void label(Pane *pane)
{
    const Suspects *suspects = suspects_of(pane);
    const Spectrum *spectrum = suspects->spectrum;
    g_autofree char *share =
        is_filtered(pane) ? g_strdup_printf("%u of ", suspects->failing->len) : g_strdup("");
    pane_label(&pane->title, "Which function: %s%u failing test%s, %u passing", share,
               spectrum->failed, text_plural(spectrum->failed), spectrum->passed);
    pane_label(&pane->detail, "%s%s", suspects->formula->name,
               suspects_caveat(suspects, suspects->formula) ? ", lower bounds" : "");
}

static void *rank(App *app G_GNUC_UNUSED, const void *data, Job *job G_GNUC_UNUSED, GError **error)
{
    const RankInput *input = data;
    return rank_input_rank(input, input->formula, error);
}

static void on_ranked(Pane *pane, void *result)
{
    SuspectsPane *self = (SuspectsPane *)pane;
    suspects_free(self->answer->suspects);
    self->answer->suspects = result;
    label(pane);

    const Suspect *first = suspects_at(result, 0);
    const Suspect *selected =
        self->selected == ID_NONE ? first : suspect_of_function(result, self->selected);
    pane_jump(pane, (size_t)(selected - first));
    choice_remember(pane->ui->app, self->answer->run->id, self->asked, result);
}

static void suspects_pane_rank(Pane *pane, RankInput *input, bool keeps_function)
{
    static const TaskOps rank_ops = { rank, (GDestroyNotify)rank_input_free,
                                      (GDestroyNotify)suspects_free };
    ((SuspectsPane *)pane)->selected = keeps_function ? input->function : ID_NONE;
    pane_load(pane, &rank_ops, input, on_ranked);
}

/* Once the cursor is in place, it stays on its function. Arguments beat an earlier choice. */
static int tick(Pane *pane)
{
    SuspectsPane *self = (SuspectsPane *)pane;
    if (self->has_recalled || pane->ui->command_line->command == command_find("suspects"))
        return TICK_NEVER;

    RankedFunction ranked = function_at(pane, pane->cursor);
    RankInput *input = rank_input_new(&ranked);
    self->has_recalled = true;
    if (choice_recall(pane->ui->app, self->answer->run->id, input))
        suspects_pane_rank(pane, input, true);
    else
        rank_input_free(input);
    return TICK_NEVER;
}

/* The session's latest failure, which may have been recorded since; without one, the same files. */
static Pane *reloaded(const Pane *pane)
{
    UiContext *ui = pane->ui;
    int64_t run = app_reopened_run(ui->app) ? ((const SuspectsPane *)pane)->answer->run->id
                                            : evidence_latest(ui->app, EVIDENCE_STACKS);
    return question_pane_ask(
        ui, run ? evidence_request_about(ui->app, "suspects", run) : request_copy(ui->command_line),
        false);
}

static bool can_reload(const Pane *pane)
{
    return pane_can_reload(pane) && (((const SuspectsPane *)pane)->answer->run->id ||
                                     pane->ui->command_line->command == command_find("suspects"));
}

/* Nothing may borrow a ranking that is about to be replaced. */
static bool offers(const Pane *pane, Action action)
{
    RankedFunction ranked = function_at(pane, pane->cursor);
    RowLinks links = ranked_function_links(&ranked);
    if (action == ACTION_RETRY)
        return can_reload(pane);
    return row_links_offers(&links, action) ||
           (!pane->task &&
            (action == ACTION_OPEN || action == ACTION_TESTS || action == ACTION_METHOD ||
             (action == ACTION_FOLD && is_filtered(pane))));
}

static const char *hint(const Pane *pane G_GNUC_UNUSED, Action action)
{
    if (action == ACTION_TRACE)
        return "commits";
    return action == ACTION_OPEN ? "stacks" : action == ACTION_FOLD ? "all" : NULL;
}

static Outcome act(Pane *pane, Action action)
{
    RankedFunction ranked = function_at(pane, pane->cursor);
    RowLinks links = ranked_function_links(&ranked);
    if (row_links_takes(action))
        return row_links_follow(pane, &links, action);

    if (action == ACTION_OPEN) {
        pane->opens = stacks_pane_new(pane->ui, &ranked, NULL);
    } else if (action == ACTION_RETRY) {
        pane->successor = reloaded(pane);
    } else if (action == ACTION_TESTS) {
        pane->opens = tests_pane_new(pane, suspects_pane_rank, &ranked);
    } else if (action == ACTION_METHOD) {
        pane->opens = formulas_pane_new(pane, suspects_pane_rank, &ranked);
    } else {
        RankInput *input = rank_input_new(&ranked);
        rank_input_choose(input, NULL);
        suspects_pane_rank(pane, input, false);
    }
    return OUTCOME_STAY;
}

static void clear(Pane *pane)
{
    SuspectsPane *self = (SuspectsPane *)pane;
    g_clear_pointer(&self->reading, task_abandon);
    g_clear_pointer(&self->log, highlights_free);
    g_clear_pointer(&self->comparing, task_abandon);
    g_clear_pointer(&self->changes, changed_functions_free);
    answer_free(self->answer);
}

static void *rank_log(App *app, const void *run, Job *job, GError **error)
{
    g_autoptr(Investigation) failure = evidence_investigate(app, *(const int64_t *)run, job, error);
    return failure ? investigation_highlights(failure, job, error) : NULL;
}

/* The Log pane says so if the log cannot be read. */
static void on_log_ranked(void *owner, void *log, const GError *error G_GNUC_UNUSED,
                          const GPtrArray *notices G_GNUC_UNUSED)
{
    SuspectsPane *self = owner;
    self->reading = NULL;
    self->log = log;
}

static void read_log(SuspectsPane *self)
{
    static const TaskOps log_ops = { rank_log, g_free, (GDestroyNotify)highlights_free };
    UiContext *ui = self->pane.ui;
    self->log_run = evidence_beside(ui->app, self->answer->run->id, EVIDENCE_FAILED_LOG);
    if (self->log_run)
        self->reading =
            tasks_start(ui->tasks, &log_ops, g_memdup2(&self->log_run, sizeof self->log_run),
                        on_log_ranked, self);
}

static void *find_changes(App *app, const void *run, Job *job, GError **error)
{
    Repo *repo = app_repo(app, error);
    g_autoptr(Investigation) failure =
        repo ? evidence_investigate(app, *(const int64_t *)run, job, error) : NULL;
    return failure ? changed_functions_find(failure, repo, job, error) : NULL;
}

/* Unless the user has chosen a row, or a ranking, of their own. */
static void select_blamed(Pane *pane, const char *blamed)
{
    if (pane->is_touched || pane->cursor || is_filtered(pane))
        return;
    for (size_t row = 1; row < count(pane); row++)
        if (!g_strcmp0(suspects_at(suspects_of(pane), row)->name, blamed))
            pane_jump(pane, row);
}

/* The Trace pane says so if the commits cannot be ranked. */
static void on_changes_found(void *owner, void *changes, const GError *error G_GNUC_UNUSED,
                             const GPtrArray *notices G_GNUC_UNUSED)
{
    SuspectsPane *self = owner;
    self->comparing = NULL;
    self->changes = changes;
    if (changes)
        select_blamed(&self->pane, self->changes->blamed);
}

static void compare(SuspectsPane *self)
{
    static const TaskOps change_ops = { find_changes, g_free,
                                        (GDestroyNotify)changed_functions_free };
    const Run *run = self->answer->run;
    if (run->id && run->outcome == RUN_RED)
        self->comparing = tasks_start(self->pane.ui->tasks, &change_ops,
                                      g_memdup2(&run->id, sizeof run->id), on_changes_found, self);
}

static const PaneOps ops = { .count = count,
                             .format = format,
                             .heading = heading,
                             .locate = locate,
                             .preview = preview,
                             .explain = explain,
                             .offers = offers,
                             .hint = hint,
                             .act = act,
                             .tick = tick,
                             .clear = clear };

Pane *suspects_pane_new(UiContext *ui, Answer *answer)
{
    SuspectsPane *self = pane_new(sizeof *self, &ops, ui);
    self->answer = answer;
    self->asked = answer->suspects->formula;
    self->commit = run_tested_commit(answer->run);
    label(&self->pane);
    read_log(self);
    compare(self);
    return &self->pane;
}
