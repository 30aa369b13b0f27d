#include "app/similar.h"

#include "app/corpus.h"
#include "base/folder.h"
#include "similar/history.h"
#include "similar/ladder.h"
#include "similar/search.h"

enum {
    SHELF_HISTORY,
    SHELF_CORPUS,
    SHELF_COUNT
};

static const char *const shelf_names[SHELF_COUNT] = { "this repository", "corpus" };

const PartialKind similar_partial = { (GDestroyNotify)similar_free };

struct Library {
    App *app;
    Repo *repo; /* may be NULL */
    const SimilarRanking *ranking;
    Corpus *shelves[SHELF_COUNT]; /* each may be NULL */
    char *scratch;                /* holds the history, if the cache cannot */
    bool has_read_history;
};

void library_close(Library *library)
{
    for (size_t i = 0; i < SHELF_COUNT; i++)
        g_clear_pointer(&library->shelves[i], corpus_close);
    if (library->scratch)
        folder_remove(library->scratch);
    g_free(library->scratch);
    g_free(library);
}

Library *library_open(App *app, const Request *request, Job *job, GError **error)
{
    g_autoptr(Library) library = g_new0(Library, 1);
    library->app = app;
    library->repo = app_repo(app, NULL);
    library->ranking = similar_ranking_find(request_text(request, OPTION_RANKING));

    g_autoptr(GError) cause = NULL;
    library->shelves[SHELF_CORPUS] = app_open_corpus(request, false, &cause);
    if (cause && (request_has(request, OPTION_CORPUS) || !error_is(cause, ERROR_NOT_FOUND))) {
        error_pass(error, &cause);
        return NULL;
    }
    return job_check(job, error) ? g_steal_pointer(&library) : NULL;
}

static bool climb_ladder(Library *library, const Report *report, GPtrArray *matches, GError **error)
{
    g_autoptr(GPtrArray) rungs = ladder_build(report->title, report->body, report->cause);
    for (unsigned at = 0, before = matches->len;
         at < rungs->len && matches->len - before < LADDER_ENOUGH; at++) {
        const Rung *rung = rungs->pdata[at];
        const char *column = rung->is_title_only ? "title" : rung->is_body_only ? "body" : NULL;
        for (size_t i = 0; i < SHELF_COUNT; i++)
            if (library->shelves[i] && !search_all(library->shelves[i], shelf_names[i], rung->words,
                                                   column, matches, error))
                return false;
    }
    return true;
}

static bool retrieve(Library *library, const Report *report, Query *query, Similar *similar,
                     GError **error)
{
    for (size_t i = 0; i < SHELF_COUNT; i++)
        if (library->shelves[i] && !search_count(library->shelves[i], query, error))
            return false;
    similar->searched = (size_t)query->bugs;
    search_count_matches(similar->matches, query);
    query_choose(query);

    if (library->ranking->uses_ladder)
        return climb_ladder(library, report, similar->matches, error);
    for (size_t i = 0; i < SHELF_COUNT; i++)
        if (library->shelves[i] &&
            !search_any(library->shelves[i], shelf_names[i], query, similar->matches, error))
            return false;
    return true;
}

static void move_matches(GPtrArray *from, GPtrArray *to, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        g_ptr_array_add(to, g_ptr_array_steal_index(from, 0));
}

/* A search that fails leaves @question as it was, so that it can be asked again. */
static Similar *search(Library *library, const SimilarQuestion *question, GError **error)
{
    const Report *report = question->report;
    g_autoptr(Similar) similar = g_new(Similar, 1);
    *similar = (Similar){ g_strdup(report->title),
                          g_strdup(report->body),
                          g_strdup(question->origin),
                          g_strdup(report->cause),
                          g_ptr_array_new_with_free_func(g_free),
                          0,
                          matches_new() };
    unsigned found = question->found ? question->found->len : 0;
    move_matches(question->found, similar->matches, found);

    g_autoptr(Query) query = query_new(report);
    if (!retrieve(library, report, query, similar, error)) {
        move_matches(similar->matches, question->found, found);
        return NULL;
    }
    for (unsigned i = 0; i < query->terms->len; i++)
        words_add(similar->words, query_term(query, i)->word);

    matches_drop(similar->matches, question->own_key);
    search_score(query, similar->matches);
    return g_steal_pointer(&similar);
}

/* A question that waits for the history. */
typedef struct {
    Library *library;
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

    Library so_far = *asking->library;
    SimilarQuestion local = *asking->question;
    so_far.shelves[SHELF_HISTORY] = history;
    local.found = NULL;
    Similar *similar = search(&so_far, &local, NULL);
    if (similar)
        job_post_partial(asking->job, similar);
}

static Corpus *history_in(const char *folder, Asking *asking, GError **error)
{
    Repo *repo = asking->library->repo;
    ImportObserver onlooker = { wants_look, look, asking };
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, repo_root(repo), -1);
    g_autofree char *path = g_strdup_printf("%s/commits-%.16s.db", folder, digest);
    g_mkdir_with_parents(folder, 0700);

    for (int tries = 2; tries-- > 0;) {
        g_autoptr(GError) cause = NULL;
        g_autoptr(Corpus) corpus = corpus_open(path, CORPUS_CACHE, &cause);
        if (corpus && history_import_in_parts(corpus, repo, &onlooker, asking->job, &cause))
            return g_steal_pointer(&corpus);
        if (!tries || !error_is(cause, ERROR_DAMAGED) || !folder_remove(path)) {
            error_pass(error, &cause);
            break;
        }
    }
    return NULL;
}

/* The history is a bonus: what goes wrong with it is a notice. */
static bool open_history(Library *library, const SimilarQuestion *question, Job *job,
                         GError **error)
{
    const char *cache = app_cache_folder(library->app);
    Asking asking = { library, question, job };
    Oid head;
    if (!library->repo || !repo_resolve(library->repo, "HEAD", &head, NULL))
        return true;

    Corpus **history = &library->shelves[SHELF_HISTORY];
    *history = cache ? history_in(cache, &asking, NULL) : NULL;
    g_autoptr(GError) cause = NULL;
    if (!*history && !job_is_cancelled(job)) {
        if (!library->scratch)
            library->scratch = g_dir_make_tmp("culprit-commits-XXXXXX", &cause);
        *history = library->scratch ? history_in(library->scratch, &asking, &cause) : NULL;
    }
    if (cause && !job_is_cancelled(job))
        job_notice(job, "this repository's commits are not searched: %s", cause->message);
    library->has_read_history = !job_is_cancelled(job);
    return job_check(job, error);
}

/* Some damage to the history's index is only met by a search. The index is then made anew. */
static Similar *search_and_heal(Library *library, const SimilarQuestion *question, Job *job,
                                GError **error)
{
    g_autoptr(GError) cause = NULL;
    Similar *similar = search(library, question, &cause);
    Corpus **history = &library->shelves[SHELF_HISTORY];
    if (similar)
        return similar;
    if (!*history || !corpus_is_damaged(*history)) {
        error_pass(error, &cause);
        return NULL;
    }

    g_clear_pointer(history, corpus_close);
    library->has_read_history = false;
    return open_history(library, question, job, error) ? search(library, question, error) : NULL;
}

Similar *similar_ask(Library *library, const SimilarQuestion *question, Job *job, GError **error)
{
    if (!library->has_read_history && !open_history(library, question, job, error))
        return NULL;

    const Report *report = question->report;
    g_autoptr(Similar) similar = job_step(job, "Searching bugs", 0, 0, error)
                                     ? search_and_heal(library, question, job, error)
                                     : NULL;
    if (!similar)
        return NULL;

    Subject subject = { library->repo,      report->title,   report->body,
                        question->suspects, question->fetch, question->data };
    return matches_rank(similar->matches, library->ranking, &subject, job, error)
               ? g_steal_pointer(&similar)
               : NULL;
}
