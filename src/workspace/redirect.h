/*
 * For a copy that lies at another path than its original: changes the paths that would lead a
 * command back to the original. It belongs to one thread.
 */
#pragma once

#include "git/scratch.h"
#include "workspace/inventory.h"

typedef struct Redirects Redirects;

Redirects *redirects_new(void);
void redirects_free(Redirects *redirects);

/* The folder @from, and all in it, is now at @to. */
void redirects_add(Redirects *redirects, const char *from, const char *to);

/* A new string, with each such path changed wherever in @text it is. */
char *redirects_apply(const Redirects *redirects, const char *text);

/*
 * Changes the links and text files of @inventory in its copy @folder, and keeps their times. Files
 * that @tracked, which may be NULL, tracks are passed over.
 */
bool redirects_apply_to_copy(const Redirects *redirects, const Inventory *inventory,
                             const char *folder, const Scratch *tracked, Job *job, GError **error);
