/* Scores a repository's fixes by their messages and what they changed, as one text. */
#pragma once

#include "similar/query.h"
#include "similar/similar.h"

/*
 * Sets the text, score and code terms of each of @matches that was fixed in @repo, and sorts them
 * again. @of_texts has scored them so far. They gain on bugs from elsewhere only by the terms that
 * the best of them has in its change and not in its message.
 */
void matches_score_fixes(GPtrArray *matches, const Query *query, const Query *of_texts, Repo *repo,
                         Job *job);
