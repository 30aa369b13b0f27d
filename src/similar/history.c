/*
 * The bookmark is a list of lines: the commit that was read up to, the repository's name and web
 * address, which are in every bug, and the commits at which a shallow clone ended.
 */
#include "similar/history.h"

#include "git/remote.h"
#include "git/walk.h"
#include "similar/history_message.h"

#define KIND "git"

typedef struct {
    Corpus *corpus;
    Repo *repo;
    Job *job;
    char *project;
    char *commit_url; /* as in a Forge; may be NULL */
    char *identity;   /* those two, on one line */
    CommitRange range;
    GString *boundaries; /* a hash a line */
    MessageReader *reader;
    OidText current;
    const ImportObserver *observer; /* may be NULL */
    bool has_gaps;
} History;

static void history_clear(History *history)
{
    g_free(history->project);
    g_free(history->commit_url);
    g_free(history->identity);
    g_string_free(history->boundaries, true);
    g_clear_pointer(&history->reader, message_reader_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(History, history_clear)

static void identify(History *history)
{
    g_autoptr(Forge) forge = forge_of_repo(history->repo);
    history->project = forge ? g_strdup(forge->project) : repo_name(history->repo);
    history->commit_url = forge ? g_strdup(forge->commit_url) : NULL;
    history->identity = g_strescape(forge ? forge->commit_url : history->project, NULL);
}

static bool is_still_boundary(Repo *repo, Slice hash)
{
    Oid oid;
    Commit commit = { 0 };
    return oid_parse(hash, &oid) && commit_load(repo, &oid, &commit, NULL) && commit.is_boundary;
}

/* Goes on from @bookmark, if all that was read up to it still holds; from the root, if it has gaps.
 */
static bool resume(History *history, Slice bookmark)
{
    Oid last;
    if (!oid_parse(slice_cut(&bookmark, '\n'), &last) ||
        !slice_is(slice_cut(&bookmark, '\n'), history->identity))
        return false;
    for (Slice rest = bookmark; rest.len;)
        if (!is_still_boundary(history->repo, slice_cut(&rest, '\n')))
            return false;
    if (!commit_reaches(history->repo, &history->range.tip, &last, history->job))
        return false;

    if (!history->has_gaps) {
        history->range.base = last;
        slice_append(history->boundaries, bookmark);
    }
    return true;
}

static void link_issue(const char *project, const char *number, void *data)
{
    const History *history = data;
    corpus_link_fix(history->corpus, project ? project : history->project, number,
                    history->current.text, repo_root(history->repo));
}

static char *current_url(const History *history)
{
    return history->commit_url ? g_strconcat(history->commit_url, history->current.text, NULL)
                               : NULL;
}

static bool add_commit(History *history, const CommitInfo *info, GError **error)
{
    char *hash = history->current.text;
    g_autofree char *url = current_url(history);
    g_autofree char *body = message_body(history->reader, info);
    g_autofree char *folder = g_strdup(repo_root(history->repo));
    OidText number = oid_short(&info->oid);
    Bug bug = {
        .key = url ? url : hash,
        .url = url,
        .project = history->project,
        .number = number.text,
        .title = info->subject,
        .body = body,
        .created = info->author_time,
        .state = BUG_FIXED,
        .is_commit = true,
        .fix_commit = hash,
        .fix_folder = folder,
        .fix_url = url,
    };
    return corpus_add(&bug, history->corpus, error);
}

static char *bookmark_at_tip(const History *history)
{
    return g_strjoin("\n", oid_hex(&history->range.tip).text, history->identity,
                     history->boundaries->str, NULL);
}

/* Keeps what has been read, under a bookmark that says that it is not all. */
static bool end_part(History *history, GError **error)
{
    g_autofree char *bookmark = bookmark_at_tip(history);
    corpus_set_bookmark_with_gaps(history->corpus, bookmark);
    bool is_kept = corpus_end_import(history->corpus, true, NULL, error);
    if (is_kept)
        history->observer->look(history->corpus, history->observer->data);
    corpus_begin_import(history->corpus, repo_root(history->repo), KIND);
    return is_kept;
}

/* A cache has only this source, so a commit that it has was read whole, with its links. */
static bool was_read(const History *history)
{
    g_autofree char *url = current_url(history);
    return history->observer && history->has_gaps &&
           corpus_has(history->corpus, url ? url : history->current.text);
}

static bool read_commit(const Commit *commit, void *data, GError **error)
{
    History *history = data;
    const ImportObserver *observer = history->observer;
    if (observer && observer->wants_look(observer->data) && !end_part(history, error))
        return false;

    history->current = oid_hex(&commit->oid);
    if (commit->is_boundary)
        g_string_append_printf(history->boundaries, "%s\n", history->current.text);
    if (was_read(history))
        return true;

    g_autoptr(CommitInfo) info = commit_info_load(history->repo, &commit->oid, error);
    if (!info)
        return false;
    message_find_fixed(history->reader, info, link_issue, history);

    /* A merge's message repeats what its commits say. */
    return commit->parent_count > 1 || add_commit(history, info, error);
}

static bool read_new_commits(History *history, GError **error)
{
    const CommitRange *range = &history->range;
    if (oid_equal(&range->base, &range->tip))
        return true;

    history->reader = message_reader_new();
    if (!walk_commits(history->repo, range, read_commit, history, history->job, error)) {
        if (history->observer && job_is_cancelled(history->job))
            end_part(history, NULL);
        return false;
    }
    g_autofree char *bookmark = bookmark_at_tip(history);
    corpus_set_bookmark(history->corpus, bookmark);
    return true;
}

/* After a rebase or on another branch, the corpus holds commits that HEAD does not reach. */
static bool start_over(History *history, GError **error)
{
    const char *source = repo_root(history->repo);
    size_t dropped;
    corpus_end_import(history->corpus, false, &(ImportCounts){ 0 }, NULL);
    bool is_removed = job_check(history->job, error) &&
                      corpus_remove_source(history->corpus, source, &dropped, error);
    corpus_begin_import(history->corpus, source, KIND);
    return is_removed;
}

static bool import(Corpus *corpus, Repo *repo, const ImportObserver *observer, ImportCounts *counts,
                   Job *job, GError **error)
{
    g_auto(History) history = {
        .corpus = corpus,
        .repo = repo,
        .job = job,
        .observer = observer,
        .boundaries = g_string_new(NULL),
    };
    if (!repo_resolve(repo, "HEAD", &history.range.tip, error))
        return false;
    identify(&history);

    corpus_begin_import(corpus, repo_root(repo), KIND);
    g_autofree char *bookmark = corpus_bookmark(corpus, &history.has_gaps);
    bool is_good = !bookmark || resume(&history, slice_of(bookmark)) || start_over(&history, error);
    is_good = is_good && read_new_commits(&history, error);
    return corpus_end_import(corpus, is_good, counts, error) && is_good;
}

bool history_import(Corpus *corpus, Repo *repo, ImportCounts *counts, Job *job, GError **error)
{
    return import(corpus, repo, NULL, counts, job, error);
}

bool history_import_in_parts(Corpus *corpus, Repo *repo, const ImportObserver *observer, Job *job,
                             GError **error)
{
    return import(corpus, repo, observer, NULL, job, error);
}
