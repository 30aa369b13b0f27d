#include "proof/hunk_order.h"

#include "base/pattern.h"
#include "investigation/links.h"
#include "source/test_path.h"

/* What each sign adds to a hunk's score. They are set by hand, and not fitted. */
#define FOR_LAYOUT (-6.0)
#define FOR_PROSE (-5.0)
#define FOR_TEST_FILE (-1.5)
#define FOR_NO_SOURCE (-0.5)
#define FOR_NOT_RUN (-1.0)
#define FOR_RUN 1.0
#define FOR_NAMED_FILE 0.7
#define FOR_NAMED_FUNCTION 1.0
#define FOR_PART_OF_NAME 0.4
#define FOR_FAILING_LINE 2.0
#define FOR_SHARED_WORD 0.3

#define MOST_SHARED_WORDS 4
#define MOST_PARTS_OF_NAME 2
#define NEAR_LINES 2
#define READ_FAILURES 10
#define SHORTEST_WORD 3

typedef struct {
    const Failures *failures;
    Pattern *word, *prose;
    GHashTable *words;  /* those of the failures' names and outputs, in lower case */
    GHashTable *scores; /* of what failing tests ran, by "path", "path:function" and ":function" */
} Clues;

static void clues_clear(Clues *clues)
{
    pattern_free(clues->word);
    pattern_free(clues->prose);
    g_hash_table_unref(clues->words);
    g_hash_table_unref(clues->scores);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Clues, clues_clear)

/* Both "parse_size" and its parts. */
static void add_words(Clues *clues, const char *text)
{
    for (Slice rest = slice_of(text ? text : ""); pattern_find(clues->word, rest, 0);) {
        Slice found = pattern_group(clues->word, 0);
        rest = slice_skip(rest, (size_t)(found.data - rest.data) + found.len);
        g_hash_table_add(clues->words, g_ascii_strdown(found.data, (gssize)found.len));
        for (Slice parts = found; memchr(parts.data, '_', parts.len);) {
            Slice part = slice_cut(&parts, '_');
            g_hash_table_add(clues->words, g_ascii_strdown(part.data, (gssize)part.len));
            g_hash_table_add(clues->words, g_ascii_strdown(parts.data, (gssize)parts.len));
        }
    }
}

static bool is_named(const Clues *clues, Slice word)
{
    g_autofree char *lower = g_ascii_strdown(word.data, (gssize)word.len);
    return word.len >= SHORTEST_WORD && g_hash_table_contains(clues->words, lower);
}

/* Takes @key. The best suspect comes first, and stands. */
static void add_score(Clues *clues, char *key, double score)
{
    if (g_hash_table_contains(clues->scores, key))
        g_free(key);
    else
        g_hash_table_insert(clues->scores, key, g_memdup2(&score, sizeof score));
}

static void add_suspects(Clues *clues, const Suspects *suspects)
{
    for (size_t i = 0; suspects && i < suspects->ranked->len; i++) {
        const Suspect *suspect = suspects_at(suspects, i);
        if (!suspect->counts.ef || suspects_at(suspects, 0)->score <= 0)
            continue;
        Slice path = suspect_path(suspect), name = links_identifier(suspect->name);
        double score = suspect->score / suspects_at(suspects, 0)->score;
        add_score(clues, slice_dup(path), score);
        add_score(clues, g_strdup_printf(":%.*s", (int)name.len, name.data), score);
        add_score(clues,
                  g_strdup_printf("%.*s:%.*s", (int)path.len, path.data, (int)name.len, name.data),
                  score);
    }
}

/* Of Token, comments aside. */
static GArray *code_of(const Source *source, uint32_t first, uint32_t count)
{
    GArray *code = g_array_new(false, false, sizeof(Token));
    Tokens tokens =
        source && count ? source_tokens(source, first, first + count - 1) : (Tokens){ 0 };
    for (size_t i = 0; i < tokens.count; i++)
        if (tokens.items[i].kind != TOKEN_COMMENT)
            g_array_append_val(code, tokens.items[i]);
    return code;
}

static double score_tokens(const Clues *clues, const ChangedHunk *hunk)
{
    g_autoptr(GArray) old =
        code_of(hunk->file->old_source, hunk->lines.old_start, hunk->lines.old_count);
    g_autoptr(GArray) new =
        code_of(hunk->file->new_source, hunk->lines.new_start, hunk->lines.new_count);
    bool is_same = old->len == new->len && !hunk->file->is_whole;
    for (unsigned i = 0; is_same && i < old->len; i++)
        is_same = slice_equal(g_array_index(old, Token, i).text, g_array_index(new, Token, i).text);
    if (is_same)
        return FOR_LAYOUT;

    /* A change to lines that were there breaks more than new lines do. */
    g_autoptr(GHashTable) shared = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    double score = old->len ? FOR_SHARED_WORD : 0;
    g_array_append_vals(old, new->data, new->len);
    for (unsigned i = 0; i < old->len && g_hash_table_size(shared) < MOST_SHARED_WORDS; i++) {
        const Token *token = &g_array_index(old, Token, i);
        if (token->kind == TOKEN_NAME && is_named(clues, token->text))
            g_hash_table_add(shared, slice_dup(token->text));
    }
    return score + FOR_SHARED_WORD * g_hash_table_size(shared);
}

/* A test of "print_string" runs print_string_ptr() too. */
static double score_name(const Clues *clues, Slice name)
{
    if (is_named(clues, name))
        return FOR_NAMED_FUNCTION;
    unsigned parts = 0;
    while (name.len)
        parts += is_named(clues, slice_cut(&name, '_'));
    return FOR_PART_OF_NAME * MIN(parts, MOST_PARTS_OF_NAME);
}

/* What lies in no function, such as a table, counts as run with its file. */
static double score_function(const Clues *clues, ChangedHunk *hunk)
{
    const ChangedFile *file = hunk->file;
    const Function *function = NULL;
    if (!file->is_whole)
        function = hunk->lines.new_count
                       ? source_function_at(file->new_source, hunk->lines.new_start)
                       : source_function_at(file->old_source, hunk->lines.old_start);
    g_autofree char *key =
        g_strconcat(file->path, function ? ":" : NULL, function ? function->name : NULL, NULL);
    const double *run = g_hash_table_lookup(clues->scores, key);

    /* The function may have moved to another file since. */
    if (!run && function)
        run = g_hash_table_lookup(clues->scores, key + strlen(file->path));
    double score = function ? score_name(clues, slice_of(function->name)) : 0;
    hunk->is_run = run != NULL;
    if (run)
        return score + FOR_RUN + (function ? *run : 0);
    return score + (g_hash_table_size(clues->scores) ? FOR_NOT_RUN : 0);
}

static double score_file(const Clues *clues, const ChangedHunk *hunk)
{
    const ChangedFile *file = hunk->file;
    const Source *source = file->new_source ? file->new_source : file->old_source;
    if (pattern_find(clues->prose, slice_of(file->path), 0))
        return FOR_PROSE;

    g_autofree char *name = g_path_get_basename(file->path);
    double score =
        is_named(clues, slice_head(slice_of(name), strcspn(name, "."))) ? FOR_NAMED_FILE : 0;
    score += path_is_test(file->path) ? FOR_TEST_FILE : 0;
    score += source && source_language(source) ? 0 : FOR_NO_SOURCE;

    const Failure *first = clues->failures ? failures_at(clues->failures, 0) : NULL;
    bool fails_here = first && g_strcmp0(first->path, file->path) == 0 &&
                      first->line + NEAR_LINES >= hunk->lines.new_start &&
                      first->line < hunk->lines.new_start + hunk->lines.new_count + NEAR_LINES;
    return score + (fails_here ? FOR_FAILING_LINE : 0);
}

static int best_first(const void *left, const void *right)
{
    return COMPARE(((const ChangedHunk *)right)->score, ((const ChangedHunk *)left)->score);
}

void hunks_order(Reversal *reversal, const Failures *failures, const Suspects *suspects)
{
    g_auto(Clues) clues = { failures, pattern_builtin("[A-Za-z_]\\w+"),
                            pattern_builtin("^(?:docs?|\\.github)/|\\.(?:md|rst|adoc|[1-8])$|(?:^|/"
                                            ")(?:README|NEWS|CHANGE|AUTHORS|LICEN)[^/]*$"),
                            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free) };
    for (unsigned i = 0; failures && i < MIN(failures->all->len, READ_FAILURES); i++) {
        add_words(&clues, failures_at(failures, i)->name);
        add_words(&clues, failures_at(failures, i)->site);
        add_words(&clues, failures_at(failures, i)->output);
    }
    add_suspects(&clues, suspects);

    for (unsigned i = 0; i < reversal->hunks->len; i++) {
        ChangedHunk *hunk = reversal_hunk(reversal, i);
        hunk->score =
            score_file(&clues, hunk) + score_function(&clues, hunk) + score_tokens(&clues, hunk);
    }
    g_array_sort(reversal->hunks, best_first);
}
