/* What is asked: a report, and its terms weighed against the bugs that are to be searched. */
#pragma once

#include "base/input.h"
#include "similar/terms.h"

/* A bug as its finder would tell it. */
typedef struct {
    char *title, *body;
    char *cause;  /* the root cause of its first crash, or NULL */
    char *frames; /* the functions and files at that cause, apart by spaces; or NULL */
} Report;

/* Its first line that is not blank is the title, unless it is a log, whose crash's cause then is.
 */
Report *report_from_text(const char *text);
Report *report_new(const char *title, const char *body);
Report *report_read(Input *input, GError **error);
void report_free(Report *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Report, report_free)

typedef struct {
    Slice term;
    const char *word; /* as the report has it */
    int64_t bugs;     /* how many have it */
    double rarity;    /* its inverse frequency */
    double weight;
} QueryTerm;

typedef struct {
    TermBag *bag;
    GArray *terms;        /* of QueryTerm */
    int64_t bugs, length; /* of all that is searched */
} Query;

/* With every count still 0. */
Query *query_new(const Report *report);
void query_free(Query *query);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Query, query_free)

/* Once the counts are in: keeps the weightiest terms that any bug has, best first. */
void query_choose(Query *query);

/* The sum of the chosen terms' weights. */
double query_weight(const Query *query);

static inline QueryTerm *query_term(const Query *query, size_t index)
{
    return &g_array_index(query->terms, QueryTerm, index);
}

/* Adds a copy of @word to a list for people, in which an identifier stands for its parts. */
void words_add(GPtrArray *words, const char *word);
