/* The lines in which two blobs differ. Each pair is compared once, and the result kept. */
#pragma once

#include "git/repo.h"

/* Lines count from 1. Where a count is 0, the start is the line before which the gap lies. */
typedef struct {
    uint32_t old_start, old_count;
    uint32_t new_start, new_count;
} Hunk;

typedef struct {
    uint32_t count;
    bool is_binary; /* either blob is; if both are, one hunk replaces every line */
    Hunk items[];
} Hunks;

typedef enum {
    DIFF_EXACT,
    DIFF_IGNORE_WHITE_SPACE,
} DiffMode;

/* Compares two texts line by line, as git does, and appends each Hunk to @hunks. */
bool text_diff(Slice old, Slice new, DiffMode mode, GArray *hunks, GError **error);

/* Lent for the life of @repo. A blob that is not set is an empty file. */
const Hunks *hunks_between(Repo *repo, const Oid *old, const Oid *new, DiffMode mode,
                           GError **error);

/* The same with DIFF_EXACT, for a caller that has loaded the two blobs already. */
const Hunks *hunks_of_texts(Repo *repo, const Oid *old, Slice old_text, const Oid *new,
                            Slice new_text, GError **error);

/* The hunk that added new line @line, or NULL. */
const Hunk *hunks_adding(const Hunks *hunks, uint32_t line);

/* The hunk that removed old line @line, or NULL. */
const Hunk *hunks_removing(const Hunks *hunks, uint32_t line);

/* The old number of new line @line, or 0 if a hunk added it. */
uint32_t hunks_old_line(const Hunks *hunks, uint32_t line);

/* New lines that fare alike: all added, or all kept with their numbers changed by one amount. */
typedef struct {
    uint32_t first, end;
    bool is_added;
    uint32_t old_first;
} Stretch;

/* The longest such stretch that holds new line @line. */
Stretch hunks_stretch_at(const Hunks *hunks, uint32_t line);
