#include "ui/action.h"

#include "base/slice.h"

static const ActionSpec actions[ACTION_COUNT] = {
    [ACTION_OPEN] = { "open", "Enter", NEEDS_PREVIEW, "open", "Open this row's evidence" },
    [ACTION_BLAME] = { "blame", "b", NEEDS_SOURCE, "blame", "Show this line's file, with blame" },
    [ACTION_DIFF] = { "diff", "d", NEEDS_COMMIT, "diff", "Show this commit's change" },
    [ACTION_TRACE] = { "trace-fix", "t", NEEDS_PANE, "trace",
                       "Trace a fix to its origin, or a function to its commits" },
    [ACTION_MENTIONS] = { "mentions", "L", NEEDS_PANE, "log",
                          "List the log's lines that name this function" },
    [ACTION_USE_MARKS] = { "use-marks", "U", NEEDS_PANE, "use marks",
                           "Rank the suspect commits with your marks, or without" },
    [ACTION_EDIT_QUERY] = { "edit-query", "S", NEEDS_PANE, "query",
                            "Edit the query, and search again" },
    [ACTION_TESTS] = { "tests", "r", NEEDS_PANE, "tests",
                       "List the red tests, to rank for one alone" },
    [ACTION_FORMULAS] = { "formulas", "o", NEEDS_PANE, "formulas",
                          "Compare the formulas, to rank by another" },
    [ACTION_FOLD] = { "fold", "f", NEEDS_PANE, "fold",
                      "Fold familiar lines, or lift the folds or the filter" },
    [ACTION_PASSING] = { "passing", "p", NEEDS_PANE, "passing",
                         "Show or hide the same place in a passing run" },
    [ACTION_MISSING] = { "missing", "M", NEEDS_PANE, "missing",
                         "List what passing runs have and this one lacks" },
    [ACTION_WHY] = { "why", "w", NEEDS_REASON, "why", "Explain this row's rank" },
    [ACTION_SIMILAR] = { "like-this", "s", NEEDS_TOPIC, "similar", "Look for bugs like this row" },
    [ACTION_CONFIRM] = { "confirm", "c", NEEDS_MARKABLE, "confirm",
                         "Confirm this row, or clear that mark" },
    [ACTION_RULE_OUT] = { "rule-out", "x", NEEDS_MARKABLE, "rule out",
                          "Rule this row out, or clear that mark" },
    [ACTION_OLDER] = { "older", ",", NEEDS_PANE, "older",
                       "Go back in the line's chain, or to its last repeat" },
    [ACTION_NEWER] = { "newer", ".", NEEDS_PANE, "newer",
                       "Go forward in the chain, or to the next repeat" },
    [ACTION_PREVIOUS_PART] = { "previous-part", "{", NEEDS_PANE, NULL,
                               "Go to the previous hunk, segment, call, reason or line" },
    [ACTION_NEXT_PART] = { "next-part", "}", NEEDS_PANE, "next",
                           "Go to the next hunk, segment, call, reason or line" },
    [ACTION_NOTE] = { "note", "a", NEEDS_SESSION, "note", "Add a note about this row" },
    [ACTION_LIST_NOTES] = { "notes", "A", NEEDS_SESSION, NULL, "List the notes" },
    [ACTION_SEARCH] = { "search", "/", NEEDS_ROWS, "search", "Search (PCRE2, smart case)" },
    [ACTION_SEARCH_BACK] = { "search-back", "?", NEEDS_ROWS, NULL, "Search backwards" },
    [ACTION_FIND_NEXT] = { "find-next", "n", NEEDS_ROWS, NULL, "Repeat the search" },
    [ACTION_FIND_PREVIOUS] = { "find-previous", "N", NEEDS_ROWS, NULL,
                               "Repeat the search the other way" },
    [ACTION_FILTER] = { "filter", "&", NEEDS_PANE, "filter", "Show only the lines that match" },
    [ACTION_GO_TO] = { "go-to", ":", NEEDS_PANE, NULL, "Go to a line by its number" },
    [ACTION_FOLLOW] = { "follow", "F", NEEDS_PANE, "follow",
                        "Follow the log as it grows, or stop" },
    [ACTION_LESS_CONTEXT] = { "less-context", "[", NEEDS_PANE, NULL,
                              "Fewer familiar lines around the new ones" },
    [ACTION_MORE_CONTEXT] = { "more-context", "]", NEEDS_PANE, NULL,
                              "More familiar lines around the new ones" },
    [ACTION_HEADERS] = { "headers", "T", NEEDS_PANE, NULL,
                         "Show or hide time stamps and other headers" },
    [ACTION_DOWN] = { "down", "j Down", NEEDS_ROWS, NULL, "Next row" },
    [ACTION_UP] = { "up", "k Up", NEEDS_ROWS, NULL, "Previous row" },
    [ACTION_PAGE_DOWN] = { "page-down", "Space ^F PgDn", NEEDS_ROWS, NULL, "Next page" },
    [ACTION_PAGE_UP] = { "page-up", "- ^B PgUp", NEEDS_ROWS, NULL, "Previous page" },
    [ACTION_HALF_DOWN] = { "half-down", "^D", NEEDS_ROWS, NULL, "Half a page down" },
    [ACTION_HALF_UP] = { "half-up", "^U", NEEDS_ROWS, NULL, "Half a page up" },
    [ACTION_FIRST] = { "first", "g Home", NEEDS_ROWS, NULL, "First row" },
    [ACTION_LAST] = { "last", "G End", NEEDS_ROWS, NULL, "Last row" },
    [ACTION_LEFT] = { "left", "Left", NEEDS_ROWS, NULL, "Pan left" },
    [ACTION_RIGHT] = { "right", "Right", NEEDS_ROWS, NULL, "Pan right" },
    [ACTION_WRAP] = { "wrap", "W", NEEDS_ROWS, NULL, "Wrap long lines, or stop wrapping them" },
    [ACTION_TAB_1] = { "suspects", "1", NEEDS_NOTHING, NULL,
                       "Suspects: which function is at fault" },
    [ACTION_TAB_2] = { "trace", "2", NEEDS_NOTHING, NULL, "Trace: which commit brought the bug" },
    [ACTION_TAB_3] = { "log", "3", NEEDS_NOTHING, NULL, "Log: which lines matter" },
    [ACTION_TAB_4] = { "similar", "4", NEEDS_NOTHING, NULL, "Similar: who fixed this before" },
    [ACTION_TAB_5] = { "verdict", "5", NEEDS_NOTHING, NULL,
                       "Verdict: the best of each, and what to do next" },
    [ACTION_NEXT_TAB] = { "next-pane", "Tab", NEEDS_NOTHING, NULL, "Next pane" },
    [ACTION_PREVIOUS_TAB] = { "previous-pane", "Shift-Tab", NEEDS_NOTHING, NULL, "Previous pane" },
    [ACTION_STOP] = { "stop", "z ^C", NEEDS_WORK, NULL, "Stop the work that is running" },
    [ACTION_RETRY] = { "retry", "R", NEEDS_PANE, "retry",
                       "Start stopped work again, or rank a log afresh" },
    [ACTION_REPAINT] = { "repaint", "^L", NEEDS_NOTHING, NULL, "Repaint the screen" },
    [ACTION_HELP] = { "help", "h F1", NEEDS_NOTHING, "help", "Show the keys that work here" },
    [ACTION_BACK] = { "back", "q", NEEDS_NOTHING, "back", "Go back; at the top, quit" },
    [ACTION_QUIT] = { "quit", "Q", NEEDS_NOTHING, NULL, "Quit" },
};

const ActionSpec *action_spec(Action action)
{
    return &actions[action];
}

bool action_for_key(const char *key, Action *action)
{
    for (*action = 0; *action < ACTION_COUNT; ++*action)
        for (Slice keys = slice_of(actions[*action].keys); keys.len;)
            if (slice_is(slice_cut(&keys, ' '), key))
                return true;
    return false;
}
