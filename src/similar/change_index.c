#include "similar/change_index.h"

#include "base/parallel.h"

/*
 * Comparing files takes many times as long as reading messages, so the index ends where a first
 * search would keep its user waiting.
 */
#define MOST_COST ((int64_t)256 << 20)
#define MOST_COMMITS 8000

#define BATCH_COMMITS 64

typedef struct {
    int64_t bug;
    Oid oid;
    ChangedWords *words;
} Entry;

typedef struct {
    Repo *repo;
    Job *job;
    GArray *entries;
} Batch;

static void entry_clear(void *entry)
{
    g_clear_pointer(&((Entry *)entry)->words, changed_words_free);
}

/* The latest few commits that have no entry, unless the entries before them have cost enough. */
static void choose_entries(Db *db, GArray *entries)
{
    g_autoptr(DbQuery) row = db_query(db,
                                      "SELECT bugs.id, fix_commit, max(cost, 1) FROM bugs"
                                      "    LEFT JOIN changes ON hash = fix_commit"
                                      "    ORDER BY created DESC, fix_commit DESC LIMIT ?",
                                      "i", (int64_t)MOST_COMMITS);
    int64_t spent = 0;
    while (spent < MOST_COST && entries->len < BATCH_COMMITS && db_next(row)) {
        Entry entry = { db_integer(row, 0) };
        int64_t cost = db_integer(row, 2);
        if (cost > 0)
            spent += MIN(cost, MOST_COST);
        else if (oid_parse(slice_of(db_required_text(row, 1)), &entry.oid))
            g_array_append_val(entries, entry);
    }
}

static void read_entry(size_t index, void *data)
{
    const Batch *batch = data;
    Entry *entry = &g_array_index(batch->entries, Entry, index);
    Commit commit = { 0 };
    if (job_is_cancelled(batch->job))
        return;
    entry->words = commit_load(batch->repo, &entry->oid, &commit, NULL)
                       ? changed_words_read(batch->repo, &commit, batch->job)
                       : changed_words_new();
}

static void write_entry(Db *db, const Entry *entry)
{
    GString *const *terms = entry->words->terms;
    int64_t id = db_run(db,
                        "INSERT OR IGNORE INTO changes (hash, cost, names, lines)"
                        "    VALUES (?, ?, ?, ?) RETURNING id",
                        "titt", oid_hex(&entry->oid).text, entry->words->cost,
                        terms[CHANGED_NAMES]->str, terms[CHANGED_LINES]->str);
    g_autoptr(DbQuery) row =
        db_query(db, "SELECT title, coalesce(body, '') FROM bugs WHERE id = ?", "i", entry->bug);
    if (!id || !db_next(row))
        return;

    g_autoptr(GString) title = g_string_new(NULL);
    g_autoptr(GString) body = g_string_new(NULL);
    terms_append(title, slice_of(db_required_text(row, 0)));
    terms_append(body, slice_of(db_required_text(row, 1)));
    db_run(db, "INSERT INTO change_words (rowid, title, body, names, lines) VALUES (?, ?, ?, ?, ?)",
           "itttt", id, title->str, body->str, terms[CHANGED_NAMES]->str,
           terms[CHANGED_LINES]->str);
}

static bool add_entries(Db *db, Batch *batch, GError **error)
{
    /* An entry that was being read at a stop may lack files. */
    parallel_for(batch->entries->len, 0, read_entry, batch, NULL, NULL, NULL);
    if (!job_check(batch->job, error))
        return false;

    db_begin(db, DB_WRITE);
    for (unsigned i = 0; i < batch->entries->len; i++)
        write_entry(db, &g_array_index(batch->entries, Entry, i));
    return db_end(db, error);
}

bool change_index_extend(Corpus *history, Repo *repo, const ImportObserver *observer, Job *job,
                         GError **error)
{
    Db *db = corpus_db(history);
    for (size_t done = 0; job_step(job, "Indexing changes", done, 0, error);) {
        g_autoptr(GArray) entries = g_array_new(false, false, sizeof(Entry));
        g_array_set_clear_func(entries, entry_clear);
        db_begin(db, DB_READ);
        choose_entries(db, entries);
        if (!db_end(db, error))
            return false;
        if (!entries->len)
            return true;

        if (observer->wants_look(observer->data))
            observer->look(history, observer->data);
        if (!add_entries(db, &(Batch){ repo, job, entries }, error))
            return false;
        done += entries->len;
    }
    return false;
}

bool change_index_count(Corpus *history, Query *query, GError **error)
{
    Db *db = corpus_db(history);
    db_begin(db, DB_READ);
    for (unsigned i = 0; i < query->terms->len; i++) {
        QueryTerm *term = query_term(query, i);
        g_autofree char *quoted = g_strdup_printf("\"%s\"", term->term.data);
        if (!term->bugs)
            term->bugs = db_run(db, "SELECT count(*) FROM change_words WHERE change_words MATCH ?",
                                "t", quoted);
    }
    return db_end(db, error);
}

static ChangedWords *load(Db *db, const char *hash)
{
    g_autoptr(DbQuery) row =
        db_query(db, "SELECT names, lines FROM changes WHERE hash = ?", "t", hash);
    if (!db_next(row))
        return NULL;
    ChangedWords *words = changed_words_new();
    for (ChangedField field = 0; field < CHANGED_FIELDS; field++)
        g_string_append(words->terms[field], db_required_text(row, (int)field));
    return words;
}

bool change_index_load(Corpus *history, GPtrArray *matches, GError **error)
{
    db_begin(corpus_db(history), DB_READ);
    for (unsigned i = 0; i < matches->len; i++) {
        Match *match = matches->pdata[i];
        if (!match->changed)
            match->changed = load(corpus_db(history), match->bug->fix_commit);
    }
    return db_end(corpus_db(history), error);
}
