/* What is counted for each commit of the range, by the files that rank them. It belongs to one
 * thread. */
#pragma once

#include "investigation/commits.h"
#include "szz/gist.h"

typedef struct {
    Oid commit;
    const Gist *gist;
    unsigned place; /* from the latest, which is 0 */

    double lines;     /* the votes for the lines that it wrote */
    const Vote *best; /* the one that gave most of those */
    double from_best;
    bool only_moved;
    unsigned best_lines; /* and how many of its lines it wrote, of how many */
    unsigned best_size;
    GArray *written; /* of SourceLine, the first of those */

    double files; /* the votes for the files that it changed */
    const char *voted_file, *test_file, *build_file;
    double names; /* the log's names that it added or removed, by rarity */
    char *name;
    SourceLine name_at;
    bool has_added_name;

    double words; /* how alike its message is to the failing tests' names, from 0 to 1 */
    char *shared_words;
} Entrant;

typedef struct {
    Repo *repo;
    const CommitQuestion *question;
    Job *job;
    GPtrArray *entrants; /* the latest first */
    GHashTable *by_commit;
    double total;    /* of the votes' weights */
    unsigned absent; /* votes for files that the bad commit lacks */
} Ballot;

bool ballot_count_lines(Ballot *ballot, GError **error);
bool ballot_count_changes(Ballot *ballot, GError **error);
void ballot_count_words(Ballot *ballot);

/* Whether every file that @commit changed has the same tokens after it as before. */
bool commit_is_cosmetic(Repo *repo, const Oid *commit, bool *is_cosmetic, Job *job, GError **error);
