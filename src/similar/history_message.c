#include "similar/history_message.h"

#include "base/pattern.h"

#define SIGN_OFF "(?i)^(?:[a-z-]+-by|cc|change-id|reviewed-on|git-svn-id):\\s"
#define KEYWORD "(?i)\\b(?:clos(?:e[sd]?|ing)|fix(?:e[sd]|ing)?|resolv(?:e[sd]?|ing))(?=[:\\s])"

/* The next in a list of "#12", "GH-12", "owner/name#12" and the addresses of issues. */
#define REFERENCE                                                                                  \
    "(?i)\\G[:,]?\\s*(?:and\\s+)?(?:(?:issues?|bugs?)\\s+)?"                                       \
    "(?|([\\w.-]+(?:/[\\w.-]+)+)?#|()gh-|https?://[^/\\s]+/(\\S+?)(?:/-)?/issues/)(\\d+)\\b"

/* Likewise, of the keys that start a subject: "HADOOP-12. ", "[SPARK-3][SPARK-4] ". */
#define JIRA_KEY "\\G[][,/ ]*(([A-Z][A-Z0-9_]+)-\\d+)\\b"

struct MessageReader {
    Pattern *sign_off, *keyword, *reference, *jira_key;
};

MessageReader *message_reader_new(void)
{
    MessageReader *reader = g_new(MessageReader, 1);
    *reader = (MessageReader){ pattern_builtin(SIGN_OFF), pattern_builtin(KEYWORD),
                               pattern_builtin(REFERENCE), pattern_builtin(JIRA_KEY) };
    return reader;
}

void message_reader_free(MessageReader *reader)
{
    pattern_free(reader->sign_off);
    pattern_free(reader->keyword);
    pattern_free(reader->reference);
    pattern_free(reader->jira_key);
    g_free(reader);
}

char *message_body(MessageReader *reader, const CommitInfo *commit)
{
    Slice rest = slice_trim_start(slice_of(commit->message));
    while (slice_trim(slice_cut(&rest, '\n')).len)
        continue;

    GString *body = g_string_new(NULL);
    while (rest.len) {
        Slice line = slice_cut(&rest, '\n');
        if (pattern_find(reader->sign_off, line, 0))
            continue;
        slice_append(body, line);
        g_string_append_c(body, '\n');
    }
    return g_strstrip(g_string_free(body, false));
}

/* Finds the next match from *@at, and moves that past it. */
static bool take(Pattern *pattern, Slice text, size_t *at)
{
    if (!pattern_find(pattern, text, *at))
        return false;
    Slice match = pattern_group(pattern, 0);
    *at = (size_t)(match.data - text.data) + match.len;
    return true;
}

static void find_references(MessageReader *reader, Slice message, IssueFunc found, void *data)
{
    for (size_t at = 0; take(reader->keyword, message, &at);) {
        while (take(reader->reference, message, &at)) {
            g_autofree char *project = slice_dup(pattern_group(reader->reference, 1));
            Slice digits = pattern_group(reader->reference, 2);
            g_autofree char *number = g_strdup_printf("#%.*s", (int)digits.len, digits.data);
            found(*project ? project : NULL, number, data);
        }
    }
}

static void find_jira_keys(MessageReader *reader, Slice subject, IssueFunc found, void *data)
{
    for (size_t at = 0; take(reader->jira_key, subject, &at);) {
        g_autofree char *number = slice_dup(pattern_group(reader->jira_key, 1));
        g_autofree char *project = slice_dup(pattern_group(reader->jira_key, 2));
        found(project, number, data);
    }
}

void message_find_fixed(MessageReader *reader, const CommitInfo *commit, IssueFunc found,
                        void *data)
{
    /* A revert quotes the claim of the commit that it undoes. */
    if (g_str_has_prefix(commit->subject, "Revert \""))
        return;
    find_jira_keys(reader, slice_of(commit->subject), found, data);
    find_references(reader, slice_of(commit->message), found, data);
}
