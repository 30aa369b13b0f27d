/* Tells from its name whether a variable, option or field holds a secret. Any thread. */
#pragma once

#include "base/slice.h"

/* From the least sure to the surest. */
typedef enum {
    SECRET_NAME_NONE,     /* HOME, TOKENIZERS_PARALLELISM, API_TOKEN_FILE */
    SECRET_NAME_MENTIONS, /* TOKEN_FOR_STAGING */
    SECRET_NAME_ENDS,     /* DEPLOY_TOKEN, apiKey */
    SECRET_NAME_PASSWORD, /* its value may be any word */
} SecretName;

SecretName secret_name_rank(Slice name);

/* Whether @value is a switch, a type or the like, which is not even a password. */
bool secret_value_is_keyword(Slice value);

/* Whether hiding @value wherever it occurs would hide ordinary words, numbers or paths. */
bool secret_value_is_ordinary(Slice value);
