/*
 * Groups masked log lines into templates with Drain (He et al., ICWS 2017).
 *
 * One thread adds lines; after that any may read the templates.
 */
#pragma once

#include "base/slice.h"

#include <stdint.h>

typedef struct Drain Drain;

Drain *drain_new(void);
void drain_free(Drain *drain);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Drain, drain_free)

/* The template of @masked, as a number from 0. A line never changes its template later. */
uint32_t drain_add(Drain *drain, Slice masked);

/* Lines of different groups, which are below 256, never share a template. */
uint32_t drain_add_to_group(Drain *drain, Slice masked, unsigned group);

uint32_t drain_count(const Drain *drain);

/* Whether the limit on templates was reached, so that unlike lines now share one. */
bool drain_is_full(const Drain *drain);

/* The template's words, with a wildcard wherever its lines differ. */
char *drain_text(const Drain *drain, uint32_t template);
