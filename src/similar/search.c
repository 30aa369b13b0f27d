#include "similar/search.h"

#include <math.h>

#define SHORTLIST 100

/*
 * Finding costs as many steps as the terms have bugs. Common terms, which cost most, tell least;
 * past this budget they only count in the scoring.
 */
#define MOST_ENTRIES 12000
#define LEAST_TERMS 3

/* As is usual in BM25. */
#define LENGTH_EFFECT 0.75

static void read_totals(Db *db, Query *query)
{
    g_autoptr(DbQuery) row = db_query(db, "SELECT bugs, length FROM totals", "");
    if (db_next(row)) {
        query->bugs += db_integer(row, 0);
        query->length += db_integer(row, 1);
    }
}

bool search_count(Corpus *corpus, Query *query, GError **error)
{
    db_begin(corpus_db(corpus), DB_READ);
    read_totals(corpus_db(corpus), query);
    for (unsigned i = 0; i < query->terms->len; i++)
        query_term(query, i)->bugs +=
            db_run(corpus_db(corpus), "SELECT bugs FROM terms WHERE term = ?", "b",
                   query_term(query, i)->term);
    return db_end(corpus_db(corpus), error);
}

static int64_t count_keys_in(Corpus *smaller, Corpus *larger)
{
    int64_t count = 0;
    g_autoptr(DbQuery) row = db_query(corpus_db(smaller), "SELECT key FROM bugs", "");
    while (db_next(row))
        count += corpus_has(larger, db_required_text(row, 0));
    return count;
}

bool search_count_common(Corpus *one, Corpus *other, int64_t *count, GError **error)
{
    static const char size[] = "SELECT bugs FROM totals";
    db_begin(corpus_db(one), DB_READ);
    db_begin(corpus_db(other), DB_READ);
    if (db_run(corpus_db(one), size, "") <= db_run(corpus_db(other), size, ""))
        *count = count_keys_in(one, other);
    else
        *count = count_keys_in(other, one);
    bool ok = db_end(corpus_db(other), error);
    return db_end(corpus_db(one), ok ? error : NULL) && ok;
}

static TermBag *bag_of(const Bug *bug)
{
    TermBag *bag = term_bag_new(false);
    term_bag_add(bag, bug->title, TITLE_WORTH);
    term_bag_add(bag, bug->body, 1);
    return bag;
}

void search_count_matches(const GPtrArray *matches, Query *query)
{
    for (unsigned i = 0; i < matches->len; i++) {
        g_autoptr(TermBag) bag = bag_of(((const Match *)matches->pdata[i])->bug);
        query->bugs++;
        query->length += (int64_t)bag->length;
        for (unsigned at = 0; at < query->terms->len; at++)
            query_term(query, at)->bugs += term_bag_count(bag, query_term(query, at)->term) > 0;
    }
}

static void follow_link(Db *db, Bug *bug)
{
    g_autoptr(DbQuery) row =
        db_query(db, "SELECT fix_commit, fix_folder FROM links WHERE project = ? AND number = ?",
                 "tt", bug->project, bug->number);
    if (!db_next(row))
        return;
    g_free(bug->fix_commit);
    bug->fix_commit = g_strdup(db_text(row, 0));
    bug->fix_folder = g_strdup(db_text(row, 1));
    bug->state = BUG_FIXED;
}

static Bug *load_bug(Db *db, int64_t id)
{
    g_autoptr(DbQuery) row = db_query(
        db,
        "SELECT key, url, project, number, title, body, discussion, labels, fix_commit,"
        "    fix_folder, fix_url, comments, created, state, is_commit FROM bugs WHERE id = ?",
        "i", id);
    if (!db_next(row) || !db_text(row, 0) || !db_text(row, 4))
        return NULL;

    Bug *bug = g_new0(Bug, 1);
    char **texts[] = { &bug->key,        &bug->url,        &bug->project,    &bug->number,
                       &bug->title,      &bug->body,       &bug->discussion, &bug->labels,
                       &bug->fix_commit, &bug->fix_folder, &bug->fix_url };
    int column = 0;
    for (; column < (int)G_N_ELEMENTS(texts); column++)
        *texts[column] = g_strdup(db_text(row, column));
    bug->comments = (unsigned)db_integer(row, column++);
    bug->created = db_integer(row, column++);
    bug->state = (BugState)MIN((uint64_t)db_integer(row, column), BUG_FIXED);
    bug->is_commit = db_integer(row, column + 1);
    if (!bug->fix_folder)
        follow_link(db, bug);
    return bug;
}

static bool is_listed(const GPtrArray *matches, const Bug *bug)
{
    for (unsigned i = 0; i < matches->len; i++) {
        const Bug *known = ((const Match *)matches->pdata[i])->bug;
        if (g_str_equal(known->key, bug->key) ||
            (known->is_commit && bug->is_commit &&
             g_strcmp0(known->fix_commit, bug->fix_commit) == 0))
            return true;
    }
    return false;
}

/* Each statement gives the ids of the best bugs for an expression of FTS5. */
#define BEST(table, worths)                                                                        \
    " ORDER BY bm25(" table ", " G_STRINGIFY(TITLE_WORTH) ", " worths "), " table                  \
                                                          ".rowid LIMIT " G_STRINGIFY(SHORTLIST)

static const char by_text[] = "SELECT rowid FROM words WHERE words MATCH ?" BEST("words", "1");
static const char by_changes[] =
    "SELECT bugs.id FROM change_words CROSS JOIN changes ON changes.id = change_words.rowid"
    "    CROSS JOIN bugs ON fix_commit = hash"
    "    WHERE change_words MATCH ?" BEST("change_words", "1, 1, " G_STRINGIFY(CHANGED_LINE_WORTH));

static void add_found(Db *db, const char *source, const char *statement, const char *expression,
                      GPtrArray *matches)
{
    g_autoptr(DbQuery) row = db_query(db, statement, "t", expression);
    while (db_next(row)) {
        g_autoptr(Bug) bug = load_bug(db, db_integer(row, 0));
        if (bug && !is_listed(matches, bug))
            g_ptr_array_add(matches, match_new(g_steal_pointer(&bug), source));
    }
}

static bool find(Corpus *corpus, const char *source, const char *statement,
                 const GString *expression, GPtrArray *matches, GError **error)
{
    db_begin(corpus_db(corpus), DB_READ);
    if (expression->len)
        add_found(corpus_db(corpus), source, statement, expression->str, matches);
    return db_end(corpus_db(corpus), error);
}

/* A term has no quote, so within quotes it can be nothing but text. */
static void append_term(GString *expression, const char *joint, Slice term)
{
    g_string_append_printf(expression, "%s\"%.*s\"", expression->len ? joint : "", (int)term.len,
                           term.data);
}

static GString *any_term(const Query *query)
{
    GString *expression = g_string_new(NULL);
    int64_t entries = 0;
    for (unsigned i = 0; i < query->terms->len; i++) {
        const QueryTerm *term = query_term(query, i);
        if (i >= LEAST_TERMS && entries + term->bugs > MOST_ENTRIES)
            continue;
        entries += term->bugs;
        append_term(expression, " OR ", term->term);
    }
    return expression;
}

bool search_any(Corpus *corpus, const char *source, const Query *query, GPtrArray *matches,
                GError **error)
{
    g_autoptr(GString) expression = any_term(query);
    return find(corpus, source, by_text, expression, matches, error);
}

bool search_changes(Corpus *history, const char *source, const Query *query, GPtrArray *matches,
                    GError **error)
{
    g_autoptr(GString) expression = any_term(query);
    return find(history, source, by_changes, expression, matches, error);
}

static void require_term(Slice term, Slice word G_GNUC_UNUSED, void *expression)
{
    append_term(expression, " AND ", term);
}

bool search_all(Corpus *corpus, const char *source, char *const *words, const char *column,
                GPtrArray *matches, GError **error)
{
    g_autoptr(GString) expression = g_string_new(NULL);
    for (; *words; words++)
        terms_each(slice_of(*words), require_term, expression);
    g_autofree char *terms = g_strdup(expression->str);
    if (*terms && column)
        g_string_printf(expression, "%s: (%s)", column, terms);
    return find(corpus, source, by_text, expression, matches, error);
}

/* BM25's worth, below 1, of a term's @count in a text that is @length times as long as usual. */
static double saturate(unsigned count, double length)
{
    return count / (count + SEARCH_SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * length));
}

typedef struct {
    double bm25, cosine;
} Likeness;

static Likeness compare(const Query *query, Match *match)
{
    g_autoptr(TermBag) bag = bag_of(match->bug);
    double norm = 0;
    for (unsigned i = 0; i < bag->counts->len; i++)
        norm += pow(1 + log(g_array_index(bag->counts, unsigned, i)), 2);
    double length = (double)bag->length * (double)query->bugs / (double)MAX(query->length, 1);

    Likeness likeness = { 0 };
    for (unsigned i = 0; i < query->terms->len; i++) {
        const QueryTerm *term = query_term(query, i);
        unsigned count = term_bag_count(bag, term->term);
        if (!count)
            continue;
        likeness.bm25 += term->weight * saturate(count, length);
        likeness.cosine += term->weight * term->rarity * (1 + log(count)) / sqrt(norm);
        match_terms_add(match->terms, term->word);
    }
    return likeness;
}

/* The two measures count alike, each against its best. The best's share of the query sets the
 * scale. */
void search_score(const Query *query, GPtrArray *matches)
{
    g_autofree Likeness *all = g_new(Likeness, matches->len);
    Likeness best = { 0 };
    for (unsigned i = 0; i < matches->len; i++) {
        all[i] = compare(query, matches->pdata[i]);
        best = (Likeness){ fmax(best.bm25, all[i].bm25), fmax(best.cosine, all[i].cosine) };
    }

    double whole = query_weight(query);
    for (unsigned i = 0; i < matches->len; i++) {
        Match *match = matches->pdata[i];
        if (all[i].bm25 > 0)
            match->score = match->text =
                (all[i].bm25 / best.bm25 + all[i].cosine / best.cosine) / 2 * best.bm25 / whole;
    }
    matches_sort(matches);
}
