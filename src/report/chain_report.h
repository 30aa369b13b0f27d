/* What the reports of trace and of blame share: commits, and the steps of a line's chain. */
#pragma once

#include "report/document.h"
#include "szz/chain.h"

extern const Column step_columns[];

/* These take commits that are in the book. */
json_t *commit_to_json(CommitBook *commits, const Oid *oid);
json_t *steps_to_json(CommitBook *commits, const Chain *chain);

/* Copies of the objects in @list, each with its rank and with @owner's member @key. */
json_t *rows_with(const json_t *list, const json_t *owner, const char *key);
