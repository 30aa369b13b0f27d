#include "runners/results.h"

#define MESSAGE_BYTES 300

/* Past so many of one name, a failure is numbered by its place, which takes no search. */
#define MOST_NUMBERED 20

void results_set_message(Failure *failure, Slice lines)
{
    g_autoptr(GString) message = g_string_new(NULL);
    lines = slice_trim(lines);
    for (size_t i = 0; i < lines.len; i++) {
        if (!g_ascii_isspace(lines.data[i]))
            g_string_append_c(message, lines.data[i]);
        else if (message->len > MESSAGE_BYTES)
            break;
        else if (!g_ascii_isspace(lines.data[i - 1]))
            g_string_append_c(message, ' ');
    }
    failure_set(&failure->message, slice_of_string(message));
}

Failure *results_add_distinct(Failures *failures, const char *name, Slice output)
{
    g_autoptr(GString) distinct = g_string_new(name);
    for (unsigned n = 2; failures_find(failures, distinct->str); n++)
        g_string_printf(distinct, "%s (%u)", name, n > MOST_NUMBERED ? failures->all->len + n : n);
    return failures_add(failures, slice_of_string(distinct), output);
}

void results_note(Failures *failures, const char *name, TestOutcome outcome)
{
    g_assert(outcome == TEST_PASSED || outcome == TEST_SKIPPED);
    TestOutcome earlier = failures_outcome(failures, name);
    if (earlier != TEST_UNKNOWN)
        ++*(outcome == TEST_PASSED ? &failures->passed : &failures->skipped);
    else if (outcome == TEST_PASSED)
        failures_pass(failures, slice_of(name));
    else
        failures_skip(failures, slice_of(name));
}

unsigned results_count(Slice summary, const char *word)
{
    g_autofree char *text = slice_dup(summary);
    const char *at = strstr(text, word);
    while (at && at > text && at[-1] == ' ')
        at--;
    while (at && at > text && g_ascii_isdigit(at[-1]))
        at--;
    return at ? (unsigned)g_ascii_strtoull(at, NULL, 10) : 0;
}
