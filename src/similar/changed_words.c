#include "similar/changed_words.h"

#include "git/blob.h"
#include "git/commit.h"
#include "git/hunks.h"
#include "git/unfetched.h"
#include "similar/codebase.h"
#include "similar/search.h"
#include "source/language.h"
#include "source/source.h"

#include <math.h>

#define READ_FIXES 50

/* These keep a sweep or a generated file from taking long. */
#define MOST_FILES 20
#define MOST_TERMS 20000
#define MOST_OUTLINED_BYTES (256 << 10)

typedef struct {
    Match *match;
    TermBag *changed;
    double likeness;
} Fix;

static void fix_clear(void *fix)
{
    term_bag_free(((Fix *)fix)->changed);
}

static void add_lines(TermBag *bag, const Blob *blob, uint32_t first, uint32_t count)
{
    for (uint32_t line = first; line < first + count && bag->length < MOST_TERMS; line++) {
        g_autofree char *text = slice_dup(blob_line(blob, line));
        term_bag_add(bag, text, 1);
    }
}

/* The file's name, its removed and added lines, and the names of the functions around them. */
static void add_change(TermBag *bag, Repo *repo, const Change *change)
{
    const char *path = change_path(change);
    g_autofree char *name = g_path_get_basename(path);
    term_bag_add(bag, name, 1);

    g_autoptr(Blob) old = blob_load(repo, &change->old_blob, NULL);
    g_autoptr(Blob) new = old ? blob_load(repo, &change->new_blob, NULL) : NULL;
    const Hunks *hunks =
        new ? hunks_of_texts(repo, &change->old_blob, old->text, &change->new_blob, new->text, NULL)
            : NULL;
    if (!hunks || hunks->is_binary)
        return;

    g_autoptr(Source) source =
        old->text.len <= MOST_OUTLINED_BYTES ? source_new(path, old->text) : NULL;
    for (uint32_t i = 0; i < hunks->count; i++) {
        const Hunk *hunk = &hunks->items[i];
        const Function *function = source ? source_function_at(source, hunk->old_start) : NULL;
        term_bag_add(bag, function ? function->name : NULL, 1);
        add_lines(bag, old, hunk->old_start, hunk->old_count);
        add_lines(bag, new, hunk->new_start, hunk->new_count);
    }
}

/* Only code counts, tests included: a list of changes would tell of every bug. */
static void add_commit(TermBag *bag, Repo *repo, const Commit *commit, Job *job)
{
    g_autoptr(GArray) changes =
        commit->parent_count ? tree_changes(repo, commit_parent(commit, 0), &commit->oid, job, NULL)
                             : NULL;
    unsigned files = 0;
    for (unsigned i = 0; changes && i < changes->len && files < MOST_FILES; i++) {
        const Change *change = &g_array_index(changes, Change, i);
        const char *path = change_path(change);
        if (language_find(path, slice_of(""))->name && !path_is_vendored(path) &&
            !change_is_passed_over(repo, change, job)) {
            add_change(bag, repo, change);
            files++;
        }
    }
}

/* A Fix for each match that @repo has. Those past the first few are not read. */
static GArray *read_fixes(const GPtrArray *matches, Repo *repo, Job *job, GError **error)
{
    g_autoptr(GArray) fixes = g_array_new(false, false, sizeof(Fix));
    g_array_set_clear_func(fixes, fix_clear);
    for (unsigned i = 0; i < matches->len; i++) {
        Match *match = matches->pdata[i];
        Oid oid;
        Commit commit = { 0 };
        if (!job_step(job, "Reading fixes", i, matches->len, error))
            return NULL;
        if (!match->bug->fix_commit || !oid_parse(slice_of(match->bug->fix_commit), &oid) ||
            !commit_load(repo, &oid, &commit, NULL))
            continue;

        Fix fix = { match, term_bag_new(false), 0 };
        if (fixes->len < READ_FIXES)
            add_commit(fix.changed, repo, &commit, job);
        g_array_append_val(fixes, fix);
    }
    return g_steal_pointer(&fixes);
}

/* BM25, with a term's rarity and the usual length taken from these fixes alone. */
static void compare(Fix *fixes, unsigned count, const TermBag *asked)
{
    double length = 0, with_code = 0;
    for (unsigned i = 0; i < count; i++) {
        length += (double)fixes[i].changed->length;
        with_code += fixes[i].changed->length > 0;
    }

    for (uint32_t number = 0; length > 0 && number < asked->counts->len; number++) {
        Slice term = names_get(asked->terms, number);
        unsigned having = 0;
        for (unsigned i = 0; i < count; i++)
            having += term_bag_count(fixes[i].changed, term) > 0;
        double weight = (1 + log(term_bag_count(asked, term))) * term_rarity(having, count);
        for (unsigned i = 0; i < count; i++)
            fixes[i].likeness +=
                weight * search_saturate(term_bag_count(fixes[i].changed, term),
                                         (double)fixes[i].changed->length * with_code / length);
    }
}

/* The likest change doubles its text, before all are scaled back. */
static void rescore(const Fix *fixes, unsigned count)
{
    double likest = 0, best_before = 0, best_after = 0;
    for (unsigned i = 0; i < count; i++)
        likest = fmax(likest, fixes[i].likeness);
    if (likest <= 0)
        return;

    for (unsigned i = 0; i < count; i++) {
        Match *match = fixes[i].match;
        best_before = fmax(best_before, match->text);
        match->text *= 1 + fixes[i].likeness / likest;
        best_after = fmax(best_after, match->text);
    }
    for (unsigned i = 0; i < count; i++)
        fixes[i].match->score = fixes[i].match->text *= best_before / best_after;
}

bool matches_weigh_changes(GPtrArray *matches, const Report *report, Repo *repo, Job *job,
                           GError **error)
{
    g_autoptr(GArray) fixes = read_fixes(matches, repo, job, error);
    if (!fixes)
        return false;

    g_autoptr(Query) query = query_new(report);
    compare((Fix *)(void *)fixes->data, MIN(fixes->len, READ_FIXES), query->bag);
    rescore((const Fix *)(void *)fixes->data, fixes->len);
    matches_sort(matches);
    return true;
}
