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
                        .help = "Write a patch that reverts the cause to FILE" },
    [OPTION_SCRATCH] = { "scratch", .help = "Build and test in a copy, and leave this tree alone" },
    [OPTION_FULL_STACKS] = { "full-stacks",
                             .help = "Rebuild C and C++ in a copy, to record every call stack" },
    [OPTION_CASE] = { "case", .argument = "PATTERN",
                      .help = "Treat each function that matches, as in 'test_*', as a test; "
                              "repeatable" },
    [OPTION_TIMEOUT] = { "timeout", .argument = "SECONDS",
                         .help = "Give up on a request to GitHub after this long",
                         .check = check_number, .least = 1 },
    [OPTION_FORMULA] = { "formula", .argument = "NAME", .help = "The formula that scores functions",
                         .check = check_choice, .choice = formula_name, .is_saved = true },
    [OPTION_TEST] = { "test", .argument = "NAME",
                      .help = "Consider only this failing test; repeatable", .is_saved = true },
    [OPTION_FIXES] = { "fixes", .argument = "FILE",
                       .help = "Trace every fix in FILE: a JSON list, or one revision per line" },
    [OPTION_ALGORITHM] = { "algorithm", .argument = "NAME",
                           .help = "The ranker, or a variant of SZZ", .check = check_choice,
                           .choice = algorithm_name, .is_saved = true },
    [OPTION_DEPTH] = { "depth", .argument = "N",
                       .help = "With --algorithm tc, take only the Nth commit back in each line's "
                               "history; -1 is the oldest",
                       .check = check_number, .least = DEPTH_OLDEST, .is_saved = true },
    [OPTION_BEFORE] = { "before", .argument = "DATE",
                        .help = "Leave out commits written after DATE, such as the bug report's",
                        .check = check_date, .is_saved = true },
    [OPTION_CANDIDATE] = { "candidate", .argument = "REV",
                           .help =
                               "Add this commit to the list even if it is not ranked; repeatable",
                           .is_saved = true },
    [OPTION_SHARD] = { "shard", .argument = "I/N",
                       .help = "Split the list of fixes into N parts, and trace only part I",
                       .check = check_shard },
    [OPTION_REPOS] = { "repos", .argument = "DIR",
                       .help = "Look for each listed fix in the clone DIR/<its repo_name>",
                       .is_saved = true },
    [OPTION_UNCOMMITTED] = { "uncommitted", .help = "Take your uncommitted changes as the fix",
                             .is_saved = true },
    [OPTION_FEATURES] = { "features", .help = "Add the values behind each score to the JSON" },
    [OPTION_ASSIST] = { "assist", .help = "Also trace the lines that a language model picks" },
    [OPTION_ENDPOINT] = { "endpoint", .argument = "URL",
                          .help = "With --assist, the model's OpenAI-compatible API" },
    [OPTION_MODEL] = { "model", .argument = "NAME", .help = "With --assist, the model's name" },
    [OPTION_DRY_RUN] = { "dry-run",
                         .help = "With --assist, show what would be sent, and send nothing" },
    [OPTION_LINES] = { "lines", 'L', "A,B",
                       "Show only lines A to B; A alone and A,+COUNT work too" },
    [OPTION_CHAIN] = { "chain", .help = "Follow each line back to where it was first written" },
    [OPTION_NO_IGNORE_REVS] = { "no-ignore-revs",
                                .help = "Do not skip the commits listed in blame.ignoreRevsFile" },
    [OPTION_DECLARED] = { "declared", .help = "List only fixes that name the commit at fault, as "
                                              "eval trace needs" },
    [OPTION_LIMIT] = { "limit", .argument = "N", .help = "Stop after the latest N fixes",
                       .check = check_number, .least = 1 },
    [OPTION_PASSED] = { "passed", .argument = "OK...",
                        .help = "Every file from here on is the log of a passing run" },
    [OPTION_ORDER] = { "order", .argument = "NAME", .help = "How to sort the lines",
                       .check = check_choice, .choice = order_name, .is_saved = true },
    [OPTION_THREAD] = { "thread", .argument = "REGEX",
                        .help = "Take a line's thread from REGEX's match, or its first group",
                        .check = check_pattern, .is_saved = true },
    [OPTION_MASK] = { "mask", .argument = "REGEX",
                      .help = "Ignore what REGEX, or its first group, matches when comparing "
                              "lines; repeatable",
                      .check = check_pattern, .is_saved = true },
    [OPTION_FIELD] = { "field", .argument = "NAME=KEY",
                       .help = "In JSON and logfmt logs, read NAME (message, level or time) from "
                               "KEY; repeatable",
                       .check = check_field, .is_saved = true },
    [OPTION_CORPUS] = { "corpus", .argument = "FILE",
                        .help = "Use this database of indexed bugs instead of the default",
                        .is_saved = true },
    [OPTION_QUERY] = { "query", .argument = "TEXT",
                       .help = "Search for TEXT instead of a report or the failed run" },
    [OPTION_RANKING] = { "ranking", .argument = "NAME", .help = "How to find and order the matches",
                         .check = check_choice, .choice = ranking_name, .is_saved = true },
    [OPTION_GITHUB] = { "github", .help = "Search GitHub's issues too" },
    [OPTION_LIST] = { "list", .help = "List the indexed sources" },
    [OPTION_REMOVE] = { "remove", .help = "Remove these sources instead of adding them" },
    [OPTION_GOOD] = { "good", .argument = "REV",
                      .help = "A commit that passed; the last green run's by default",
                      .is_saved = true },
    [OPTION_BAD] = { "bad", .argument = "REV",
                     .help = "A commit that fails; the failed run's by default", .is_saved = true },
    [OPTION_MARKS] = { "marks",
                       .help = "Rank first what you confirmed in the workbench, and last what you "
                               "ruled out",
                       .is_saved = true },
    [OPTION_REPEAT] = { "repeat", .argument = "N",
                        .help = "Count a commit as good only if it passes N times",
                        .check = check_number, .least = 1 },
    [OPTION_RESTART] = { "restart",
                         .help = "Test everything again, instead of reusing earlier experiments" },
    [OPTION_FIRST_PARENT] = { "first-parent", .help = "Treat a merged branch as one commit" },
    [OPTION_NO_HUNKS] = { "no-hunks", .help = "Find only the commit, not the lines in it" },
    [OPTION_CLEAN] = { "clean",
                       .help = "Test in clean checkouts instead of a copy of your built tree" },
    [OPTION_BUDGET] = { "budget", .argument = "SECONDS",
                        .help = "Stop the experiments after this long, and report what is known",
                        .check = check_number, .least = 1 },
    [OPTION_FORCE] = { "force", .help = "Delete a session even if it has notes, marks or pins" },

    [OPTION_DIRECTORY] = { "directory", 'C', "DIR", "Run as if started in DIR" },
    [OPTION_SESSION] = { "session", .argument = "FILE",
                         .help = "Use this session file, creating it if needed" },
    [OPTION_NO_SESSION] = { "no-session", .help = "Do not read or save a session" },
    [OPTION_FORMAT] = { "format", .argument = "NAME",
                        .help = "Print instead of opening the workbench", .check = check_choice,
                        .choice = format_name },
    [OPTION_TOP] = { "top", .argument = "N",
                     .help = "Show at most N rows of a ranking (20 when printing); 0 shows all",
                     .check = check_number },
    [OPTION_RUN] = { "run", .argument = "N",
                     .help = "Use saved run N; culprit session runs lists them",
                     .check = check_number, .least = 1, .is_saved = true },
    [OPTION_JOBS] = { "jobs", .argument = "N",
                      .help = "Use N threads to trace a list of fixes; one per core by default",
                      .check = check_number, .least = 1 },
    [OPTION_QUIET] = { "quiet", .help = "Show no progress and no notices" },
    [OPTION_HELP] = { "help", 'h', .help = "Show this help" },
    [OPTION_VERSION] = { "version", .help = "Show the version" },
};

/* Where an option means something else to one command than its help above says. */
static const struct {
    const char *command;
    Option option;
    const char *help;
} own_helps[] = {
    { "why", OPTION_TIMEOUT,
      "Kill a test, a stalled command or an experiment, build included, after this long" },
    { "why", OPTION_MARKS,
      "Try first what you confirmed in the workbench, and last what you ruled out" },
    { "bisect", OPTION_TIMEOUT, "Kill an experiment, with its build, after this long" },
    { "bisect", OPTION_MARKS,
      "Try first what you confirmed in the workbench, and last what you ruled out" },
    { "run", OPTION_OUTPUT, "Also write the recorded call stacks to FILE" },
    { "run", OPTION_TIMEOUT, "Kill a recorded test after this long, and count it as failed" },
    { "trace", OPTION_TIMEOUT, "With --assist, give up on a request to the model after this long" },
    { "index", OPTION_GITHUB, "Take each SOURCE as OWNER/NAME on GitHub, and index its issues" },
    { "eval", OPTION_FORMULA, "With suspects, a formula to measure (repeatable)" },
    { "eval", OPTION_ALGORITHM, "With trace, an algorithm to measure (repeatable)" },
    { "eval", OPTION_BEFORE, "With trace, leave out commits written after DATE" },
    { "eval", OPTION_REPOS, "With trace, look for each fix in the clone DIR/<its repo_name>" },
    { "eval", OPTION_THREAD,
      "With log, take a line's thread from REGEX's match, or its first group" },
    { "eval", OPTION_MASK, "With log, ignore what REGEX, or its first group, matches; repeatable" },
    { "eval", OPTION_FIELD, "With log, read NAME (message, level or time) from KEY; repeatable" },
    { "eval", OPTION_CORPUS, "With similar, search this database of indexed bugs" },
    { "eval", OPTION_RANKING, "With similar, measure this ranking" },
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

const char *option_help(const OptionSpec *spec, const char *command)
{
    for (size_t i = 0; i < G_N_ELEMENTS(own_helps); i++)
        if (option_spec(own_helps[i].option) == spec && g_str_equal(own_helps[i].command, command))
            return own_helps[i].help;
    return spec->help;
}

char *option_describe(const OptionSpec *spec, const char *command)
{
    g_autofree char *choices = spec->choice ? option_choices(spec) : NULL;
    return g_strconcat(option_help(spec, command), choices ? ": " : NULL, choices, NULL);
}
