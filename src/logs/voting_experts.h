/* Cuts sequences of templates into segments with VotingExperts (Cohen, Adams and Heeringa). */
#pragma once

#include "base/job.h"

#include <stdint.h>

#define VOTING_WINDOW 7
#define VOTING_THRESHOLD 4

/* Follows each sequence. Every other symbol is a template's number plus one. */
#define SEQUENCE_END 0

/*
 * Takes sequences laid end to end in @symbols, each below @alphabet, and returns a flag for each
 * place: whether a segment ends with it. NULL only when the job is cancelled.
 */
bool *voting_experts(const uint32_t *symbols, size_t count, uint32_t alphabet, Job *job,
                     GError **error);
