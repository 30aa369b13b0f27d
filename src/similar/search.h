/* Finds the bugs whose text is most like a query's: roughly in each corpus, then exactly among
 * those. */
#pragma once

#include "similar/corpus.h"
#include "similar/query.h"
#include "similar/similar.h"

/* BM25's usual constant: the count at which a term has half of its greatest worth. */
#define SEARCH_SATURATION 1.2

/* Adds the size of @corpus, and how many of its bugs have each term, to the counts of @query. */
bool search_count(Corpus *corpus, Query *query, GError **error);

/* Sets *@count to the number of bugs that both have. */
bool search_count_common(Corpus *one, Corpus *other, int64_t *count, GError **error);

/* The same for bugs that are in no corpus: a list of Match. */
void search_count_matches(const GPtrArray *matches, Query *query);

/* Adds to @matches, as from @source, the best for the chosen terms of @query that it lacks. */
bool search_any(Corpus *corpus, const char *source, const Query *query, GPtrArray *matches,
                GError **error);

/* The same for the commits of @history, by their messages together with what they changed. */
bool search_changes(Corpus *history, const char *source, const Query *query, GPtrArray *matches,
                    GError **error);

/* The same for the bugs that have all of @words, as the paper searches: in "title", "body" or, with
 * NULL, either. */
bool search_all(Corpus *corpus, const char *source, char *const *words, const char *column,
                GPtrArray *matches, GError **error);

/* Sets each match's text, score and terms, and sorts. */
void search_score(const Query *query, GPtrArray *matches);
