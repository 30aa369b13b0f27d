/* The places of secrets in a text, and the text with them hidden. Any thread. */
#pragma once

#include "base/slice.h"

#define SECRET_MASK "********"

typedef struct {
    size_t start, end;
} SecretSpan;

GArray *secret_spans_new(void);
void secret_spans_add(GArray *spans, size_t start, size_t end);

/* Puts them in order, and makes one of any that overlap. */
void secret_spans_merge(GArray *spans);

/* Appends @text with a mask for each of the merged @spans. Line feeds and colours stay. */
void secret_spans_hide(const GArray *spans, Slice text, GString *out);

/*
 * The length of the code that starts @text and shows as nothing, or 0. Its ESC may be spelled out,
 * as in JSON.
 */
size_t secret_unseen_length(Slice text);

/* A quick test: false means that @text has no such code. */
bool secret_unseen_may_be_in(Slice text);
