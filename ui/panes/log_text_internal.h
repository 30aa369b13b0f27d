/* What the files of the log's text pane share, and no other may see. */
#pragma once

#include "logs/early_errors.h"
#include "ui/panes/log_overview.h"
#include "ui/panes/log_rows.h"
#include "ui/panes/log_text.h"

typedef enum {
    PASSING_IF_COLUMNS,
    PASSING_SHOWN,
    PASSING_HIDDEN,
} PassingChoice;

typedef struct {
    Pane pane;
    LineIndex *index; /* its own, so that it can follow the file; NULL until there is one */
    Input *input;

    /* These are borrowed, and NULL before the ranking. */
    const Answer *answer;
    const GArray *leads; /* of LineId: the lines that { and } go through */
    const Log *log;

    LogRows rows;
    Overview overview;
    uint32_t context;
    bool is_folded, follows, is_catching_up, shows_headers, shows_times;
    GSList *earlier_filters; /* of interned sources, the latest first */
    uint32_t awaited_line;   /* from 1: where the cursor goes once the filter has come so far */
    gint64 next_label;       /* while counts are rising */

    PassingChoice passing;
    bool has_columns;
    Place source_wanted; /* by the failed log that this passing one is shown below */
    Place source_shown;  /* set if that is what the preview is */

    /* These are set while this pane waits for the ranking itself. */
    Request *request;
    EarlyErrors *early;
    size_t led_to; /* the row that it selected by itself */
} LogText;

/* In log_text.c: the rows, the cursor and the filter. */

size_t log_text_count(const Pane *pane);
void log_text_go_to_line(LogText *self, uint32_t line);
const char *log_text_filter_source(const Pane *pane);
void log_text_remember_filter(LogText *self, const char *source);
void log_text_undo_filter(LogText *self);
void log_text_take_index(LogText *self, Input *input, LineIndex *index);
void log_text_show_line(LogText *self, LineId line);
bool log_text_is_ranked_failure(const LogText *self);
LogText *log_text_alloc(UiContext *ui, const Answer *answer, const GArray *leads);

/* Those that --field names, which are known once the log is ranked. */
const FieldNames *log_text_fields(const LogText *self);

/* Whether @line, from 0, was ranked. One that the file has gained since was not. */
bool log_text_is_ranked(const LogText *self, uint32_t line);

/* Whether @line, from 0, is of a failed log and was ranked. One that came later was not. */
bool log_text_is_judged(const LogText *self, uint32_t line);

/* From 0. */
uint32_t log_text_selected_line(const LogText *self);

/* Makes the rows again after a change of folding or context, and keeps the selected line. */
void log_text_refold(LogText *self);

/* Filters for a moment, and says whether lines are left. */
bool log_text_match_more(LogText *self);

/* An empty @source shows all. @line, from 1 or else 0, is selected. */
bool log_text_set_filter(LogText *self, const char *source, uint32_t line, GError **error);

/* Hiding some lines leaves the cursor where it was, and choosing some starts at the first. */
bool log_text_amend_filter(LogText *self, const char *text, GError **error);

/* A filter stays in force, so the cursor goes to the first row from @line on, or the last above. */
void log_text_go_near_line(LogText *self, uint32_t line, bool forwards);

/* In log_text_drawing.c */

void log_text_label(LogText *self);
void log_text_heading(const Pane *pane, Row *out);
void log_text_format(const Pane *pane, size_t index, Row *out);
void log_text_locate(const Pane *pane, size_t index, Place *out);
void log_text_explain(const Pane *pane, size_t index, GString *out);
void log_text_topic(const Pane *pane, size_t index, GString *out);

/* In log_text_preview.c */

void log_text_fit_preview(LogText *self);
Place log_text_named_by_line(const LogText *self, uint32_t number);
bool log_text_shows_passing_run(const LogText *self);
Pane *log_text_preview(Pane *pane, size_t row);

/* In log_text_loading.c */

bool log_text_is_early_error(const LogText *self, uint32_t line);
void log_text_go_to_error(LogText *self, bool forwards);
void log_text_start_ranking(LogText *self);
void log_text_on_failure(Pane *pane);
int log_text_tick(Pane *pane);

/* In log_text_keys.c */

bool log_text_offers(const Pane *pane, Action action);
const char *log_text_hint(const Pane *pane, Action action);
Outcome log_text_act(Pane *pane, Action action);
bool log_text_enter(Pane *pane, Action action, const char *text, GError **error);
