/* Every option of the command line. Parsing, checking, help and saved requests read this table. */
#pragma once

#include "base/error.h"

#include <stdint.h>

typedef enum {
    OPTION_OUTPUT,
    OPTION_SCRATCH,
    OPTION_FULL_STACKS,
    OPTION_CASE,
    OPTION_TIMEOUT,
    OPTION_FORMULA,
    OPTION_TEST,
    OPTION_FIXES,
    OPTION_ALGORITHM,
    OPTION_DEPTH,
    OPTION_BEFORE,
    OPTION_CANDIDATE,
    OPTION_SHARD,
    OPTION_REPOS,
    OPTION_UNCOMMITTED,
    OPTION_FEATURES,
    OPTION_ASSIST,
    OPTION_ENDPOINT,
    OPTION_MODEL,
    OPTION_DRY_RUN,
    OPTION_LINES,
    OPTION_CHAIN,
    OPTION_NO_IGNORE_REVS,
    OPTION_DECLARED,
    OPTION_LIMIT,
    OPTION_PASSED,
    OPTION_ORDER,
    OPTION_THREAD,
    OPTION_MASK,
    OPTION_FIELD,
    OPTION_CORPUS,
    OPTION_QUERY,
    OPTION_RANKING,
    OPTION_GITHUB,
    OPTION_LIST,
    OPTION_REMOVE,
    OPTION_GOOD,
    OPTION_BAD,
    OPTION_MARKS,
    OPTION_REPEAT,
    OPTION_RESTART,
    OPTION_FIRST_PARENT,
    OPTION_NO_HUNKS,
    OPTION_CLEAN,
    OPTION_BUDGET,
    OPTION_FORCE,

    /* Those from here on go with any command. */
    OPTION_DIRECTORY,
    OPTION_SESSION,
    OPTION_NO_SESSION,
    OPTION_FORMAT,
    OPTION_TOP,
    OPTION_RUN,
    OPTION_JOBS,
    OPTION_QUIET,
    OPTION_HELP,
    OPTION_VERSION,

    OPTION_COUNT,
    OPTION_FIRST_COMMON = OPTION_DIRECTORY,
} Option;

typedef struct OptionSpec OptionSpec;

struct OptionSpec {
    const char *name;
    char letter;          /* its short form, or 0 */
    const char *argument; /* NULL for a flag */
    const char *help;     /* read it through option_help() */
    bool (*check)(const OptionSpec *spec, const char *value, GError **error); /* may be NULL */
    const char *(*choice)(size_t index); /* its values, NULL past the last; may be NULL */
    int least;                           /* for a number */
    bool is_saved;                       /* it shapes a result, so the session keeps it */
};

const OptionSpec *option_spec(Option option);

/* OPTION_COUNT if none is called @name. */
Option option_find(const char *name);

/* "-L, --lines A,B" */
char *option_usage(const OptionSpec *spec);

/* What it does for the command called @command. */
const char *option_help(const OptionSpec *spec, const char *command);

/* That help, and then any choices. */
char *option_describe(const OptionSpec *spec, const char *command);

/* Part @number, from 1, of @count. */
typedef struct {
    uint64_t number, count;
} Shard;

bool shard_parse(const char *text, Shard *shard);
