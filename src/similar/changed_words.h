/* Compares a report with what fixes changed, which often says more than their messages do. */
#pragma once

#include "git/repo.h"
#include "similar/query.h"
#include "similar/similar.h"

/*
 * Weighs the text of each of @matches that was fixed in @repo by how many of the report's terms are
 * in the code that it changed, and sorts them again. The best text among them stays what it was,
 * so that they gain nothing on bugs from elsewhere. Only being cancelled is a failure.
 */
bool matches_weigh_changes(GPtrArray *matches, const Report *report, Repo *repo, Job *job,
                           GError **error);
