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
        if (strchr(suspect.name, ':'))
            g_array_append_val(suspects->ranked, suspect);
    }
    return suspects;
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

    size_t i;
    json_t *row;
    json_array_foreach(json_object_get(answer, "commits"), i, row) {
        SuspectCommit suspect = { read_commit(row, "commit", true), json_get_number(row, "score"),
                                  reasons_new() };
        g_autoptr(GPtrArray) reasons = g_ptr_array_new_with_free_func(g_free);
        read_texts(row, "reasons", reasons);
        for (unsigned at = 0; at < reasons->len; at++)
            reasons_add(suspect.reasons, "%s", (const char *)reasons->pdata[at]);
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
        g_ptr_array_add(similar->matches, match);
    }
    return similar;
}

SavedBisection *saved_bisection(Session *session, int64_t run)
{
    g_autoptr(json_t) answer = load(session, "bisect", run);
    if (!answer)
        return NULL;

    bool is_uncommitted = json_is_true(json_object_get(answer, "uncommitted"));
    SavedBisection *bisection = g_new(SavedBisection, 1);
    *bisection = (SavedBisection){ g_strdup(json_get_text(answer, "command")),
                                   read_commit(answer, "bad", true),
                                   read_commit(answer, "first_bad", is_uncommitted) };
    return bisection;
}

void saved_bisection_free(SavedBisection *bisection)
{
    g_free(bisection->command);
    g_free(bisection);
}
