/* The two sources of episodes, and what they build them with. Only for episode.c and those two. */
#pragma once

#include "record/episode.h"

void episodes_read_tree(Episodes *all, const Process *process, const char *folder);
bool episodes_read_hits(Episodes *all, const Journal *journal, Job *job, GError **error);

/* Lends the list of @process, which is made if there is none. */
GPtrArray *episodes_of(Episodes *all, const Process *process);

/* Lends a new last episode of @process. */
Episode *episodes_add(Episodes *all, const Process *process, uint64_t began, Framework mark);

/* The stack in which @caller has called @function. */
uint32_t episodes_number_call(Episodes *all, uint32_t caller, const Symbol *function);
