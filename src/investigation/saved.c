#include "investigation/saved.h"

#include "base/date.h"
#include "szz/candidates.h"

static json_t *load(Session *session, const char *command, int64_t run)
{
    g_auto(SavedResult) saved = { 0 };
    session_load_result(session, command, run, &saved, NULL);
    return g_steal_pointer(&saved.answer);
}

static char *text_or_null(const json_t *row, const char *key)
{
    return g_strdup(json_string_value(json_object_get(row, key)));
}

static void read_texts(const json_t *row, const char *key, GPtrArray *texts)
{
    size_t i;
    json_t *text;
    json_array_foreach(json_object_get(row, key), i, text)
        if (json_is_string(text))
            g_ptr_array_add(texts, g_strdup(json_string_value(text)));
}

/* The uncommitted changes are saved as null. */
static Oid read_commit(const json_t *row, const char *key, bool may_be_uncommitted)
{
    Oid commit;
    if (oid_parse(slice_of(json_get_text(row, key)), &commit))
        return commit;
    return may_be_uncommitted ? oid_as_uncommitted(&(Oid){ 0 }) : (Oid){ 0 };
}

Suspects *saved_suspects(Session *session, int64_t run)
{
    g_autoptr(json_t) answer = load(session, "suspects", run);
    if (!answer)
        return NULL;

    size_t i;
    json_t *row;
    g_autoptr(Spectrum) spectrum = spectrum_new();
    json_array_foreach(json_object_get(answer, "failing_tests"), i, row)
        spectrum_add_test(spectrum, slice_of(json_is_string(row) ? json_string_value(row) : ""),
                          true);
    spectrum->passed = (unsigned)json_get_integer(answer, "passed");

    const Formula *formula = formula_find(json_get_text(answer, "formula"));
    Suspects *suspects = suspects_new(spectrum, formula ? formula : formula_at(0));
    for (unsigned test = 0; test < spectrum->tests->len; test++)
        g_ptr_array_add(suspects->failing, (Test *)spectrum_test(spectrum, test));
    json_array_foreach(json_object_get(answer, "suspects"), i, row) {
        uint32_t function = names_add(spectrum->functions, slice_of(json_get_text(row, "name")));
        Suspect suspect = { .function = function,
                            .line = (uint32_t)json_get_integer(row, "line"),
                            .counts.ef = (unsigned)json_get_integer(row, "ef"),
                            .counts.ep = (unsigned)json_get_integer(row, "ep"),
                            .score = json_get_number(row, "score"),
                            .rank = json_get_number(row, "rank") };
        suspect.name = names_get(spectrum->functions, function).data;
        suspect.reason = g_intern_string(json_string_value(json_object_get(row, "reason")));
        if (strchr(suspect.name, ':'))
            g_array_append_val(suspects->ranked, suspect);
    }
    return suspects;
}

static GArray *read_reasons(const json_t *row)
{
    size_t i;
    json_t *text;
    GArray *reasons = reasons_new();
    json_array_foreach(json_object_get(row, "reasons"), i, text)
        if (json_is_string(text))
            reasons_add(reasons, "%s", json_string_value(text));
    return reasons;
}

static uint32_t read_line(const json_t *row, const char *key)
{
    return (uint32_t)json_get_integer(row, key);
}

static SuspectHunk read_hunk(const json_t *row)
{
    const json_t *own = json_object_get(row, "in_commit");
    return (SuspectHunk){ .commit = read_commit(row, "commit", true),
                          .path = g_intern_string(json_get_text(row, "path")),
                          .line = read_line(row, "line"),
                          .commit_path = g_intern_string(json_get_text(own, "path")),
                          .lines = { read_line(own, "old_start"), read_line(own, "old_count"),
                                     read_line(own, "new_start"), read_line(own, "new_count") },
                          .function = text_or_null(row, "function"),
                          .diff = g_strdup(json_get_text(row, "diff")),
                          .score = json_get_number(row, "score"),
                          .reasons = read_reasons(row),
                          .is_layout = json_is_true(json_object_get(row, "layout")) };
}

/* No ranking proves anything, whatever a stranger's session says. */
static Certainty read_ranked_certainty(const json_t *answer, const char *key)
{
    const char *name = json_get_text(json_object_get(answer, "certainty"), key);
    return g_str_equal(name, certainty_name(CERTAINTY_LIKELY)) ? CERTAINTY_LIKELY : CERTAINTY_GUESS;
}

/* A result of format 4 has none of these. */
static void read_places(const json_t *answer, SuspectCommits *commits)
{
    size_t i;
    json_t *row;
    json_array_foreach(json_object_get(answer, "hunks"), i, row) {
        SuspectHunk hunk = read_hunk(row);
        g_array_append_val(commits->hunks, hunk);
    }
    json_array_foreach(json_object_get(answer, "functions"), i, row) {
        if (!strchr(json_get_text(row, "name"), ':'))
            continue;
        SuspectFunction function = { g_strdup(json_get_text(row, "name")),
                                     g_intern_string(json_get_text(row, "path")),
                                     read_line(row, "line"), json_get_number(row, "score"),
                                     read_reasons(row) };
        g_array_append_val(commits->functions, function);
    }
    commits->commit_certainty = read_ranked_certainty(answer, "commit");
    commits->function_certainty = read_ranked_certainty(answer, "function");
    commits->hunk_certainty = read_ranked_certainty(answer, "hunk");
    commits->has_signal = !json_is_false(json_object_get(answer, "signal"));
}

SuspectCommits *saved_commits(Session *session, int64_t run)
{
    g_autoptr(json_t) answer = load(session, "commits", run);
    if (!answer)
        return NULL;

    SuspectCommits *commits = suspect_commits_new(
        &(CommitRange){ read_commit(answer, "good", false), read_commit(answer, "bad", true) });
    commits->is_unrelated = json_is_true(json_object_get(answer, "unrelated"));
    read_texts(answer, "remarks", commits->remarks);
    read_places(answer, commits);

    size_t i;
    json_t *row;
    json_array_foreach(json_object_get(answer, "commits"), i, row) {
        SuspectCommit suspect = { read_commit(row, "commit", true), json_get_number(row, "score"),
                                  read_reasons(row) };
        g_array_append_val(commits->ranked, suspect);

        CommitInfo *info = commit_book_add_blank(commits->commits, &suspect.commit);
        info->subject = g_strdup(json_get_text(row, "subject"));
        info->author = g_strdup(json_get_text(row, "author"));
        date_parse(json_get_text(row, "date"), &info->author_time, NULL);
    }
    return commits;
}

Highlights *saved_highlights(Session *session, int64_t run)
{
    g_autoptr(json_t) answer = load(session, "log", run);
    if (!answer)
        return NULL;

    size_t i, at;
    json_t *row, *frame;
    Highlights *log = highlights_new((unsigned)json_get_integer(answer, "passed"));
    json_array_foreach(json_object_get(answer, "lines"), i, row)
        read_texts(row, "reasons",
                   highlights_add_line(log, json_get_text(row, "file"),
                                       (uint32_t)json_get_integer(row, "line"),
                                       slice_of(json_get_text(row, "message")),
                                       json_is_true(json_object_get(row, "stands_out"))));
    json_array_foreach(json_object_get(answer, "crashes"), i, row) {
        GArray *places = highlights_add_crash(log, json_get_text(row, "file"),
                                              (uint32_t)json_get_integer(row, "line"),
                                              json_get_text(row, "cause"));
        json_array_foreach(json_object_get(row, "places"), at, frame) {
            CodePlace place = { g_strdup(json_get_text(frame, "path")),
                                (uint32_t)json_get_integer(frame, "line"),
                                text_or_null(frame, "function") };
            g_array_append_val(places, place);
        }
    }
    return log;
}

static Bug *read_bug(const json_t *row)
{
    Bug *bug = g_new(Bug, 1);
    *bug = (Bug){ .url = text_or_null(row, "url"),
                  .number = text_or_null(row, "number"),
                  .title = g_strdup(json_get_text(row, "title")),
                  .is_commit = g_str_equal(json_get_text(row, "kind"), "commit"),
                  .fix_commit = text_or_null(row, "fix_commit") };
    bug->key = g_strdup(json_get_text(row, bug->url ? "url" : "fix_commit"));
    for (BugState state = BUG_OPEN; state <= BUG_FIXED; state++)
        if (g_str_equal(json_get_text(row, "state"), bug_state_name(state)))
            bug->state = state;
    return bug;
}

Similar *saved_similar(Session *session, int64_t run)
{
    g_autoptr(json_t) answer = load(session, "similar", run);
    if (!answer)
        return NULL;

    size_t i;
    json_t *row;
    Similar *similar = similar_new();
    json_array_foreach(json_object_get(answer, "matches"), i, row) {
        Match *match = match_new(read_bug(row), g_intern_string(json_get_text(row, "source")));
        read_texts(row, "terms", match->terms);
        read_texts(row, "code_terms", match->code_terms);
        g_ptr_array_add(similar->matches, match);
    }
    return similar;
}

static Certainty read_certainty(const json_t *row, const char *key)
{
    return g_str_equal(json_get_text(row, key), certainty_name(CERTAINTY_PROVEN))
               ? CERTAINTY_PROVEN
               : CERTAINTY_LIKELY;
}

static void read_cause(const json_t *row, Cause *cause)
{
    const json_t *mends = json_object_get(row, "mends_bad_end");
    cause->commit = read_commit(row, "commit", json_is_true(json_object_get(row, "uncommitted")));
    cause->certainty = read_certainty(row, "certainty");
    cause->probability = CLAMP(json_get_number(row, "probability"), 0, 1);
    cause->is_new_test = json_is_true(json_object_get(row, "new_test"));
    read_texts(row, "tests", cause->tests);
    cause->hunks_certainty = read_certainty(row, "patch_certainty");
    cause->patch = text_or_null(row, "patch");
    if (json_is_boolean(mends))
        cause->mends = json_is_true(mends) ? MENDS_YES : MENDS_NO;

    size_t i;
    json_t *hunk;
    json_array_foreach(json_object_get(row, "hunks"), i, hunk) {
        FaultyHunk read = { g_strdup(json_get_text(hunk, "path")),
                            (uint32_t)json_get_integer(hunk, "line"),
                            text_or_null(hunk, "function"), g_strdup(json_get_text(hunk, "diff")) };
        g_array_append_val(cause->hunks, read);
    }
}

Causes *saved_causes(Session *session, int64_t run)
{
    g_autoptr(json_t) answer = load(session, "bisect", run);
    if (!answer)
        return NULL;

    const char *outcome = json_get_text(answer, "outcome");
    Causes *causes = causes_new(json_get_text(answer, "command"));
    causes->good = read_commit(answer, "good", false);
    causes->bad = read_commit(answer, "bad", true);
    causes->problem = text_or_null(answer, "problem");
    causes->is_outside = causes->problem && json_is_true(json_object_get(answer, "outside"));
    causes->is_stopped = g_str_equal(outcome, "stopped");
    causes->is_tried = g_str_equal(outcome, "tried");
    causes->is_shallow = g_str_equal(outcome, "shallow");
    causes->failure_rate = CLAMP(json_get_number(answer, "failure_rate"), 0, 1);

    size_t i;
    json_t *row;
    json_array_foreach(json_object_get(answer, "candidates"), i, row) {
        Oid candidate = read_commit(row, "commit", true);
        g_array_append_val(causes->candidates, candidate);
    }
    json_array_foreach(json_object_get(answer, "causes"), i, row)
        read_cause(row, causes_add(causes));

    /* Format 4 has only the commit, which no toggle has proven. */
    if (!causes->all->len && g_str_equal(outcome, "found")) {
        Cause *cause = causes_add(causes);
        cause->commit = read_commit(answer, "first_bad", true);
        cause->certainty = CERTAINTY_LIKELY;
    }
    return causes;
}
