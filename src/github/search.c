#include "github/search.h"

#include "base/pattern.h"
#include "base/secrets.h"
#include "github/issue.h"
#include "similar/ladder.h"

/* Longer ones are hashes or dumps, that no other report shares. */
#define LONGEST_WORD 100

static bool is_word_character(gunichar character)
{
    return g_unichar_isalnum(character) || g_unichar_ismark(character) || character == '_';
}

/* A dot or a hyphen stays only within a word, as in "java.io" and "use-after-free". */
static const char *end_of_word(const char *at)
{
    while (is_word_character(g_utf8_get_char(at))) {
        at = g_utf8_next_char(at);
        if ((*at == '.' || *at == '-') && is_word_character(g_utf8_get_char(at + 1)))
            at++;
    }
    return at;
}

static bool is_operator(const char *word)
{
    return g_str_equal(word, "AND") || g_str_equal(word, "OR") || g_str_equal(word, "NOT");
}

static gboolean equal_but_for_case(const void *a, const void *b)
{
    return g_ascii_strcasecmp(a, b) == 0;
}

/* At most @most different words, in no more than @room bytes, which is no more characters. */
static GPtrArray *words_in(const char *text, size_t most, size_t room, const char *separator)
{
    g_autoptr(SecretMasker) masker = secret_masker_new();
    g_autofree char *masked = secret_masker_text(masker, text);
    g_autofree char *valid = g_utf8_make_valid(masked, -1);

    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    for (const char *at = valid; *at && words->len < most;) {
        Slice found = { at, (size_t)(end_of_word(at) - at) };
        at = found.len ? at + found.len : g_utf8_next_char(at);
        size_t cost = found.len + (words->len ? strlen(separator) : 0);
        if (!found.len || found.len > LONGEST_WORD || cost > room)
            continue;

        g_autofree char *word = slice_dup(found);
        if (is_operator(word) ||
            g_ptr_array_find_with_equal_func(words, word, equal_but_for_case, NULL))
            continue;
        g_ptr_array_add(words, g_steal_pointer(&word));
        room -= cost;
    }
    return words;
}

static char *join_words(const char *text, size_t most, size_t room, const char *separator)
{
    g_autoptr(GPtrArray) words = words_in(text, most, room, separator);
    g_ptr_array_add(words, NULL);
    return words->pdata[0] ? g_strjoinv(separator, (char **)words->pdata) : NULL;
}

char *github_query_all(const char *text)
{
    return join_words(text, G_MAXSIZE, GITHUB_QUERY_CHARACTERS, " ");
}

char *github_query_any(const char *text)
{
    /* Without the parentheses, an OR would escape the qualifiers. */
    g_autofree char *words = join_words(text, GITHUB_QUERY_OPERATORS + 1,
                                        GITHUB_QUERY_CHARACTERS - strlen("()"), " OR ");
    return words ? g_strdup_printf("(%s)", words) : NULL;
}

typedef struct {
    Github *github;
    const GithubSearch *search;
    GPtrArray *matches;
    GHashTable *keys; /* of the matches */
    Job *job;
} Searcher;

/* Adds the new hits of a page, and counts in *@hits all but the report itself. */
static bool take_page(Searcher *searcher, const json_t *page, size_t *hits, GError **error)
{
    const json_t *items = json_object_get(page, "items");
    if (!json_is_array(items))
        return error_set(error, ERROR_FAILED, "the reply has no list of items");
    if (json_is_true(json_object_get(page, "incomplete_results")))
        job_notice(searcher->job, "GitHub ran out of time, so its results are incomplete");

    for (size_t i = 0; i < json_array_size(items); i++) {
        g_autoptr(Bug) bug = github_bug_of(json_array_get(items, i), searcher->job);
        if (!bug || g_strcmp0(bug->key, searcher->search->own_key) == 0)
            continue;
        ++*hits;
        if (g_hash_table_add(searcher->keys, g_strdup(bug->key)))
            g_ptr_array_add(searcher->matches, match_new(g_steal_pointer(&bug), "GitHub"));
    }
    return true;
}

static bool read_pages(Searcher *searcher, const char *query, size_t *hits, GError **error)
{
    g_autofree char *escaped = g_uri_escape_string(query, NULL, false);
    g_autofree char *next = g_strdup_printf("/search/issues?q=%s&advanced_search=true&per_page=%d",
                                            escaped, GITHUB_PAGE_SIZE);
    size_t wanted = CLAMP(searcher->search->wanted, GITHUB_PAGE_SIZE, GITHUB_MOST_RESULTS),
           read = 0;

    /* Pages are counted too, lest links that never end be followed for ever. */
    for (size_t pages = 0; next && read < wanted && pages < GITHUB_MOST_RESULTS / GITHUB_PAGE_SIZE;
         pages++) {
        g_autofree char *address = g_steal_pointer(&next);
        if (!job_step(searcher->job, "Searching GitHub", searcher->matches->len, 0, error))
            return false;
        g_autoptr(json_t) page =
            github_get_json(searcher->github, &(GithubRequest){ .address = address }, JSON_OBJECT,
                            &next, searcher->job, error);
        if (!page || !take_page(searcher, page, hits, error))
            return false;
        read += json_array_size(json_object_get(page, "items"));
    }
    return true;
}

/* One search for both kinds would lose the issues. */
static bool search_both(Searcher *searcher, const char *words, const char *scope, size_t *hits,
                        GError **error)
{
    static const char *const kinds[] = { "is:issue", "is:pull-request" };
    for (size_t i = 0; words && i < G_N_ELEMENTS(kinds); i++) {
        g_autofree char *query = g_strdup_printf("%s%s %s is:closed", words, scope, kinds[i]);
        if (!read_pages(searcher, query, hits, error))
            return false;
    }
    return true;
}

static bool search_ladder(Searcher *searcher, const GPtrArray *ladder, GError **error)
{
    size_t hits = 0;
    for (unsigned i = 0; i < ladder->len && hits < LADDER_ENOUGH; i++) {
        const Rung *rung = ladder->pdata[i];
        g_autofree char *text = g_strjoinv(" ", rung->words), *words = github_query_all(text);
        const char *scope = rung->is_title_only  ? " in:title"
                            : rung->is_body_only ? " in:body"
                                                 : "";
        hits = 0;
        if (!search_both(searcher, words, scope, &hits, error))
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
    g_autoptr(GPtrArray) ladder = ladder_build(plain->str, NULL, NULL, NULL);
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
    Searcher searcher = { github, search, matches, keys, job };
    g_autoptr(GPtrArray) ladder =
        ladder_build(title, body, cause, search->is_ladder_only ? search->project : NULL);
    if (search->is_ladder_only)
        ladder_stem(ladder);
    g_autofree char *any = search->is_ladder_only ? NULL : any_word_of(*title ? title : cause);
    if (!ladder->len && !any)
        return error_set(error, ERROR_FAILED, "the report has no title or error to search for");

    size_t hits = 0;
    return search_ladder(&searcher, ladder, error) && search_both(&searcher, any, "", &hits, error);
}
