/*
 * A list of fixes: pyszz's input, a table with the same names, or one revision a line.
 *
 * A list is a GPtrArray of ListedFix, which are reference counted. One thread at a time may fill a
 * fix in, and no one changes it once it is shared.
 */
#pragma once

#include "base/input.h"
#include "base/json.h"
#include "git/repo.h"

#define FIX_KEY "fix_commit_hash"
#define ORIGINS_KEY "bug_commit_hash"
#define UNCOMMITTED_KEY "uncommitted"

typedef struct {
    char *revision;        /* "" if the entry has none; the whole hash once it is resolved */
    const char *repo_name; /* or "" */
    bool is_uncommitted;   /* it asks for the fix in the work tree */
    json_t *given;         /* the user's own object, for the answer to echo; may be NULL */
    Oid commit;            /* set by listed_fix_resolve() */

    /* What tracing found. A batch keeps only this much, since every Trace would not fit. */
    char *error; /* why it failed, or NULL */
    char *subject;
    Oid origin;      /* the first answer; may be unset */
    bool knows_tag;  /* the tags were searched for it */
    char *first_tag; /* NULL if none contains it */
    json_t *answer;  /* as src/report/ made it */
} ListedFix;

GPtrArray *fix_list_new(void);
GPtrArray *fix_list_read(Input *input, GError **error);
ListedFix *fix_list_add(GPtrArray *fixes, Slice revision);

/* These pass over NULL, which a list may have in place of a fix. */
ListedFix *listed_fix_ref(ListedFix *fix);
void listed_fix_unref(void *fix);

bool listed_fix_resolve(ListedFix *fix, Repo *repo, GError **error);

/* The revisions of the true origins, which @fix lends. One that is no string is "". */
GPtrArray *listed_fix_origins(const ListedFix *fix);

/*
 * The time after which nothing can have brought the bug: @date or, if that is NULL, the date of the
 * fix's issue, or else NO_DATE_LIMIT.
 */
bool listed_fix_date_limit(const ListedFix *fix, const char *date, int64_t *before, GError **error);
