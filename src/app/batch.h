/* Works through a list of fixes, in one repository or in many, on every core. */
#pragma once

#include "app/app.h"
#include "base/job_watch.h"
#include "szz/fix_list.h"

/*
 * The batch's list, with NULL for each fix that is not yet done. Given as a job's earlier result,
 * the others are not traced again.
 */
extern const PartialKind batch_partial;

/* Works on @fix, which is resolved. It runs on any thread, and only it touches @fix meanwhile. */
typedef bool (*FixFunc)(Repo *repo, ListedFix *fix, size_t place, void *data, Job *job,
                        GError **error);

/* Keeps only the part of @fixes that --shard asks for. */
void batch_shard(const Request *request, GPtrArray *fixes);

/* Whether the fixes are in the clones that their repo_name names, and not in one repository. */
bool batch_has_many_repos(App *app, const Request *request, const GPtrArray *fixes);

/* Indexes the history, then calls @work for each fix. One that fails keeps its error. */
bool batch_run(App *app, const Request *request, GPtrArray *fixes, FixFunc work, void *data,
               Job *job, GError **error);

/* One line on the fixes that have an error, or NULL if none has. */
char *batch_describe_failures(const GPtrArray *fixes);
