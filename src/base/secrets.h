/* Hides likely secrets in text that is about to leave the user's hands. One thread at a time. */
#pragma once

#include "base/slice.h"

/* Has every masker hide @value too, which may be NULL. Only before any thread is started. */
void secrets_know(const char *value);

typedef struct SecretMasker SecretMasker;

SecretMasker *secret_masker_new(void);
void secret_masker_free(SecretMasker *masker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SecretMasker, secret_masker_free)

/*
 * Appends @line to @out with each likely secret replaced by asterisks. Give it a text's lines in
 * order: the body of a private key is known by the line before it.
 */
void secret_masker_line(SecretMasker *masker, Slice line, GString *out);

/* A masked copy of a text of any number of lines. */
char *secret_masker_text(SecretMasker *masker, const char *text);

/* The same for a line that is quoted without the one before it, by which a key would be known. */
char *secret_masker_quote(SecretMasker *masker, const char *text);
