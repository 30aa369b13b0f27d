/* The answer of "culprit commits", as JSON and as a document. */
#pragma once

#include "investigation/commits.h"
#include "report/document.h"

json_t *suspect_commits_to_json(const SuspectCommits *commits, size_t top);

/* Adds the weights, and what was measured of each part of each hunk, for fitting. */
void suspect_commits_add_features(json_t *answer, const SuspectCommits *commits);

void suspect_commits_describe(const json_t *answer, Document *document);

/* JSON's null for NULL, for no commit and for the uncommitted changes. */
json_t *hash_or_null(const Oid *oid);
