/* What a fix gives away about its bug: where it was, and which names and lines it concerned. */
#pragma once

#include "base/idmap.h"
#include "szz/commit_edits.h"

/* What a line of the fix's parent is to the fix. A line may be several. */
typedef enum {
    LINE_REMOVED,
    LINE_ABOVE, /* the code just above an insertion */

    LINE_NEAR,      /* within three lines of code of a hunk */
    LINE_BLOCK,     /* in the innermost block around a hunk */
    LINE_FUNCTION,  /* in the function around a hunk */
    LINE_SIGNATURE, /* the one that names that function */
    LINE_NAMED,     /* in another function, which the message names */
    LINE_CALLED,    /* in another function, which the changed lines name */
    LINE_ASIDE,     /* removed or near, in a site that is aside; it then has no other role */
    LINE_ROLE_COUNT,
} LineRole;

typedef struct {
    uint32_t first, last;
} Range;

/* A file that the fix changed, and that its parent has. */
typedef struct {
    FileVersion file;
    bool is_aside;      /* a test or a document, beside changes to code */
    const Hunks *hunks; /* from the parent's version */
    Side *side;         /* that version, lent */
    const Blob *fixed;  /* the fix's version, lent */
    uint16_t *roles;    /* for each line, from 1, a bit for each LineRole */
    GArray *functions;  /* of Range: those around its hunks */
} Site;

/* What a name or a line is to the fix. It may be several. */
typedef enum {
    CLUE_LOST,     /* the fix leaves it less often */
    CLUE_GAINED,   /* or more often */
    CLUE_KEPT,     /* it stands in the changed lines before and after */
    CLUE_NEAR,     /* it stands in a near line */
    CLUE_MESSAGE,  /* the message has it */
    CLUE_FUNCTION, /* it names a function that the fix changed */
} ClueRole;

#define CLUES(role) (1U << CLUE_##role)
#define CLUES_CHANGED (CLUES(LOST) | CLUES(GAINED) | CLUES(KEPT))

typedef struct {
    uint32_t print;
    unsigned roles;    /* a bit for each ClueRole */
    char *name;        /* NULL for a line */
    unsigned commits;  /* how many of the commits that were searched gained or lost it */
    unsigned visitors; /* how many of their changes lie in a function of this name */
} Clue;

typedef struct {
    CommitEdits *undoing;
    Oid parent;
    char *message;    /* blind */
    GArray *sites;    /* of Site */
    GPtrArray *paths; /* of every file that it changed */
    GArray *all;      /* of Clue */
    IdMap *places;    /* in that list, by print */

    unsigned unread; /* files of the product past the limit */
    bool removes;
} Clues;

/* @fix has one parent. */
Clues *clues_find(Repo *repo, const CommitInfo *fix, Job *job, GError **error);
void clues_free(Clues *clues);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Clues, clues_free)

static inline Site *clues_site(const Clues *clues, size_t index)
{
    return &g_array_index(clues->sites, Site, index);
}

static inline Clue *clues_at(const Clues *clues, size_t index)
{
    return &g_array_index(clues->all, Clue, index);
}

static inline bool site_line_is(const Site *site, uint32_t line, LineRole role)
{
    return site->roles[line] >> role & 1;
}
