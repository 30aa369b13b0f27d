#include "similar/similar.h"

#include "base/slice.h"
#include "similar/query.h"

#define SHOWN_TERMS 8

static void factor_clear(void *data)
{
    g_free(((Factor *)data)->detail);
}

Match *match_new(Bug *bug, const char *source)
{
    Match *match = g_new0(Match, 1);
    match->bug = bug;
    match->source = g_intern_string(source);
    match->terms = g_ptr_array_new_with_free_func(g_free);
    match->code_terms = g_ptr_array_new_with_free_func(g_free);
    match->factors = g_array_new(false, false, sizeof(Factor));
    g_array_set_clear_func(match->factors, factor_clear);
    return match;
}

void match_terms_add(GPtrArray *terms, const char *word)
{
    if (terms->len < SHOWN_TERMS)
        words_add(terms, word);
}

static void match_free(void *data)
{
    Match *match = data;
    bug_free(match->bug);
    g_ptr_array_unref(match->terms);
    g_ptr_array_unref(match->code_terms);
    g_clear_pointer(&match->changed, changed_words_free);
    g_array_unref(match->factors);
    g_clear_pointer(&match->details, bug_details_free);
    g_free(match);
}

GPtrArray *matches_new(void)
{
    return g_ptr_array_new_with_free_func(match_free);
}

static int best_first(const void *left, const void *right)
{
    return COMPARE((*(Match *const *)right)->score, (*(Match *const *)left)->score);
}

void matches_sort(GPtrArray *matches)
{
    g_ptr_array_sort(matches, best_first);
}

void matches_drop_unlike(GPtrArray *matches)
{
    for (unsigned i = matches->len; i-- > 0;)
        if (((const Match *)matches->pdata[i])->text <= 0)
            g_ptr_array_remove_index(matches, i);
}

void matches_drop(GPtrArray *matches, const char *name)
{
    for (unsigned i = matches->len; name && i-- > 0;) {
        const Bug *bug = ((const Match *)matches->pdata[i])->bug;
        if (g_ascii_strcasecmp(bug->key, name) == 0 ||
            (bug->url && g_ascii_strcasecmp(bug->url, name) == 0))
            g_ptr_array_remove_index(matches, i);
    }
}

Similar *similar_new(void)
{
    Similar *similar = g_atomic_rc_box_new0(Similar);
    similar->words = g_ptr_array_new_with_free_func(g_free);
    similar->matches = matches_new();
    return similar;
}

static void similar_clear(void *data)
{
    Similar *similar = data;
    g_free(similar->title);
    g_free(similar->body);
    g_free(similar->origin);
    g_free(similar->cause);
    g_clear_pointer(&similar->words, g_ptr_array_unref);
    g_clear_pointer(&similar->matches, g_ptr_array_unref);
}

void similar_free(Similar *similar)
{
    g_atomic_rc_box_release_full(similar, similar_clear);
}
