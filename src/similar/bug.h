/* An issue, a pull request or a commit that may be like the bug at hand, from any source. */
#pragma once

#include "base/error.h"
#include "base/slice.h"

#include <stdint.h>

typedef enum {
    BUG_OPEN,
    BUG_CLOSED, /* with no sign of a fix */
    BUG_FIXED,
} BugState;

/* It owns its strings, of which only the key and the title are never NULL. */
typedef struct {
    char *key;     /* the same whenever and wherever it is read: its web address, if it has one */
    char *url;     /* on the web */
    char *project; /* "owner/name", or a Jira project's key */
    char *number;  /* as people cite it: "#12", "HADOOP-12", or a commit's short hash */
    char *title, *body;
    char *discussion; /* the comments, apart by blank lines */
    char *labels;     /* apart by commas */
    unsigned comments;
    int64_t created; /* 0 if unknown */
    BugState state;
    bool is_commit;

    char *fix_commit; /* a whole hash */
    char *fix_folder; /* a repository on this machine that has it */
    char *fix_url;    /* of that commit, or of a pull request, on the web */
} Bug;

void bug_free(Bug *bug);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bug, bug_free)

/* "open", "closed" or "fixed" */
const char *bug_state_name(BugState state);

/* Borrows @bug. Returning false, with @error set, stops the reading. */
typedef bool (*BugFunc)(const Bug *bug, void *data, GError **error);

/* A file of a project that says what the project is, such as pom.xml. */
typedef struct {
    char *path;
    GString *text;
} Manifest;

/* What is fetched only for the best matches. */
typedef struct {
    GString *patch;       /* the fix as a unified diff; NULL if there is none to be had */
    GPtrArray *manifests; /* of Manifest, from the bug's project */
} BugDetails;

BugDetails *bug_details_new(void);

/* Copies @bytes as text, without a byte-order mark. A manifest past the limit counts as empty. */
void bug_details_add_manifest(BugDetails *details, const char *path, Slice bytes);
void bug_details_free(BugDetails *details);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BugDetails, bug_details_free)
