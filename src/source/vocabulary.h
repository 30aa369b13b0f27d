/*
 * The roles of a language's words, in a hash table so cheap to fill that each file can have its
 * own, and threads share nothing. It owns no memory.
 */
#pragma once

#include "source/language.h"

/* Several times the words of any language, so that most other names meet an empty slot. */
#define VOCABULARY_SLOTS 1024

typedef struct {
    const char *text;
    uint32_t len;
    uint32_t roles; /* a bit for each Role */
} Word;

typedef struct {
    Word slots[VOCABULARY_SLOTS];
} Vocabulary;

/* @vocabulary must be zeroed. */
void vocabulary_fill(Vocabulary *vocabulary, const Language *language);

/* The slot that holds @word, which is not empty, or the free slot that would. */
static inline size_t vocabulary_slot(const Vocabulary *vocabulary, Slice word)
{
    const unsigned char *bytes = (const unsigned char *)word.data;
    size_t slot = (size_t)bytes[0] * 151 + (size_t)bytes[word.len - 1] * 29 + word.len * 67;
    for (;; slot++) {
        const Word *known = &vocabulary->slots[slot % VOCABULARY_SLOTS];
        if (!known->text || slice_equal((Slice){ known->text, known->len }, word))
            return slot % VOCABULARY_SLOTS;
    }
}

static inline bool vocabulary_has(const Vocabulary *vocabulary, Slice word, Role role)
{
    return (vocabulary->slots[vocabulary_slot(vocabulary, word)].roles >> role) & 1;
}
