/* Cuts a report or a commit message into the terms by which it is indexed and compared. */
#pragma once

#include "base/names.h"

/* It changes whenever the same text would give other terms; a corpus then indexes itself again. */
#define TERMS_VERSION 2

/* A term of a title counts for this many of a body. */
#define TITLE_WORTH 3

/* @word is the part of the text that @term was made from. Both are lent. */
typedef void (*TermFunc)(Slice term, Slice word, void *data);

/*
 * A term has only lower-case letters, digits, dots and bytes of other scripts. An identifier gives
 * itself and each of its parts; a version stays whole; plain words are stemmed; and stop words,
 * addresses, hashes and most numbers give nothing.
 */
void terms_each(Slice text, TermFunc visit, void *data);

/* Appends each term of @text to @terms, with a space after it. */
void terms_append(GString *terms, Slice text);

/* The terms of one text, each with how often it occurs. */
typedef struct {
    Names *terms;
    GArray *counts;   /* of unsigned, by the term's number */
    GPtrArray *words; /* the first word that gave each; NULL unless it was asked for */
    size_t length;    /* the sum of the counts */
    unsigned worth;   /* private */
} TermBag;

TermBag *term_bag_new(bool keeps_words);
void term_bag_free(TermBag *bag);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TermBag, term_bag_free)

/* Counts each term of @text, which may be NULL, @worth times. */
void term_bag_add(TermBag *bag, const char *text, unsigned worth);

/* 0 for a term that is not there. */
unsigned term_bag_count(const TermBag *bag, Slice term);
