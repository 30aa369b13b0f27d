/*
 * A file of stacks, coverage or verdicts for sharing. Masking it as a log would break its syntax,
 * and take a frame such as "token:next" for a secret, so only its free text is masked: the names of
 * tests, their messages and their output. For the thread that owns the masker.
 */
#pragma once

#include "base/input.h"
#include "base/secrets.h"

/* A file that ranks as @input does. Fails with ERROR_DAMAGED if that cannot be parsed. */
Input *masked_copy_new(Input *input, SecretMasker *masker, Job *job, GError **error);
