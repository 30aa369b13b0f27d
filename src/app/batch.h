/* Works through a list of fixes, in one repository or in many, on every core. */
#pragma once

#include "app/app.h"

/* Answers entry number @index. It runs on any thread, and only it touches @entry meanwhile. */
typedef bool (*EntryFunc)(Repo *repo, const Oid *fix, json_t *entry, size_t index, void *data,
                          Job *job, GError **error);

/* Keeps only the part of @entries that --shard asks for. */
void batch_shard(const Request *request, json_t *entries);

/* Whether the entries are in the clones that their repo_name keys name, and not in one repository.
 */
bool batch_has_many_repos(App *app, const Request *request, const json_t *entries);

/* Resolves the entry's revision, and writes the whole hash back. */
bool batch_pin(Repo *repo, json_t *entry, Oid *fix, GError **error);

/* The time after which nothing can have brought the entry's bug: --before, or its issue's date. */
bool batch_date_limit(const Request *request, const json_t *entry, int64_t *before, GError **error);

/* Indexes the history, then calls @answer for each entry. One that fails gets an "error" key. */
bool batch_run(App *app, const Request *request, json_t *entries, EntryFunc answer, void *data,
               Job *job, GError **error);

/* One line on the entries that have an error, or NULL if none has. */
char *batch_describe_failures(const json_t *entries);
