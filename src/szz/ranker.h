/*
 * The algorithm "auto". It reads the fix for clues, gathers every commit that one of them points
 * to, and weighs those by a small linear model.
 */
#pragma once

#include "szz/trace.h"

/*
 * Fills in the chains and the candidates of @trace, whose fix has one parent. *@too_late counts the
 * writers of lines at the fix that the date limit left out.
 */
bool ranker_weigh(Trace *trace, Repo *repo, unsigned *too_late, Job *job, GError **error);
