/*
 * What is recorded: the stack at each function's first hit in an episode. A trap is lifted at its
 * first hit, so the cost does not grow with the calls, and the next episode sets it again.
 */
#pragma once

#include "spectrum/test_outcome.h"
#include "tracer/open_episode.h"
#include "tracer/stack.h"

/* The episode that @thread is in. One is begun if there is none. */
OpenEpisode *hits_episode(Thread *thread);

/* Records @hit, which has a scope, unless its function has been seen in the episode. */
TrapFate hits_record(Hit *hit);

/*
 * Begins a case of @framework at @hit, for the whole process, unless that is a call from within the
 * present case. @name may be NULL. Lends the new episode, or gives NULL.
 */
OpenEpisode *hits_begin_case(Hit *hit, Framework framework, const char *name);

/*
 * Inlined functions may begin at the same instruction. The case is then that of the one that was
 * called, or of @scope, and not that of the innermost.
 */
OpenEpisode *hits_begin_case_at_entry(Hit *hit, Framework framework, const char *name);
OpenEpisode *hits_begin_case_in(Hit *hit, const Scope *scope, Framework framework,
                                const char *name);

/* Records the stack of @thread, whose registers have been read. */
void hits_note_stack(Thread *thread, StackRole role);

/* For frameworks that tell these only once the case has begun. */
void hits_name_case(Tracer *tracer, const OpenEpisode *episode, const char *name);
void hits_judge_case(Tracer *tracer, const OpenEpisode *episode, TestOutcome outcome);
