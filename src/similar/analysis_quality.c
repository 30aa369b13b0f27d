/*
 * How much a report has to tell. The paper does not say how its counts become factors, so each
 * rises evenly to 1 at what is plenty.
 */
#include "similar/analyses.h"

#include "base/text.h"

#define PLENTY_OF_WORDS 200u
#define PLENTY_OF_COMMENTS 10u

static void find_count(Assessment *assessment, unsigned count, unsigned plenty, const char *noun)
{
    assessment->applies = true;
    assessment->value = (double)MIN(count, plenty) / plenty;
    count = MIN(count, plenty);
    assessment->detail = g_strdup_printf("%u %s%s%s", count, noun, text_plural(count),
                                         count == plenty ? " or more" : "");
}

static const char *body_of(const Assessment *assessment)
{
    return assessment->match->bug->body ? assessment->match->bug->body : "";
}

static unsigned count_words(const char *text)
{
    unsigned count = 0;
    for (bool was_space = true; *text && count < PLENTY_OF_WORDS; text++) {
        bool is_space = (unsigned char)*text <= ' ';
        count += was_space & !is_space;
        was_space = is_space;
    }
    return count;
}

void quality_measure_fixed(const Study *study)
{
    for (Assessment *assessment = study->assessments;
         assessment < study->assessments + study->count; assessment++) {
        assessment->applies = true;
        assessment->value = assessment->match->bug->state == BUG_FIXED;
    }
}

void quality_measure_length(const Study *study)
{
    for (Assessment *assessment = study->assessments;
         assessment < study->assessments + study->count; assessment++)
        find_count(assessment, count_words(body_of(assessment)), PLENTY_OF_WORDS, "word");
}

void quality_measure_comments(const Study *study)
{
    for (Assessment *assessment = study->assessments;
         assessment < study->assessments + study->count; assessment++)
        find_count(assessment, assessment->match->bug->comments, PLENTY_OF_COMMENTS, "comment");
}
