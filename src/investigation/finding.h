/*
 * One row of a verdict, as its public JSON: "kind", a "label" to show for it, a "title" that may be
 * other people's text, and one sentence of "why". doc/verdict.md lists the keys of its evidence.
 */
#pragma once

#include "base/json.h"

/* In the order in which a verdict has them. */
typedef enum {
    FINDING_FAILURE,
    FINDING_SUCCESS,
    FINDING_MACHINE,
    FINDING_FUNCTION,
    FINDING_COMMIT,
    FINDING_LOG,
    FINDING_SIMILAR,
    FINDING_AGREEMENT,
    FINDING_MISSING,
    FINDING_NEXT,
} FindingKind;

/* Appends a finding to the array @findings, and lends it. @title may be NULL. */
json_t *finding_add(json_t *findings, FindingKind kind, const char *title, const char *why, ...)
    G_GNUC_PRINTF(4, 5);

/* These leave out NULL, "" and 0. */
void finding_set_text(json_t *finding, const char *key, const char *text);
void finding_set_number(json_t *finding, const char *key, json_int_t number);

bool finding_is(const json_t *finding, FindingKind kind);

/* Lends the first of @kind, or NULL. */
json_t *finding_find(const json_t *findings, FindingKind kind);
