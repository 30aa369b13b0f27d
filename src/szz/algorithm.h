/* The SZZ variants, as rows of one table. doc/history.md says where each comes from. */
#pragma once

#include "szz/chain.h"

/* Which of the fix's lines are traced. */
typedef struct {
    LinkKinds cosmetic; /* a removed line is left out if the fix only did one of these to it */
    bool only_code;     /* and so are blank lines and comments */
    bool no_imports;
    bool blocks; /* the innermost block around added lines is traced too */
} StartRules;

typedef enum {
    PICK_ALL,
    PICK_NEWEST,
    PICK_LARGEST,
} Pick;

typedef struct {
    const char *name;
    const char *summary;
    StartRules starts;
    SkipRules skips;
    Pick pick;
    bool follows_chains; /* its answer is every step of a chain, and not just the first */
    bool weighs;         /* it gathers a wide pool, and ranks it by the model in features.c */
} Algorithm;

/* The table's row, or NULL past its end. The first is the default. */
const Algorithm *algorithm_at(size_t index);
const Algorithm *algorithm_find(const char *name);
