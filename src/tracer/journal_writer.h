/* Writes the journal of probes/native/layout.h. Where no calls are recorded, each does nothing. */
#pragma once

#include "binary/image.h"
#include "probes/native/layout.h"
#include "tracer/tracer.h"

/* An event with no more than a text, which may be NULL. */
void journal_write(Tracer *tracer, EventKind kind, pid_t pid, int value, const char *text);

/* The program that @tracee has just started. */
void journal_write_exec(const Tracee *tracee);

/* Gives the number of a new episode. @name may be NULL. */
uint32_t journal_write_episode(const Tracee *tracee, Framework framework, const char *name);

/* @functions is innermost first. */
void journal_write_stack(const Tracee *tracee, uint32_t episode, StackRole role,
                         Function *const *functions, unsigned depth);
