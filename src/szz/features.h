/* What the algorithm "auto" measures of each commit in the pool. model.h weighs it. */
#pragma once

#include <stddef.h>

typedef enum {
    /* The lines at the fix. */
    FEATURE_ORIGIN,      /* its share of the changed lines, past white space and moves */
    FEATURE_CHANGED,     /* the same, as plain blame has them */
    FEATURE_MOVED,       /* it only moved those lines */
    FEATURE_TOKENS,      /* its share of the pairs of tokens that the fix removes */
    FEATURE_TOKENS_BACK, /* its share of the pairs that the fix adds, removed at that place */
    FEATURE_PUT_BACK,    /* its share of the added lines, removed at that place */
    FEATURE_CLOSENESS,   /* its share of the lines around the hunks, by distance */
    FEATURE_FOCUS,       /* the same, less for a large commit */
    FEATURE_BLOCK,       /* it wrote a line of a block that the fix changed */
    FEATURE_FUNCTION,    /* its share of the lines of the changed functions */
    FEATURE_SIGNATURE,   /* its share of the first lines of those functions */

    /* The history of those lines. */
    FEATURE_HUNKS,          /* at how many of the fix's hunks it once changed the lines */
    FEATURE_NEW_CODE,       /* its share of the hunks, counting those that had no lines before it */
    FEATURE_NEARNESS,       /* how near to a hunk it changed the file */
    FEATURE_FUNCTION_TURN,  /* 1 / its place among the latest changes to the functions */
    FEATURE_LATEST_IN_FILE, /* 1 / its place among the latest changes to the files */
    FEATURE_MADE_FILE,      /* it made one of the files */

    /* Names and whole lines, in any file. */
    FEATURE_RAREST_NAME,     /* how rare the rarest changed name is that it added */
    FEATURE_ADDED_NAME,      /* the same, among the names that the fix adds */
    FEATURE_NAMES,           /* its share of the changed names, by rarity */
    FEATURE_REMOVED_NAMES,   /* not away, its share of the names that the fix removes */
    FEATURE_NAMES_BACK,      /* not away, its share of the added names that it removed */
    FEATURE_NAMES_AROUND,    /* its share of the names around the hunks */
    FEATURE_NEAR_NAMES,      /* the same, if the fix only adds */
    FEATURE_MESSAGE_NAMES,   /* it added rare names of the fix's message */
    FEATURE_MESSAGE_DROPPED, /* it removed rare names of the fix's message */
    FEATURE_NAMED_FUNCTION,  /* it changed functions that the fix's message names */
    FEATURE_LINE_BACK,       /* its share of the added lines, removed anywhere */
    FEATURE_LINE_COPIED,     /* its share of the changed lines, added anywhere */
    FEATURE_RENAMED,         /* it swapped one rare name for another, as the fix does */
    FEATURE_WAS_RIGHT,       /* the fix puts back what a later commit removed at that place */

    /* Messages. */
    FEATURE_WORDS,          /* the two messages share rare words */
    FEATURE_LOCAL_WORDS,    /* they share words that are rare in the files' history */
    FEATURE_COSINE,         /* they are alike as a whole */
    FEATURE_SUBJECT_MET,    /* the part of its subject that the fix's message and names have */
    FEATURE_MESSAGE_LENGTH, /* the logarithm of its message's words */
    FEATURE_TIDYING,        /* its subject is that of a clean-up */
    FEATURE_CITES,          /* it cites another commit, as a fix does */
    FEATURE_FIXED_BEFORE,   /* other commits have cited it recently */
    FEATURE_CITED_ALIKE,    /* a commit with a message like the fix's has cited it */
    FEATURE_SAME_AUTHOR,    /* it has the fix's author */

    /* Time and size. */
    FEATURE_AGE,          /* the logarithm of its age in days */
    FEATURE_OLDER,        /* that, less the same for the changed lines' latest writer */
    FEATURE_RECENCY,      /* how few commits lie between it and the fix, on a scale of logarithms */
    FEATURE_REVIEW,       /* the logarithm of the days from its writing to its commit */
    FEATURE_LANDED_LATER, /* it reached the trunk after the fix was written */
    FEATURE_ADDED,        /* the logarithm of the lines that it added */
    FEATURE_REMOVED,      /* the logarithm of the lines that it removed */
    FEATURE_FILES,        /* the logarithm of its files */

    /* The fix. These tell no candidate from another, but the trees ask. */
    FEATURE_FIX_LENGTH,  /* the logarithm of its message's words */
    FEATURE_FIX_INSERTS, /* the part of the traced lines that lie above insertions */
    FEATURE_FIX_AGE,     /* the age of the changed lines' latest writer */

    /* Away from the fix. All after the first are 0 for a commit that is not. */
    FEATURE_AWAY,            /* it never changed the lines of a hunk, or only their white space */
    FEATURE_AWAY_BROUGHT,    /* it added rare changed names */
    FEATURE_AWAY_DROPPED,    /* it removed rare changed names */
    FEATURE_AWAY_LEFTOVER,   /* it removed a rare name that the fix removes too */
    FEATURE_AWAY_NAMED,      /* how rare the rarest name of the message is that it added */
    FEATURE_AWAY_SUBJECT,    /* its subject has the fix's words */
    FEATURE_AWAY_CODE_WORDS, /* its message has the words of the changed names */
    FEATURE_AWAY_TESTS,      /* it wrote where the fix changes tests or docs */
    FEATURE_AWAY_FILES,      /* the logarithm of its files */
    FEATURE_AWAY_FIX,        /* its subject is that of a fix */

    FEATURE_COUNT,
} FeatureKind;

/* As the JSON has it: the constant's own name, in lower case. */
const char *feature_name(FeatureKind kind);

typedef struct Pool Pool;
typedef struct PoolEntry PoolEntry;

/* Measures @entries, which are @count, into @rows of FEATURE_COUNT values each. */
void features_measure(const Pool *pool, PoolEntry *const *entries, size_t count,
                      double *const *rows);
