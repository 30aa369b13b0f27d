/*
 * Hides likely secrets, by their shape and by the values in culprit's environment. All text that is
 * made for sharing passes through here. A masker belongs to one thread at a time.
 */
#pragma once

#include "base/json.h"
#include "base/slice.h"

/* Whether a variable or an option of this name is taken to hold a secret. */
bool secrets_is_secret_name(const char *name);

/* Has every masker hide the environment's secrets too. Only before any thread is started. */
void secrets_know_environment(void);

/* A copy of @json in which each string is masked as a quote. */
json_t *secrets_mask_json(const json_t *json);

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

/* Whether the member of a JSON object is a secret by its name, as a user's own field may be. */
bool secret_masker_hides_member(SecretMasker *masker, const char *key, const json_t *value);
