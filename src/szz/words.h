/*
 * Cuts a commit message into words, and knows the few that tell of bugs, fixes and their origins.
 *
 * Quoted text, and the subject in brackets after a hash, are another commit's words and are left
 * out. A Word points into its message. There is no state to share, so any thread may call this.
 */
#pragma once

#include "base/slice.h"

/* A word may have several roles, and most have none. */
typedef enum {
    ROLE_HASH = 1 << 0,      /* 7 to 40 hexadecimal digits, alone or ending a commit's URL */
    ROLE_ISSUE = 1 << 1,     /* "#12", "owner/name#12", or any other URL */
    ROLE_END = 1 << 2,       /* the end of a sentence or of a paragraph */
    ROLE_BULLET = 1 << 3,    /* the mark before an item of a list */
    ROLE_COLON = 1 << 4,     /* ":" */
    ROLE_FILLER = 1 << 5,    /* "commit", "and": it may stand before a hash and change nothing */
    ROLE_FIX = 1 << 6,       /* "fixes" */
    ROLE_BUG = 1 << 7,       /* "regression" */
    ROLE_INTRODUCE = 1 << 8, /* "introduced", "caused" */
    ROLE_LINK = 1 << 9,      /* a preposition that can lead to a hash */
    ROLE_SINCE = 1 << 10,    /* one that makes the hash a starting point */
    ROLE_REVERT = 1 << 11,   /* "reverts" */
    ROLE_HEDGE = 1 << 12,    /* "attempt", "test": a fix that follows is only talked about */
    ROLE_STOP = 1 << 13,     /* the further stop words of Rosa's H3 */
    ROLE_NOT = 1 << 14,      /* "not" */
    ROLE_CLAUSE = 1 << 15,   /* "so", "but": another clause begins */
    ROLE_COSMETIC = 1 << 16, /* "spelling": to fix it is to fix no bug */
} Role;

typedef struct {
    Slice text;     /* of a hash, only its digits */
    unsigned roles; /* a set of Role */
} Word;

/* Takes the first word off *@rest. False if it has none. */
bool word_next(Slice *rest, Word *word);
