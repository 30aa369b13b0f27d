#include "github/search.h"

#include "base/pattern.h"
#include "base/secrets.h"
#include "github/issue.h"
#include "github/query.h"
#include "similar/ladder.h"

typedef struct {
    Github *github;
    const GithubSearch *search;
    GPtrArray *matches;
    GHashTable *keys; /* of the matches */
    Job *job;
} Hunt;

/* Adds the new hits of a page, and counts in *@hits all but the report itself. */
static bool take_page(Hunt *hunt, const json_t *page, size_t *hits, GError **error)
{
    const json_t *items = json_object_get(page, "items");
    if (!json_is_array(items))
        return error_set(error, ERROR_FAILED, "the reply has no list of items");
    if (json_is_true(json_object_get(page, "incomplete_results")))
        job_notice(hunt->job, "GitHub ran out of time, so its results are incomplete");

    for (size_t i = 0; i < json_array_size(items); i++) {
        g_autoptr(Bug) bug = github_bug_of(json_array_get(items, i), hunt->job);
        if (!bug || g_strcmp0(bug->key, hunt->search->own_key) == 0)
            continue;
        ++*hits;
        if (g_hash_table_add(hunt->keys, g_strdup(bug->key)))
            g_ptr_array_add(hunt->matches, match_new(g_steal_pointer(&bug), "GitHub"));
    }
    return true;
}

static bool read_pages(Hunt *hunt, const char *query, size_t *hits, GError **error)
{
    g_autofree char *escaped = g_uri_escape_string(query, NULL, false);
    g_autofree char *next = g_strdup_printf("/search/issues?q=%s&advanced_search=true&per_page=%d",
                                            escaped, GITHUB_PAGE_SIZE);
    size_t wanted = CLAMP(hunt->search->wanted, GITHUB_PAGE_SIZE, GITHUB_MOST_RESULTS), read = 0;

    /* Pages are counted too, lest links that never end be followed for ever. */
    for (size_t pages = 0; next && read < wanted && pages < GITHUB_MOST_RESULTS / GITHUB_PAGE_SIZE;
         pages++) {
        g_autofree char *address = g_steal_pointer(&next);
        if (!job_step(hunt->job, "Searching GitHub", hunt->matches->len, 0, error))
            return false;
        g_autoptr(json_t) page =
            github_get_json(hunt->github, &(GithubRequest){ .address = address }, JSON_OBJECT,
                            &next, hunt->job, error);
        if (!page || !take_page(hunt, page, hits, error))
            return false;
        read += json_array_size(json_object_get(page, "items"));
    }
    return true;
}

/* One search for both kinds would lose the issues. */
static bool search_both(Hunt *hunt, const char *words, const char *scope, size_t *hits,
                        GError **error)
{
    static const char *const kinds[] = { "is:issue", "is:pull-request" };
    for (size_t i = 0; words && i < G_N_ELEMENTS(kinds); i++) {
        g_autofree char *query = g_strdup_printf("%s%s %s is:closed", words, scope, kinds[i]);
        if (!read_pages(hunt, query, hits, error))
            return false;
    }
    return true;
}

static bool climb(Hunt *hunt, const GPtrArray *ladder, GError **error)
{
    size_t hits = 0;
    for (unsigned i = 0; i < ladder->len && hits < LADDER_ENOUGH; i++) {
        const Rung *rung = ladder->pdata[i];
        g_autofree char *text = g_strjoinv(" ", rung->words), *words = github_query_all(text);
        const char *scope = rung->is_title_only  ? " in:title"
                            : rung->is_body_only ? " in:body"
                                                 : "";
        hits = 0;
        if (!search_both(hunt, words, scope, &hits, error))
            return false;
    }
    return true;
}

static int longest_first(const void *a, const void *b)
{
    return COMPARE(strlen(*(char *const *)b), strlen(*(char *const *)a));
}

/* With no counts from GitHub to go by, a long word is taken for a rare one. */
static char *any_word_of(const char *title)
{
    /* A title without a condition has its summary on the ladder: all but its stop words. */
    g_autoptr(Pattern) condition = pattern_builtin("(?i)\\b(?:if|when|while)\\b");
    g_autoptr(GString) plain = g_string_new(NULL);
    pattern_replace(condition, slice_of(title), " ", plain);
    g_autoptr(GPtrArray) ladder = ladder_build(plain->str, NULL, NULL);
    if (!ladder->len)
        return NULL;

    GStrv words = ((const Rung *)ladder->pdata[0])->words;
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    for (char **word = words; *word; word++)
        g_ptr_array_add(sorted, *word);
    g_ptr_array_sort(sorted, longest_first);
    g_ptr_array_add(sorted, NULL);
    g_autofree char *text = g_strjoinv(" ", (char **)sorted->pdata);
    return github_query_any(text);
}

bool github_search(Github *github, const GithubSearch *search, GPtrArray *matches, Job *job,
                   GError **error)
{
    /* Once a text is cut into words, "password=" no longer marks the next as a secret. */
    g_autoptr(SecretMasker) masker = secret_masker_new();
    g_autofree char *title = secret_masker_text(masker, search->title ? search->title : "");
    g_autofree char *body = secret_masker_text(masker, search->body ? search->body : "");
    g_autofree char *cause = secret_masker_text(masker, search->cause ? search->cause : "");

    g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Hunt hunt = { github, search, matches, keys, job };
    g_autoptr(GPtrArray) ladder = ladder_build(title, body, cause);
    g_autofree char *any = search->is_ladder_only ? NULL : any_word_of(*title ? title : cause);
    if (!ladder->len && !any)
        return error_set(error, ERROR_FAILED, "the report has no title or error to search for");

    size_t hits = 0;
    return climb(&hunt, ladder, error) && search_both(&hunt, any, "", &hits, error);
}
