/*
 * A set of values that are known to be secret, which it finds however a program has printed them:
 * split by colours or line breaks, quoted, escaped, URL-encoded or in base64. Once it is filled,
 * any thread may search with it.
 */
#pragma once

#include "base/secret_spans.h"

typedef struct SecretValues SecretValues;

SecretValues *secret_values_new(void);
void secret_values_free(SecretValues *values);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SecretValues, secret_values_free)

/* An ordinary word, number or path is passed over. */
void secret_values_add(SecretValues *values, Slice value);

/* Adds what variables with a secret's name hold, and the password of a URL in any variable. */
void secret_values_add_environment(SecretValues *values, GStrv environment);

/* How many bytes one printed value may take; 0 if there are no values. */
size_t secret_values_reach(const SecretValues *values);

/* Adds the places in @text to @spans, unmerged. */
void secret_values_find(const SecretValues *values, Slice text, GArray *spans);

/* A masked copy of @text, up to its first NUL. */
char *secret_values_hide(const SecretValues *values, Slice text);
