/* What is true or false of a log line, and may bear on whether it is the cause of a failure. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    /* Its cues. */
    TRAIT_ALARM,
    TRAIT_ERROR_WORD,
    TRAIT_ERROR_LEVEL,
    TRAIT_TROUBLE,
    TRAIT_WARNING,
    TRAIT_PLACE,
    TRAIT_NOTICE,
    TRAIT_WRAPPER,
    TRAIT_FRAME,
    TRAIT_ASIDE,
    TRAIT_ROOT_CAUSE,
    TRAIT_DEEPER_CAUSE,
    TRAIT_REPEAT,
    TRAIT_LIKE_EARLIER,
    TRAIT_AFTER_NOTICE,

    /* How often it occurs. */
    TRAIT_NEW_TEMPLATE,
    TRAIT_NEW_WORD,
    TRAIT_AMID_FAMILIAR,
    TRAIT_QUIET,
    TRAIT_FLOOD,
    TRAIT_UNIQUE,
    TRAIT_COMMON,
    TRAIT_VERY_COMMON,
    TRAIT_RESTATED,
    TRAIT_RESTATES,

    /* Its wording. */
    TRAIT_INDENTED,
    TRAIT_SHORT,
    TRAIT_SENTENCE,
    TRAIT_LONG,
    TRAIT_NO_WORDS,
    TRAIT_LABELLED_ERROR,
    TRAIT_LABELLED_WARNING,
    TRAIT_EXCEPTION,
    TRAIT_COMPARISON,
    TRAIT_NOT_FOUND,
    TRAIT_TIMEOUT,
    TRAIT_NETWORK,
    TRAIT_DEMAND,
    TRAIT_FINDING,
    TRAIT_NAMES_PLACE,
    TRAIT_PATH_ONLY,
    TRAIT_FAILED_TEST,
    TRAIT_NUMBERED,
    TRAIT_PASSED_TEST,
    TRAIT_SUCCESS,
    TRAIT_TALLY,
    TRAIT_VERDICT,
    TRAIT_HEADING,
    TRAIT_DIFF,
    TRAIT_COMMAND,
    TRAIT_PROGRESS,
    TRAIT_ADVICE,
    TRAIT_EXIT,
    TRAIT_TOLERATED,
    TRAIT_SOURCE,
    TRAIT_URL,

    /* Where it is. */
    TRAIT_FAILED_STEP,
    TRAIT_LATER_FAILED_STEP,
    TRAIT_OTHER_STEP,
    TRAIT_FAILED_PART,
    TRAIT_PASSED_PART,
    TRAIT_AFTER_FAILED_STEP,
    TRAIT_SHORT_STEP,
    TRAIT_CALM_STEP,
    TRAIT_NOISY_STEP,
    TRAIT_LAST_8,
    TRAIT_LAST_20,
    TRAIT_LAST_50,
    TRAIT_LAST_150,
    TRAIT_LAST_500,
    TRAIT_FIRST_ALARM,
    TRAIT_FIRST_ROOT_CAUSE,
    TRAIT_LAST_MESSAGE,
    TRAIT_LATE_MESSAGE,
    TRAIT_OPENS_BURST,
    TRAIT_IN_BURST,
    TRAIT_BEFORE_ALARMS,
    TRAIT_AFTER_BLANK,
    TRAIT_BEFORE_BLANK,

    /* The lines around it. */
    TRAIT_AFTER_FAILED_TEST,
    TRAIT_IN_FAILED_TEST,
    TRAIT_IN_PASSED_TEST,
    TRAIT_BEFORE_FAILED_TEST,
    TRAIT_AFTER_HEADING,
    TRAIT_AFTER_COMMAND,
    TRAIT_AFTER_PATH,
    TRAIT_AFTER_ALARM,
    TRAIT_AFTER_FRAME,
    TRAIT_BEFORE_FRAME,
    TRAIT_BEFORE_DETAIL,
    TRAIT_BEFORE_EXIT,
    TRAIT_BEFORE_TALLY,
    TRAIT_BEFORE_PASS,
    TRAIT_AMID_WARNINGS,

    TRAIT_COUNT,
} Trait;

typedef struct {
    uint64_t bits[(TRAIT_COUNT + 63) / 64];
} Traits;

static inline bool traits_have(const Traits *traits, Trait trait)
{
    return traits->bits[trait / 64] >> trait % 64 & 1;
}

static inline void traits_add(Traits *traits, Trait trait, bool holds)
{
    traits->bits[trait / 64] |= (uint64_t)holds << trait % 64;
}

/* What each is worth. src/tools/fit_logs.py fits them, and writes trait_points.c. */
extern const double trait_points[TRAIT_COUNT];

/* As in the source, without "TRAIT_". */
const char *trait_name(Trait trait);

/* For people: "it is a warning". Traits that are degrees of one thing share a reason. */
const char *trait_reason(Trait trait);
