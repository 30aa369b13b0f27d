#include "szz/algorithm.h"

/* What leaves a line's tokens as they were. */
#define LAYOUT (LINKS(WHITE_SPACE) | LINKS(COMMENT) | LINKS(LINE_BREAKS) | LINKS_BY_TOKENS)
#define MOVES (LINKS(MOVED) | LINKS(COPIED))
#define REFACTORINGS (LINKS(RENAMED) | LINKS(REFACTORED))

#define AG_STARTS .only_code = true
#define MA_SKIPS                                                                                   \
    {                                                                                              \
        LINKS(WHITE_SPACE) | MOVES, true, true, true                                               \
    }

static const Algorithm algorithms[] = {
    { "auto", "commits scored by their lines, identifiers, messages and age",
      .skips = { LAYOUT | LINKS(QUOTES) | LINKS(MOVED), true, false, true }, .weighs = true },
    { "b", "the commits that last changed the lines which the fix removed" },
    { "ag",
      "as b, but skips white space, comments and large commits",
      { AG_STARTS },
      { LINKS(WHITE_SPACE), true, true, false } },
    { "dj",
      "as ag, but only changes to executable code count, wherever the line has moved",
      { LAYOUT, AG_STARTS, .no_imports = true },
      { LAYOUT | LINKS(MOVED), true, true, false } },
    { "ma", "as ag, but also skips moves, copies and merges", { AG_STARTS }, MA_SKIPS },
    { "l", "the largest commit in ma's answer", { AG_STARTS }, MA_SKIPS, PICK_LARGEST },
    { "r", "the most recent commit in ma's answer", { AG_STARTS }, MA_SKIPS, PICK_NEWEST },
    { "ra",
      "as ma, but also skips refactorings",
      { LAYOUT | REFACTORINGS, AG_STARTS },
      { LAYOUT | MOVES | REFACTORINGS, true, true, true } },
    { "a",
      "as ma, but also blames the innermost block around added lines",
      { AG_STARTS, .blocks = true },
      MA_SKIPS },
    { "tc", "every commit that ever changed the removed lines, or with --depth the Nth",
      .skips.ignored_commits = true, .follows_chains = true },
};

const Algorithm *algorithm_at(size_t index)
{
    return index < G_N_ELEMENTS(algorithms) ? &algorithms[index] : NULL;
}

const Algorithm *algorithm_find(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(algorithms); i++)
        if (g_str_equal(algorithms[i].name, name))
            return &algorithms[i];
    return NULL;
}
