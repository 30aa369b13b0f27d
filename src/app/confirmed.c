#include "app/confirmed.h"

#include "git/walk.h"
#include "session/marks.h"

#define COVERED_SUSPECTS 5

typedef struct {
    Oid wanted;
    bool is_found;
} Search;

static bool until_found(const Commit *commit, void *data, GError **error G_GNUC_UNUSED)
{
    Search *search = data;
    search->is_found = oid_equal(&commit->oid, &search->wanted);
    return !search->is_found;
}

static bool is_in_range(Repo *repo, const Dossier *dossier, const char *hash, Job *job)
{
    const json_t *commits = dossier->answers[ENGINE_COMMITS];
    const char *good = json_get_text(commits, "good"), *bad = json_get_text(dossier->run, "commit");
    CommitRange range = { 0 };
    Search search = { 0 };
    if (repo_resolve(repo, hash, &search.wanted, NULL) &&
        repo_resolve(repo, *bad ? bad : "HEAD", &range.tip, NULL) &&
        (!*good || repo_resolve(repo, good, &range.base, NULL)))
        walk_commits(repo, &range, until_found, &search, job, NULL);
    return search.is_found;
}

/* The command that a bisection ran, if that was not the run's own; else NULL. */
static const char *other_command(const json_t *mark, const Dossier *dossier)
{
    const char *intro = g_strrstr(json_get_text(mark, "label"), MARK_COMMAND_INTRO);
    const char *command = intro ? intro + strlen(MARK_COMMAND_INTRO) : NULL;
    return g_strcmp0(command, dossier->command) != 0 ? command : NULL;
}

static json_t *confirmation(Repo *repo, const json_t *mark, const Dossier *dossier)
{
    const char *hash = json_get_text(mark, "name");
    Oid oid;
    g_autoptr(CommitInfo) info =
        repo_resolve(repo, hash, &oid, NULL) ? commit_info_load(repo, &oid, NULL) : NULL;
    return json_pack("{s:s, s:o, s:s, s:o}", "commit", hash, "subject",
                     json_text(info ? info->subject : ""), "by", json_get_text(mark, "by"),
                     "other_command", json_text(other_command(mark, dossier)));
}

json_t *confirmed_find(Repo *repo, Session *session, int64_t run, const Dossier *dossier, Job *job)
{
    g_auto(SavedResult) bisection = { 0 };
    session_load_result(session, "bisect", run, &bisection, NULL);
    const char *first_bad = json_get_text(bisection.answer, "first_bad");

    /* The mark has the last word: the user may have taken a bisection's away. */
    const json_t *best = NULL;
    for (size_t i = json_array_size(dossier->marks); i-- > 0;) {
        const json_t *mark = json_array_get(dossier->marks, i);
        const char *hash = json_get_text(mark, "name");
        if (g_str_equal(json_get_text(mark, "subject"), MARK_ON_COMMIT) &&
            g_str_equal(json_get_text(mark, "mark"), mark_kind_name(MARK_CONFIRMED)) &&
            (g_str_equal(hash, first_bad) || is_in_range(repo, dossier, hash, job)) &&
            (!best || (other_command(best, dossier) && !other_command(mark, dossier))))
            best = mark;
    }
    if (best)
        return confirmation(repo, best, dossier);
    if (!json_is_true(json_object_get(bisection.answer, "uncommitted")))
        return NULL;
    return json_pack("{s:s, s:s}", "subject", "Uncommitted changes", "by", MARK_BY_BISECT);
}

char *confirmed_guess_good(Repo *repo, const json_t *commits)
{
    const json_t *ranked = json_object_get(commits, "commits");
    const char *oldest = NULL;
    Oid good = { 0 };
    for (size_t i = 0; i < MIN(json_array_size(ranked), COVERED_SUSPECTS); i++) {
        const json_t *row = json_array_get(ranked, i);
        const char *hash = json_get_text(row, "commit"), *date = json_get_text(row, "date");
        g_autofree char *name = g_strconcat(hash, "^", NULL);
        Oid parent;
        if (*hash && (!oldest || strcmp(date, oldest) < 0) &&
            repo_resolve(repo, name, &parent, NULL)) {
            oldest = date;
            good = parent;
        }
    }
    return oldest ? g_strdup(oid_hex(&good).text) : NULL;
}
