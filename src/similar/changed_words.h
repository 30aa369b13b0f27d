/* The terms of what a commit changed, which often say more than its message does. Any thread. */
#pragma once

#include "git/commit.h"

/* A term of a changed line counts for so much of one in a name or the body of a message. */
#define CHANGED_LINE_WORTH 0.4

typedef enum {
    CHANGED_NAMES, /* of its files, and of the functions around its hunks */
    CHANGED_LINES, /* those that it added, or removed with nothing in their place */
    CHANGED_FIELDS,
} ChangedField;

typedef struct {
    GString *terms[CHANGED_FIELDS]; /* each is followed by a space */
    int64_t cost;                   /* of reading them, in bytes of files */
} ChangedWords;

ChangedWords *changed_words_new(void);

/* Against the first parent. What cannot be read is left out. */
ChangedWords *changed_words_read(Repo *repo, const Commit *commit, Job *job);

void changed_words_free(ChangedWords *words);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ChangedWords, changed_words_free)
