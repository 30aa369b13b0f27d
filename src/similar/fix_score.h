/* Scores a repository's fixes by their messages and what they changed, as one text. */
#pragma once

#include "similar/query.h"
#include "similar/similar.h"

/*
 * Sets the text, score and code terms of each of @matches that was fixed in @repo, and sorts them
 * again. The best text among them stays what it was, so that they gain nothing on bugs from
 * elsewhere.
 */
void matches_score_fixes(GPtrArray *matches, const Query *query, Repo *repo, Job *job);
