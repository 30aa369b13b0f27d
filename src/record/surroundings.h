/*
 * What a run depended on that no commit holds, as a set of facts, and how two such sets differ.
 * A set is not changed once its run has ended, and any thread may then read it.
 */
#pragma once

#include "base/slice.h"

/* In the order in which differences are told. */
typedef enum {
    FACT_SETTING, /* how culprit ran the command */
    FACT_TOOL,
    FACT_PACKAGE,
    FACT_VARIABLE,
    FACT_LOCK_FILE,
    FACT_FILE,
    FACT_HIDDEN_VARIABLE,
    FACT_OUTPUT, /* a file that the command wrote, or a "folder/" that is too full to look into */
    FACT_KEY,    /* tells the keys of two machines apart, and gives away neither */
    FACT_KIND_COUNT,
} FactKind;

typedef struct {
    FactKind kind;
    char *name;
    char *value;
} Fact;

/* The name under which it is stored and printed: "lock file". */
const char *fact_kind_name(FactKind kind);

/* Whether a value of @kind is for people to read, and not a digest. */
bool fact_kind_is_readable(FactKind kind);

/* The setting that tells a scratch copy from the work tree. A run may lack it. */
#define SETTING_PLACE "run in"

#define FACT_KEY_BYTES 32

/* Random, and never stored with a run: without it, a digest is no help in guessing a secret. */
typedef struct {
    unsigned char bytes[FACT_KEY_BYTES];
} FactKey;

/* The digest of @content under @key. Equal content under another @name gives another. */
char *fact_digest(const FactKey *key, const char *name, Slice content);

typedef struct Surroundings Surroundings;

Surroundings *surroundings_new(void);
void surroundings_free(Surroundings *surroundings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Surroundings, surroundings_free)

/* Copies its arguments. The first value for a kind and a name stands. */
void surroundings_add(Surroundings *surroundings, FactKind kind, const char *name,
                      const char *value);

/* Notes that the digests in @surroundings are made with @key. */
void surroundings_add_key(Surroundings *surroundings, const FactKey *key);

/* Of Fact, which it lends, by kind and name. */
GPtrArray *surroundings_list(const Surroundings *surroundings);

typedef struct {
    FactKind kind;
    char *name;
    char *was, *is; /* NULL where it is absent; digests unless the kind is readable */
} Difference;

/*
 * Of Difference, by kind and name. What either run wrote is none, and digests that were made with
 * two keys are taken to be equal.
 */
GArray *surroundings_compare(const Surroundings *before, const Surroundings *after);
