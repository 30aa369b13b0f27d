#include "similar/bug_search.h"

#include "base/folder.h"
#include "base/pattern.h"
#include "base/temp_folder.h"
#include "git/remote.h"
#include "similar/change_index.h"
#include "similar/fix_score.h"
#include "similar/history.h"
#include "similar/ladder.h"
#include "similar/search.h"

enum {
    SOURCE_HISTORY,
    SOURCE_CORPUS,
    SOURCE_COUNT
};

static const char *const source_names[SOURCE_COUNT] = { "this repository", "corpus" };

const PartialKind similar_partial = { (GDestroyNotify)similar_free };

struct BugSearch {
    const char *cache_folder; /* may be NULL */
    Repo *repo;               /* may be NULL */
    const SimilarRanking *ranking;
    Corpus *sources[SOURCE_COUNT]; /* each may be NULL */
    TempFolder *scratch;           /* holds the history, if the cache cannot */
    bool has_read_history;
    bool reads_changes; /* those of the history's commits */
};

void bug_search_free(BugSearch *search)
{
    for (size_t i = 0; i < SOURCE_COUNT; i++)
        g_clear_pointer(&search->sources[i], corpus_close);
    g_clear_pointer(&search->scratch, temp_folder_free);
    g_free(search);
}

BugSearch *bug_search_new(Corpus *corpus, Repo *repo, const char *cache_folder,
                          const SimilarRanking *ranking)
{
    BugSearch *search = g_new(BugSearch, 1);
    *search = (BugSearch){ cache_folder,
                           repo,
                           ranking,
                           { [SOURCE_CORPUS] = corpus },
                           .reads_changes = ranking->is_text_first };
    return search;
}

char *bug_search_project(const BugSearch *search, const SimilarQuestion *question)
{
    g_autoptr(Pattern) address = pattern_builtin("([^/]+)/(?:-/)?(?:issues|pull)/\\d");
    if (question->own_key && pattern_find(address, slice_of(question->own_key), 0))
        return slice_dup(pattern_group(address, 1));
    g_autofree char *name = search->repo ? repo_name(search->repo) : NULL;
    return name ? g_path_get_basename(name) : NULL;
}

static bool climb_ladder(BugSearch *search, const SimilarQuestion *question, GPtrArray *matches,
                         GError **error)
{
    const Report *report = question->report;
    g_autofree char *project = bug_search_project(search, question);
    g_autoptr(GPtrArray) rungs = ladder_build(report->title, report->body, report->cause, project);
    for (unsigned at = 0, before = matches->len;
         at < rungs->len && matches->len - before < LADDER_ENOUGH; at++) {
        const Rung *rung = rungs->pdata[at];
        const char *column = rung->is_title_only ? "title" : rung->is_body_only ? "body" : NULL;
        for (size_t i = 0; i < SOURCE_COUNT; i++)
            if (search->sources[i] && !search_all(search->sources[i], source_names[i], rung->words,
                                                  column, matches, error))
                return false;
    }
    return true;
}

static bool retrieve(BugSearch *search, const SimilarQuestion *question, Query *query,
                     Similar *similar, GError **error)
{
    for (size_t i = 0; i < SOURCE_COUNT; i++)
        if (search->sources[i] && !search_count(search->sources[i], query, error))
            return false;
    Corpus *history = search->sources[SOURCE_HISTORY], *corpus = search->sources[SOURCE_CORPUS];
    int64_t twice = 0;
    if (history && corpus && !search_count_common(history, corpus, &twice, error))
        return false;
    similar->searched = (size_t)MAX(query->bugs - twice, 0);
    search_count_matches(similar->matches, query);
    query_choose(query);

    if (search->ranking->uses_ladder)
        return climb_ladder(search, question, similar->matches, error);
    for (size_t i = 0; i < SOURCE_COUNT; i++)
        if (search->sources[i] &&
            !search_any(search->sources[i], source_names[i], query, similar->matches, error))
            return false;
    return true;
}

/* The history has a query of its own, since its code has words that no other bug could share. */
static bool retrieve_changes(Corpus *history, Query *query, GPtrArray *matches, GError **error)
{
    if (!search_count(history, query, error) || !change_index_count(history, query, error))
        return false;
    query_choose(query);
    return search_changes(history, source_names[SOURCE_HISTORY], query, matches, error) &&
           change_index_load(history, matches, error);
}

static void list_words(GPtrArray *words, const Query *query)
{
    for (unsigned i = 0; i < query->terms->len; i++)
        words_add(words, query_term(query, i)->word);
}

static void move_matches(GPtrArray *from, GPtrArray *to, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        g_ptr_array_add(to, g_ptr_array_steal_index(from, 0));
}

/* A search that fails leaves @question as it was, so that it can be asked again. */
static Similar *find_matches(BugSearch *search, const SimilarQuestion *question, Job *job,
                             GError **error)
{
    const Report *report = question->report;
    g_autoptr(Similar) similar = similar_new();
    similar->title = g_strdup(report->title);
    similar->body = g_strdup(report->body);
    similar->origin = g_strdup(question->origin);
    similar->cause = g_strdup(report->cause);
    unsigned found = question->found ? question->found->len : 0;
    move_matches(question->found, similar->matches, found);

    g_autoptr(Query) query = query_new(report);
    Corpus *history = search->reads_changes ? search->sources[SOURCE_HISTORY] : NULL;
    g_autoptr(Query) of_changes = history ? query_new(report) : NULL;
    if (!retrieve(search, question, query, similar, error) ||
        (history && !retrieve_changes(history, of_changes, similar->matches, error))) {
        move_matches(similar->matches, question->found, found);
        return NULL;
    }

    matches_drop(similar->matches, question->own_key);
    list_words(similar->words, query);
    search_score(query, similar->matches);
    if (history) {
        list_words(similar->words, of_changes);
        matches_score_fixes(similar->matches, of_changes, query, search->repo, job);
    }
    matches_drop_unlike(similar->matches);
    return g_steal_pointer(&similar);
}

/* A question that waits for the history. */
typedef struct {
    BugSearch *search;
    const SimilarQuestion *question;
    Job *job;
} Asking;

static bool wants_look(void *asking)
{
    return job_wants_partial(((Asking *)asking)->job, &similar_partial);
}

static void look(Corpus *history, void *data)
{
    const Asking *asking = data;
    if (!job_is_watched(asking->job, &similar_partial))
        return;

    BugSearch so_far = *asking->search;
    SimilarQuestion local = *asking->question;
    so_far.sources[SOURCE_HISTORY] = history;
    so_far.reads_changes = false;
    local.found = NULL;
    Similar *similar = find_matches(&so_far, &local, NULL, NULL);
    if (similar)
        job_post_partial(asking->job, similar);
}

static bool update_history(Corpus *history, Asking *asking, GError **error)
{
    const BugSearch *search = asking->search;
    ImportObserver observer = { wants_look, look, asking };
    return history_import_in_parts(history, search->repo, &observer, asking->job, error) &&
           (!search->reads_changes ||
            change_index_extend(history, search->repo, &observer, asking->job, error));
}

static Corpus *history_in(const char *folder, Asking *asking, GError **error)
{
    Repo *repo = asking->search->repo;
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, repo_root(repo), -1);
    g_autofree char *path = g_strdup_printf("%s/commits-%.16s.db", folder, digest);
    g_mkdir_with_parents(folder, 0700);

    for (int tries = 2; tries-- > 0;) {
        g_autoptr(GError) cause = NULL;
        g_autoptr(Corpus) corpus = corpus_open(path, CORPUS_CACHE, &cause);
        if (corpus && update_history(corpus, asking, &cause))
            return g_steal_pointer(&corpus);
        if (!tries || !error_is(cause, ERROR_DAMAGED) || !folder_remove(path)) {
            error_pass(error, &cause);
            break;
        }
    }
    return NULL;
}

/* The history is a bonus: what goes wrong with it is a notice. */
static bool open_history(BugSearch *search, const SimilarQuestion *question, Job *job,
                         GError **error)
{
    const char *cache = search->cache_folder;
    Asking asking = { search, question, job };
    Oid head;
    if (!search->repo || !repo_resolve(search->repo, "HEAD", &head, NULL))
        return true;

    Corpus **history = &search->sources[SOURCE_HISTORY];
    *history = cache ? history_in(cache, &asking, NULL) : NULL;
    g_autoptr(GError) cause = NULL;
    if (!*history && !job_is_cancelled(job)) {
        if (!search->scratch)
            search->scratch = temp_folder_new(NULL, "commits", &cause);
        if (search->scratch)
            *history = history_in(temp_folder_path(search->scratch), &asking, &cause);
    }
    if (cause && !job_is_cancelled(job))
        job_notice(job, "this repository's commits are not searched: %s", cause->message);
    search->has_read_history = !job_is_cancelled(job);
    return job_check(job, error);
}

/* Some damage to the history's index is only met by a search. The index is then made anew. */
static Similar *search_and_heal(BugSearch *search, const SimilarQuestion *question, Job *job,
                                GError **error)
{
    g_autoptr(GError) cause = NULL;
    Similar *similar = find_matches(search, question, job, &cause);
    Corpus **history = &search->sources[SOURCE_HISTORY];
    if (similar)
        return similar;
    if (!*history || !corpus_is_damaged(*history)) {
        error_pass(error, &cause);
        return NULL;
    }

    g_clear_pointer(history, corpus_close);
    search->has_read_history = false;
    return open_history(search, question, job, error) ? find_matches(search, question, job, error)
                                                      : NULL;
}

Similar *bug_search_ask(BugSearch *search, const SimilarQuestion *question, Job *job,
                        GError **error)
{
    if (!search->has_read_history && !open_history(search, question, job, error))
        return NULL;

    const Report *report = question->report;
    g_autoptr(Similar) similar = job_step(job, "Searching bugs", 0, 0, error)
                                     ? search_and_heal(search, question, job, error)
                                     : NULL;
    if (!similar || !job_check(job, error))
        return NULL;

    Subject subject = { search->repo,       report->title,   report->body,
                        question->suspects, question->fetch, question->data };
    return matches_rank(similar->matches, search->ranking, &subject, job, error)
               ? g_steal_pointer(&similar)
               : NULL;
}
