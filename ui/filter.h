/*
 * Hides the rows of a pane that do not match a pattern, and goes to a row by its number: what every
 * pane can do without knowing of it.
 *
 * A pane's cursor and top stay indexes of its own rows. A position counts only the rows that show.
 */
#pragma once

#include "base/pattern.h"
#include "ui/pane.h"

/* Whether the row matches, as a filter and a search understand it. */
bool filter_matches(const Pane *pane, size_t row, Pattern *pattern);

/* An empty @source removes the filter. After a failure the old one stays. */
bool filter_set(Pane *pane, const char *source, bool is_lifted, GError **error);

/* The pattern, or "" without one; and whether it is lifted, so that all rows show. */
const char *filter_source(const Pane *pane);
bool filter_is_lifted(const Pane *pane);

/* The rows have changed, and are matched again at the next filter_settle(). */
void filter_forget(Pane *pane);

/* Brings the filter up to date with the rows, and the cursor to a row that shows. */
void filter_settle(Pane *pane);

/* How many rows show, and whether there are rows but none of them does. */
size_t filter_count(const Pane *pane);
bool filter_hides_all(const Pane *pane);
bool filter_shows(const Pane *pane, size_t row);

/* Some row must show. The position is that of the first to show from @row on, or of the last. */
size_t filter_row(const Pane *pane, size_t position);
size_t filter_position(const Pane *pane, size_t row);

/* For the rule, if there is a filter: it and how much it hides. For the band, if it hides all. */
bool filter_format_detail(const Pane *pane, Row *out);
void filter_format_remark(const Pane *pane, Row *out);

/* The number of a line or a row, as the user typed it; 0 if it is none. */
uint32_t filter_parse_line(const char *text, GError **error);

/* What does @action on behalf of @pane, or NULL. It has no rows, and belongs to @pane. */
Pane *filter_offering(Pane *pane, Action action);
