/*
 * BM25F (Robertson et al.): a term's counts in the message, the names and the lines are each
 * divided by the length of their field, and added up before they saturate. So a term that only the
 * code has counts nearly as one of the message does, and one that both have counts little more.
 */
#include "similar/fix_score.h"

#include "similar/search.h"

#include <math.h>

/* Fixes that the change index lacks are read from the repository, the closest first. */
#define MOST_READ 50

typedef struct {
    double worth;
    double usual_length;  /* in terms */
    double length_effect; /* from 0, where its length does not matter, to 1 */
} Field;

#define MESSAGE_LENGTH_EFFECT 0.5

static const Field fields[CHANGED_FIELDS] = {
    [CHANGED_NAMES] = { .worth = 1, .usual_length = 10, .length_effect = 0.5 },
    [CHANGED_LINES] = { .worth = CHANGED_LINE_WORTH, .usual_length = 150, .length_effect = 0.75 },
};

typedef struct {
    Match *match;
    double likeness;
    double of_code; /* the part of that from terms which its message lacks */
} Fix;

/* Adds to @counts, which has a place for each term in the bag of @query. */
static void count_field(const Query *query, const Field *field, Slice terms, double *counts)
{
    g_autoptr(GArray) found = g_array_new(false, false, sizeof(uint32_t));
    size_t length = 0;
    for (; terms.len; length++) {
        uint32_t number = names_find(query->bag->terms, slice_cut(&terms, ' '));
        if (number != ID_NONE)
            g_array_append_val(found, number);
    }

    double damping =
        1 - field->length_effect + field->length_effect * (double)length / field->usual_length;
    for (unsigned i = 0; i < found->len; i++)
        counts[g_array_index(found, uint32_t, i)] += field->worth / damping;
}

static void count_message(const Query *query, const Bug *bug, double *counts)
{
    g_autoptr(GString) terms = g_string_new(NULL);
    for (int i = 0; i < TITLE_WORTH; i++)
        terms_append(terms, slice_of(bug->title));
    terms_append(terms, slice_of(bug->body ? bug->body : ""));

    double usual_length = (double)MAX(query->length, 1) / (double)MAX(query->bugs, 1);
    count_field(query, &(Field){ 1, usual_length, MESSAGE_LENGTH_EFFECT }, slice_of_string(terms),
                counts);
}

static Fix compare(const Query *query, Match *match)
{
    g_autofree double *in_message = g_new0(double, query->bag->counts->len);
    g_autofree double *in_change = g_new0(double, query->bag->counts->len);
    count_message(query, match->bug, in_message);
    for (ChangedField field = 0; match->changed && field < CHANGED_FIELDS; field++)
        count_field(query, &fields[field], slice_of_string(match->changed->terms[field]),
                    in_change);

    Fix fix = { match };
    for (unsigned i = 0; i < query->terms->len; i++) {
        const QueryTerm *term = query_term(query, i);
        uint32_t number = names_find(query->bag->terms, term->term);
        double count = in_message[number] + in_change[number];
        double worth = term->weight * count / (count + SEARCH_SATURATION);
        fix.likeness += worth;
        if (in_change[number] > 0 && in_message[number] <= 0) {
            fix.of_code += worth;
            match_terms_add(match->code_terms, term->word);
        }
    }
    return fix;
}

/* The weight of every term that either query has, so that those which only others share count. */
static double joint_weight(const Query *query, const Query *of_texts)
{
    double weight = query_weight(query);
    for (unsigned i = 0; i < of_texts->terms->len; i++) {
        const QueryTerm *term = query_term(of_texts, i);
        bool is_counted = false;
        for (unsigned at = 0; at < query->terms->len && !is_counted; at++)
            is_counted = slice_equal(query_term(query, at)->term, term->term);
        if (!is_counted)
            weight += term->weight;
    }
    return weight;
}

/* One factor scales all the fixes, so it only decides how they stand among bugs from elsewhere. */
static void rescore(const Fix *fixes, unsigned count, double whole)
{
    const Fix *likest = NULL;
    double best = 0;
    for (unsigned i = 0; i < count; i++) {
        if (!likest || fixes[i].likeness > likest->likeness)
            likest = &fixes[i];
        best = fmax(best, fixes[i].match->text);
    }
    if (!likest || likest->likeness <= 0)
        return;

    /* No message shares a word with the report. */
    if (best <= 0)
        best = likest->likeness / whole;
    best = fmax(best, fmin(likest->match->text + likest->of_code / whole, 1));
    for (unsigned i = 0; i < count; i++)
        fixes[i].match->score = fixes[i].match->text = best * fixes[i].likeness / likest->likeness;
}

void matches_score_fixes(GPtrArray *matches, const Query *query, const Query *of_texts, Repo *repo,
                         Job *job)
{
    g_autofree Fix *fixes = g_new(Fix, matches->len);
    unsigned count = 0;
    for (unsigned i = 0; i < matches->len && job_step(job, "Reading fixes", i, matches->len, NULL);
         i++) {
        Match *match = matches->pdata[i];
        const char *hash = match->bug->fix_commit;
        Oid oid;
        Commit commit = { 0 };
        if (!hash || !oid_parse(slice_of(hash), &oid) || !commit_load(repo, &oid, &commit, NULL))
            continue;

        if (!match->changed && count < MOST_READ)
            match->changed = changed_words_read(repo, &commit, job);
        fixes[count++] = compare(query, match);
    }
    rescore(fixes, count, joint_weight(query, of_texts));
    matches_sort(matches);
}
