#include "app/options.h"

#include "base/date.h"
#include "base/pattern.h"
#include "logs/ranking.h"
#include "report/format.h"
#include "similar/ranking.h"
#include "spectrum/formula.h"
#include "szz/trace.h"

static const char *formula_name(size_t index)
{
    return formula_at(index) ? formula_at(index)->name : NULL;
}

static const char *algorithm_name(size_t index)
{
    return algorithm_at(index) ? algorithm_at(index)->name : NULL;
}

static const char *order_name(size_t index)
{
    return log_order_at(index) ? log_order_at(index)->name : NULL;
}

static const char *ranking_name(size_t index)
{
    return similar_ranking_at(index) ? similar_ranking_at(index)->name : NULL;
}

static const char *format_name(size_t index)
{
    return format_at(index) ? format_at(index)->name : NULL;
}

/* "auto, b, tc" */
static char *option_choices(const OptionSpec *spec)
{
    GString *list = g_string_new(NULL);
    for (size_t i = 0; spec->choice(i); i++)
        g_string_append_printf(list, "%s%s", i ? ", " : "", spec->choice(i));
    return g_string_free(list, false);
}

static bool check_choice(const OptionSpec *spec, const char *value, GError **error)
{
    for (size_t i = 0; spec->choice(i); i++)
        if (g_str_equal(spec->choice(i), value))
            return true;

    g_autofree char *choices = option_choices(spec);
    return error_set(error, ERROR_USAGE, "unknown %s '%s'; choose from %s", spec->name, value,
                     choices);
}

static bool check_number(const OptionSpec *spec, const char *value, GError **error)
{
    return g_ascii_string_to_signed(value, 10, spec->least, G_MAXINT, NULL, NULL) ||
           error_set(error, ERROR_USAGE, "--%s takes a whole number from %d up, not '%s'",
                     spec->name, spec->least, value);
}

static bool check_pattern(const OptionSpec *spec, const char *value, GError **error)
{
    g_autoptr(Pattern) pattern = pattern_new(value, PATTERN_EXACT_CASE, error);
    g_prefix_error(error, "--%s: ", spec->name);
    return pattern != NULL;
}

static bool check_field(const OptionSpec *spec, const char *value, GError **error)
{
    g_auto(FieldNames) names = { 0 };
    return field_names_add(&names, value) ||
           error_set(error, ERROR_USAGE, "--%s takes message=KEY, level=KEY or time=KEY, not '%s'",
                     spec->name, value);
}

static bool check_date(const OptionSpec *spec, const char *value, GError **error)
{
    int64_t seconds;
    bool ok = date_parse(value, &seconds, error);
    g_prefix_error(error, "--%s: ", spec->name);
    return ok;
}

bool shard_parse(const char *text, Shard *shard)
{
    g_auto(GStrv) parts = g_strsplit(text, "/", 2);
    return g_strv_length(parts) == 2 &&
           g_ascii_string_to_unsigned(parts[1], 10, 1, G_MAXINT, &shard->count, NULL) &&
           g_ascii_string_to_unsigned(parts[0], 10, 1, shard->count, &shard->number, NULL);
}

static bool check_shard(const OptionSpec *spec, const char *value, GError **error)
{
    Shard shard;
    return shard_parse(value, &shard) ||
           error_set(error, ERROR_USAGE, "--%s takes I/N, with I from 1 to N, not '%s'", spec->name,
                     value);
}

static const OptionSpec specs[OPTION_COUNT] = {
    [OPTION_OUTPUT] = { "output", .argument = "FILE",
                        .help = "Also write the stacks, or the patch, to FILE" },
    [OPTION_SCRATCH] = { "scratch", .help = "Build and test in a copy, and leave this tree alone" },
    [OPTION_FULL_STACKS] = { "full-stacks",
                             .help = "Rebuild C and C++ in a copy, to record every call stack" },
    [OPTION_CASE] = { "case", .argument = "PATTERN",
                      .help = "Functions so named, as by test_*, are tests; may repeat" },
    [OPTION_TIMEOUT] = { "timeout", .argument = "SECONDS",
                         .help = "Give up on a test, or on a server, that takes longer",
                         .check = check_number, .least = 1 },
    [OPTION_FORMULA] = { "formula", .argument = "NAME", .help = "How to score a function",
                         .check = check_choice, .choice = formula_name, .is_saved = true },
    [OPTION_TEST] = { "test", .argument = "NAME",
                      .help = "Look into this failing test alone; may repeat", .is_saved = true },
    [OPTION_FIXES] = { "fixes", .argument = "FILE",
                       .help = "Trace a JSON list of fixes, or one revision a line" },
    [OPTION_ALGORITHM] = { "algorithm", .argument = "NAME", .help = "How to find the origin",
                           .check = check_choice, .choice = algorithm_name, .is_saved = true },
    [OPTION_DEPTH] = { "depth", .argument = "N",
                       .help = "With tc, answer only each chain's Nth commit; -1 is the oldest",
                       .check = check_number, .least = DEPTH_OLDEST, .is_saved = true },
    [OPTION_BEFORE] = { "before", .argument = "DATE",
                        .help = "Leave out commits written after the bug was reported",
                        .check = check_date, .is_saved = true },
    [OPTION_CANDIDATE] = { "candidate", .argument = "REV",
                           .help = "List this commit too, as your own; may repeat",
                           .is_saved = true },
    [OPTION_SHARD] = { "shard", .argument = "I/N",
                       .help = "Trace only the Ith of N parts of the batch", .check = check_shard },
    [OPTION_REPOS] = { "repos", .argument = "DIR",
                       .help = "Find each fix in the clone DIR/repo_name", .is_saved = true },
    [OPTION_UNCOMMITTED] = { "uncommitted", .help = "Trace the fix that is still in the work tree",
                             .is_saved = true },
    [OPTION_FEATURES] = { "features",
                          .help = "Add what was measured of each candidate to the JSON" },
    [OPTION_ASSIST] = { "assist", .help = "Also trace the lines that a language model picks" },
    [OPTION_ENDPOINT] = { "endpoint", .argument = "URL",
                          .help = "The model's OpenAI-compatible API" },
    [OPTION_MODEL] = { "model", .argument = "NAME", .help = "The model to ask there" },
    [OPTION_DRY_RUN] = { "dry-run", .help = "Show what would be sent, and send nothing" },
    [OPTION_LINES] = { "lines", 'L', "A,B", "Only lines A to B; also A, and A,+COUNT" },
    [OPTION_CHAIN] = { "chain", .help = "Follow each line back to where it was first written" },
    [OPTION_NO_IGNORE_REVS] = { "no-ignore-revs",
                                .help = "Blame the commits of blame.ignoreRevsFile too" },
    [OPTION_DECLARED] = { "declared", .help = "Only the fixes with a known origin: an oracle" },
    [OPTION_LIMIT] = { "limit", .argument = "N", .help = "Stop after the latest N fixes",
                       .check = check_number, .least = 1 },
    [OPTION_PASSED] = { "passed", .argument = "OK...",
                        .help = "Every file from here on is the log of a passing run" },
    [OPTION_ORDER] = { "order", .argument = "NAME", .help = "The reading order",
                       .check = check_choice, .choice = order_name, .is_saved = true },
    [OPTION_THREAD] = { "thread", .argument = "REGEX",
                        .help = "Its first group, or its match, names a line's thread",
                        .check = check_pattern, .is_saved = true },
    [OPTION_MASK] = { "mask", .argument = "REGEX",
                      .help = "Ignore its first group, or its match; may repeat",
                      .check = check_pattern, .is_saved = true },
    [OPTION_FIELD] = { "field", .argument = "NAME=KEY",
                       .help = "A record's message, level or time is under KEY; may repeat",
                       .check = check_field, .is_saved = true },
    [OPTION_CORPUS] = { "corpus", .argument = "FILE",
                        .help = "Use this corpus of bugs, and not the usual one",
                        .is_saved = true },
    [OPTION_QUERY] = { "query", .argument = "TEXT",
                       .help = "Search for this, and not for a report" },
    [OPTION_RANKING] = { "ranking", .argument = "NAME", .help = "How to find and order the matches",
                         .check = check_choice, .choice = ranking_name, .is_saved = true },
    [OPTION_GITHUB] = { "github", .help = "Use GitHub too" },
    [OPTION_LIST] = { "list", .help = "List the sources of the corpus" },
    [OPTION_REMOVE] = { "remove", .help = "Remove these sources from the corpus" },
    [OPTION_GOOD] = { "good", .argument = "REV",
                      .help = "A commit that passed; the last green run's by default",
                      .is_saved = true },
    [OPTION_BAD] = { "bad", .argument = "REV",
                     .help = "A commit that fails; the failed run's by default", .is_saved = true },
    [OPTION_MARKS] = { "marks", .help = "Let what you confirmed and ruled out count",
                       .is_saved = true },
    [OPTION_REPEAT] = { "repeat", .argument = "N",
                        .help = "Take a commit for good only if it passes N times",
                        .check = check_number, .least = 1 },
    [OPTION_RESTART] = { "restart", .help = "Forget what an earlier search found" },
    [OPTION_FIRST_PARENT] = { "first-parent", .help = "Take a merged branch as one commit" },
    [OPTION_NO_HUNKS] = { "no-hunks", .help = "Stop at the commit" },
    [OPTION_CLEAN] = { "clean",
                       .help = "Test in clean checkouts, and not in the tree as it is built" },
    [OPTION_BUDGET] = { "budget", .argument = "SECONDS",
                        .help = "Stop the experiments after so long, with what is known",
                        .check = check_number, .least = 1 },
    [OPTION_FORCE] = { "force", .help = "Delete a session although it has notes, marks or pins" },

    [OPTION_DIRECTORY] = { "directory", 'C', "DIR", "Run as if started in DIR" },
    [OPTION_SESSION] = { "session", .argument = "FILE",
                         .help = "Use this session, and create it if it is absent" },
    [OPTION_NO_SESSION] = { "no-session", .help = "Keep nothing" },
    [OPTION_FORMAT] = { "format", .argument = "NAME",
                        .help = "Print, and do not open the workbench", .check = check_choice,
                        .choice = format_name },
    [OPTION_TOP] = { "top", .argument = "N",
                     .help = "Cut rankings to N rows: 20 in print, 0 for all",
                     .check = check_number },
    [OPTION_RUN] = { "run", .argument = "N", .help = "Given no file, use the session's run N",
                     .check = check_number, .least = 1, .is_saved = true },
    [OPTION_JOBS] = { "jobs", .argument = "N", .help = "Trace a batch on N threads, not one a core",
                      .check = check_number, .least = 1 },
    [OPTION_QUIET] = { "quiet", .help = "Show no progress and no notices" },
    [OPTION_HELP] = { "help", 'h', .help = "Show this help" },
    [OPTION_VERSION] = { "version", .help = "Show the version" },
};

const OptionSpec *option_spec(Option option)
{
    return &specs[option];
}

Option option_find(const char *name)
{
    Option option = 0;
    while (option < OPTION_COUNT && !g_str_equal(specs[option].name, name))
        option++;
    return option;
}

char *option_usage(const OptionSpec *spec)
{
    GString *usage = g_string_new(NULL);
    if (spec->letter)
        g_string_append_printf(usage, "-%c, ", spec->letter);
    g_string_append_printf(usage, "--%s", spec->name);
    if (spec->argument)
        g_string_append_printf(usage, " %s", spec->argument);
    return g_string_free(usage, false);
}

char *option_describe(const OptionSpec *spec)
{
    g_autofree char *choices = spec->choice ? option_choices(spec) : NULL;
    return g_strconcat(spec->help, choices ? ": " : NULL, choices, NULL);
}
