#include "similar/corpus.h"

#include "base/date.h"
#include "similar/terms.h"

/*
 * The full-text index of a corpus. FTS5 is given our terms and keeps no text. The table "terms"
 * counts the bugs that have each, which FTS5 could tell only by reading all of a term's entries.
 */

struct Corpus {
    Db *db;
    CorpusUse use;

    /* During an import. */
    int64_t source;
    ImportCounts counts;
    Names *terms;
    GArray *changes; /* of int64_t: by how many bugs each of those terms has become more common */
    int64_t bugs, length; /* and by how much the corpus has grown */
};

typedef struct {
    Corpus *corpus;
    int sign;
    GString *text;
    IdMap *seen;
    int64_t length;
} Entry;

static void add_term(Slice term, Slice word G_GNUC_UNUSED, void *data)
{
    Entry *entry = data;
    Corpus *corpus = entry->corpus;
    slice_append(entry->text, term);
    g_string_append_c(entry->text, ' ');
    entry->length++;

    uint32_t number = names_add(corpus->terms, term);
    if (number >= corpus->changes->len)
        g_array_set_size(corpus->changes, number + 1);
    if (idmap_get(entry->seen, number) == ID_NONE) {
        g_array_index(corpus->changes, int64_t, number) += entry->sign;
        idmap_set(entry->seen, number, 0);
    }
}

static void change(Corpus *corpus, int64_t id, const char *title, const char *body, int sign)
{
    if (!corpus->terms) {
        corpus->terms = names_new();
        corpus->changes = g_array_new(false, true, sizeof(int64_t));
    }
    g_autoptr(GString) of_title = g_string_new(NULL);
    g_autoptr(GString) of_body = g_string_new(NULL);
    g_autoptr(IdMap) seen = idmap_new();
    Entry entry = { corpus, sign, of_title, seen };
    terms_each(slice_of(title ? title : ""), add_term, &entry);
    entry.length *= TITLE_WORTH;
    entry.text = of_body;
    terms_each(slice_of(body ? body : ""), add_term, &entry);

    corpus->bugs += sign;
    corpus->length += sign * entry.length;
    db_run(corpus->db,
           sign > 0 ? "INSERT INTO words (rowid, title, body) VALUES (?, ?, ?)"
                    : "INSERT INTO words (words, rowid, title, body) VALUES ('delete', ?, ?, ?)",
           "itt", id, of_title->str, of_body->str);
}

/* These run within a transaction, which flush_terms() must end. The texts may be NULL. */
static void index_bug(Corpus *corpus, int64_t id, const char *title, const char *body)
{
    change(corpus, id, title, body, 1);
}

static void unindex_bug(Corpus *corpus, int64_t id)
{
    g_autoptr(DbQuery) row =
        db_query(corpus->db, "SELECT title, body FROM bugs WHERE id = ?", "i", id);
    if (db_next(row))
        change(corpus, id, db_text(row, 0), db_text(row, 1), -1);
}

static void flush_terms(Corpus *corpus)
{
    if (!corpus->terms)
        return;

    for (uint32_t number = 0; number < corpus->changes->len; number++) {
        Slice term = names_get(corpus->terms, number);
        int64_t more = g_array_index(corpus->changes, int64_t, number);
        if (more)
            db_run(corpus->db,
                   "INSERT INTO terms VALUES (?, ?) ON CONFLICT DO UPDATE SET bugs = bugs + "
                   "excluded.bugs",
                   "bi", term, more);
        if (more < 0)
            db_run(corpus->db, "DELETE FROM terms WHERE term = ? AND bugs <= 0", "b", term);
    }
    db_run(corpus->db, "UPDATE totals SET bugs = bugs + ?, length = length + ?", "ii", corpus->bugs,
           corpus->length);
    corpus->bugs = corpus->length = 0;
    g_clear_pointer(&corpus->terms, names_free);
    g_clear_pointer(&corpus->changes, g_array_unref);
}

static void index_all(Corpus *corpus)
{
    Db *db = corpus->db;
    db_run(db, "INSERT INTO words (words) VALUES ('delete-all')", "");
    db_run(db, "DELETE FROM terms", "");
    if (corpus->use == CORPUS_CACHE) {
        db_run(db, "INSERT INTO change_words (change_words) VALUES ('delete-all')", "");
        db_run(db, "DELETE FROM changes", "");
    }
    db_run(db, "UPDATE totals SET bugs = 0, length = 0, terms_version = ?", "i",
           (int64_t)TERMS_VERSION);

    g_autoptr(DbQuery) row = db_query(db, "SELECT id, title, body FROM bugs", "");
    while (db_next(row))
        index_bug(corpus, db_integer(row, 0), db_text(row, 1), db_text(row, 2));
    flush_terms(corpus);
}

/* Indexes every bug again if the terms were made by another version. */
static bool renew_terms(Corpus *corpus, GError **error)
{
    db_begin(corpus->db, DB_READ);
    bool is_current = db_run(corpus->db, "SELECT terms_version FROM totals", "") == TERMS_VERSION;
    bool ok = db_end(corpus->db, error);
    if (!ok || is_current)
        return ok;

    db_begin(corpus->db, DB_WRITE);
    index_all(corpus);
    return db_end(corpus->db, error);
}

/* The file and its imports. */

#include <glib/gstdio.h>

/* "CLPB" */
#define APPLICATION_ID 0x434c5042

/* Starts the bookmark of a source that may have lost bugs which it had read. */
#define GAPS "!"

static const char version_1[] =
    "CREATE TABLE sources ("
    "    id INTEGER PRIMARY KEY,"
    "    name TEXT NOT NULL UNIQUE,"
    "    kind TEXT NOT NULL,"
    "    indexed INTEGER NOT NULL,"
    "    bookmark TEXT);"

    /* The state is 0 for open, 1 for closed and 2 for fixed. The long texts come last. */
    "CREATE TABLE bugs ("
    "    id INTEGER PRIMARY KEY,"
    "    key TEXT NOT NULL UNIQUE,"
    "    source INTEGER NOT NULL REFERENCES sources,"
    "    url TEXT, project TEXT, number TEXT, labels TEXT,"
    "    comments INTEGER NOT NULL,"
    "    created INTEGER NOT NULL,"
    "    state INTEGER NOT NULL,"
    "    is_commit INTEGER NOT NULL,"
    "    fix_commit TEXT, fix_folder TEXT, fix_url TEXT,"
    "    title TEXT NOT NULL, body TEXT, discussion TEXT);"
    "CREATE INDEX bugs_by_source ON bugs (source);"

    /* What commits say that they fix. The issue may be in no source yet. */
    "CREATE TABLE links ("
    "    project TEXT NOT NULL COLLATE NOCASE,"
    "    number TEXT NOT NULL COLLATE NOCASE,"
    "    source INTEGER NOT NULL REFERENCES sources,"
    "    fix_commit TEXT NOT NULL,"
    "    fix_folder TEXT,"
    "    PRIMARY KEY (project, number, source));"

    /* The full-text index, which can all be made again from the bugs. */
    "CREATE VIRTUAL TABLE words USING fts5 (title, body, content = '', tokenize = \"ascii "
    "tokenchars '.'\");"
    "CREATE TABLE terms (term BLOB PRIMARY KEY, bugs INTEGER NOT NULL) WITHOUT ROWID;"
    "CREATE TABLE totals (bugs INTEGER NOT NULL, length INTEGER NOT NULL, terms_version INTEGER "
    "NOT NULL);"
    "INSERT INTO totals VALUES (0, 0, 0);";

static const char version_2[] =
    /* The sources that have a bug besides the one that it belongs to, oldest first. */
    "CREATE TABLE shares ("
    "    id INTEGER PRIMARY KEY,"
    "    bug INTEGER NOT NULL REFERENCES bugs,"
    "    source INTEGER NOT NULL REFERENCES sources,"
    "    fix_folder TEXT,"
    "    UNIQUE (bug, source));"

    /* Version 1 did not note them, so repositories that may share commits are read again. */
    "UPDATE sources SET bookmark = '" GAPS "' || ltrim(bookmark, '" GAPS "')"
    "    WHERE kind = 'git' AND (SELECT count(*) FROM sources WHERE kind = 'git') > 1;";

/* Only a cache has these, for change_index.c. The texts are terms. */
static const char changes[] =
    "CREATE TABLE changes ("
    "    id INTEGER PRIMARY KEY,"
    "    hash TEXT NOT NULL UNIQUE,"
    "    cost INTEGER NOT NULL,"
    "    names TEXT NOT NULL, lines TEXT NOT NULL);"
    "CREATE VIRTUAL TABLE change_words USING fts5 (title, body, names, lines,"
    "    content = '', tokenize = \"ascii tokenchars '.'\");"
    "CREATE INDEX bugs_by_commit ON bugs (fix_commit);"
    "CREATE INDEX bugs_by_age ON bugs (created, fix_commit);";

static const char *const migrations[] = { version_1, version_2 };
static const char *const cache_migrations[] = { version_1, version_2, changes };

static const DbFormat formats[] = {
    [CORPUS_KEPT] = { "corpus", APPLICATION_ID, migrations, G_N_ELEMENTS(migrations),
                      .is_kept = true,
                      .if_damaged = "it is left as it is; culprit index makes a new corpus if "
                                    "you name another file with --corpus, or move this one" },
    [CORPUS_CACHE] = { "index of commits", APPLICATION_ID, cache_migrations,
                       G_N_ELEMENTS(cache_migrations),
                       .if_damaged = "it is only a cache, and is made anew when you ask again" },
};

static Db *open_file(const char *path, CorpusUse use, GError **error)
{
    g_autoptr(GError) cause = NULL;
    Db *db = db_open(path, &formats[use], &cause);
    if (!db && use == CORPUS_CACHE && !error_is(cause, ERROR_BUSY) && db_remove(path, NULL))
        return db_open(path, &formats[use], error);
    if (!db)
        error_pass(error, &cause);
    return db;
}

Corpus *corpus_open(const char *path, CorpusUse use, GError **error)
{
    Db *db = open_file(path, use, error);
    if (!db)
        return NULL;
    g_autoptr(Corpus) corpus = g_new(Corpus, 1);
    *corpus = (Corpus){ db, use };
    return renew_terms(corpus, error) ? g_steal_pointer(&corpus) : NULL;
}

Db *corpus_db(Corpus *corpus)
{
    return corpus->db;
}

bool corpus_is_damaged(const Corpus *corpus)
{
    return db_is_damaged(corpus->db);
}

Corpus *corpus_open_existing(const char *path, GError **error)
{
    /* An empty file is none, or a mere search would make a corpus of it. */
    GStatBuf status;
    if (g_stat(path, &status) == 0 && (!S_ISREG(status.st_mode) || status.st_size))
        return corpus_open(path, CORPUS_KEPT, error);
    error_set(error, ERROR_NOT_FOUND, "there is no corpus at %s; culprit index makes one", path);
    return NULL;
}

void corpus_close(Corpus *corpus)
{
    if (corpus->use == CORPUS_CACHE && corpus_is_damaged(corpus))
        db_remove(db_path(corpus->db), NULL);
    db_close(corpus->db);
    g_free(corpus);
}

void corpus_begin_import(Corpus *corpus, const char *source, const char *kind)
{
    db_begin(corpus->db, DB_WRITE);
    corpus->counts = (ImportCounts){ 0 };
    corpus->source = db_run(corpus->db,
                            "INSERT INTO sources (name, kind, indexed) VALUES (?, ?, ?)"
                            "    ON CONFLICT DO UPDATE SET kind = excluded.kind, indexed = "
                            "excluded.indexed RETURNING id",
                            "tti", source, kind, date_now());
}

bool corpus_end_import(Corpus *corpus, bool is_good, ImportCounts *counts, GError **error)
{
    /* A failure of the database is ours to tell, even where the reader has only seen it stop. */
    bool is_own_failure = db_has_failed(corpus->db);
    if (!is_good && !is_own_failure)
        db_fail(corpus->db,
                g_error_new(CULPRIT_ERROR, ERROR_CANCELLED, "indexing was interrupted"));
    flush_terms(corpus);
    if (counts)
        *counts = corpus->counts;
    if (is_own_failure && error)
        g_clear_error(error);
    return db_end(corpus->db, is_good || is_own_failure ? error : NULL);
}

typedef struct {
    int64_t id, source;
    bool has_same_text;
} Known;

static Known look_up(Db *db, const Bug *bug)
{
    g_autoptr(DbQuery) row =
        db_query(db, "SELECT id, source, title IS ? AND body IS ? FROM bugs WHERE key = ?", "ttt",
                 bug->title, bug->body, bug->key);
    return db_next(row) ? (Known){ db_integer(row, 0), db_integer(row, 1), db_integer(row, 2) }
                        : (Known){ 0 };
}

/* It changes no row if nothing is new. A dump of fewer fields loses none. */
static void write_bug(Corpus *corpus, const Bug *bug)
{
    db_run(
        corpus->db,
        "INSERT INTO bugs (key, source, url, project, number, labels, comments, created, state,"
        "        is_commit, fix_commit, fix_folder, fix_url, title, body, discussion)"
        "    VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16)"
        "    ON CONFLICT DO UPDATE SET source = ?2, url = ?3, project = ?4, number = ?5, labels = "
        "?6,"
        "        comments = ?7, created = ?8, state = iif(?9 = 1 AND state = 2, 2, ?9),"
        "        fix_commit = coalesce(?11, fix_commit), fix_folder = coalesce(?12, fix_folder),"
        "        fix_url = coalesce(?13, fix_url), title = ?14, body = ?15,"
        "        discussion = coalesce(?16, discussion)"
        "    WHERE (source, url, project, number, labels, comments, created, state, fix_commit,"
        "            fix_folder, fix_url, title, body, discussion)"
        "        IS NOT (?2, ?3, ?4, ?5, ?6, ?7, ?8, iif(?9 = 1 AND state = 2, 2, ?9),"
        "            coalesce(?11, fix_commit), coalesce(?12, fix_folder), coalesce(?13, fix_url),"
        "            ?14, ?15, coalesce(?16, discussion))",
        "tittttiiiitttttt", bug->key, corpus->source, bug->url, bug->project, bug->number,
        bug->labels, (int64_t)bug->comments, bug->created, (int64_t)bug->state,
        (int64_t)bug->is_commit, bug->fix_commit, bug->fix_folder, bug->fix_url, bug->title,
        bug->body, bug->discussion);
}

/* Before the source of this import takes @bug over from another. */
static void share(Corpus *corpus, int64_t bug)
{
    db_run(corpus->db, "DELETE FROM shares WHERE bug = ? AND source = ?", "ii", bug,
           corpus->source);
    db_run(corpus->db,
           "INSERT INTO shares (bug, source, fix_folder) SELECT id, source, fix_folder FROM bugs "
           "WHERE id = ?",
           "i", bug);
}

bool corpus_add(const Bug *bug, void *data, GError **error)
{
    Corpus *corpus = data;
    Known known = look_up(corpus->db, bug);
    if (known.id && !known.has_same_text)
        unindex_bug(corpus, known.id);
    if (known.id && known.source != corpus->source)
        share(corpus, known.id);

    write_bug(corpus, bug);
    bool has_changed = db_run(corpus->db, "SELECT changes()", "");
    if (!known.has_same_text)
        index_bug(corpus,
                  known.id ? known.id : db_run(corpus->db, "SELECT last_insert_rowid()", ""),
                  bug->title, bug->body);

    corpus->counts.added += !known.id;
    corpus->counts.updated += known.id && has_changed;
    corpus->counts.unchanged += known.id && !has_changed;
    return !db_has_failed(corpus->db) || error_set(error, ERROR_FAILED, "cannot write the corpus");
}

char *corpus_bookmark(Corpus *corpus, bool *has_gaps)
{
    g_autoptr(DbQuery) row =
        db_query(corpus->db, "SELECT bookmark FROM sources WHERE id = ?", "i", corpus->source);
    const char *bookmark = db_next(row) ? db_text(row, 0) : NULL;
    *has_gaps = bookmark && g_str_has_prefix(bookmark, GAPS);
    return g_strdup(*has_gaps ? bookmark + strlen(GAPS) : bookmark);
}

void corpus_set_bookmark(Corpus *corpus, const char *bookmark)
{
    db_run(corpus->db, "UPDATE sources SET bookmark = ? WHERE id = ?", "ti", bookmark,
           corpus->source);
}

void corpus_set_bookmark_with_gaps(Corpus *corpus, const char *bookmark)
{
    g_autofree char *marked = g_strconcat(GAPS, bookmark, NULL);
    corpus_set_bookmark(corpus, marked);
}

bool corpus_has(Corpus *corpus, const char *key)
{
    return db_run(corpus->db, "SELECT count(*) FROM bugs WHERE key = ?", "t", key);
}

void corpus_link_fix(Corpus *corpus, const char *project, const char *number, const char *commit,
                     const char *folder)
{
    db_run(corpus->db, "INSERT OR IGNORE INTO links VALUES (?, ?, ?, ?, ?)", "ttitt", project,
           number, corpus->source, commit, folder);
}

static void list_sources(Db *db, GArray *list)
{
    g_autoptr(DbQuery) row =
        db_query(db,
                 "SELECT name, kind, indexed, count(bugs.id), total(state = 2 OR EXISTS"
                 "        (SELECT 1 FROM links WHERE links.project = bugs.project AND links.number "
                 "= bugs.number))"
                 "    FROM sources LEFT JOIN bugs ON bugs.source = sources.id GROUP BY sources.id "
                 "ORDER BY name",
                 "");
    while (db_next(row)) {
        CorpusSource source = { g_intern_string(db_text(row, 0)), g_intern_string(db_text(row, 1)),
                                db_integer(row, 2), db_integer(row, 3), db_integer(row, 4) };
        g_array_append_val(list, source);
    }
}

GArray *corpus_list_sources(Corpus *corpus, GError **error)
{
    g_autoptr(GArray) list = g_array_new(false, false, sizeof(CorpusSource));
    db_begin(corpus->db, DB_READ);
    list_sources(corpus->db, list);
    return db_end(corpus->db, error) ? g_steal_pointer(&list) : NULL;
}

static size_t unindex_source(Corpus *corpus, int64_t source)
{
    size_t count = 0;
    g_autoptr(DbQuery) row =
        db_query(corpus->db, "SELECT id FROM bugs WHERE source = ?", "i", source);
    for (; db_next(row); count++)
        unindex_bug(corpus, db_integer(row, 0));
    flush_terms(corpus);
    return count;
}

/* Gives each bug of @removed that other sources have to the last of them that brought it. */
static void hand_over(Db *db, int64_t removed)
{
    db_run(db, "DELETE FROM shares WHERE source = ?", "i", removed);
    db_run(db,
           "UPDATE bugs SET (source, fix_folder) = (SELECT source, fix_folder FROM shares"
           "        WHERE bug = bugs.id ORDER BY shares.id DESC LIMIT 1)"
           "    WHERE source = ? AND id IN (SELECT bug FROM shares)",
           "i", removed);
    db_run(db, "DELETE FROM shares WHERE source = (SELECT source FROM bugs WHERE id = bug)", "");
}

/*
 * What was indexed in version 1 has no shares. Any repository may share a commit, but only the
 * tracker at its address shares an issue.
 */
static void mark_gaps(Db *db, int64_t removed)
{
    db_run(db,
           "UPDATE sources SET bookmark = ?2 || ltrim(bookmark, ?2)"
           "    WHERE bookmark IS NOT NULL AND EXISTS (SELECT 1 FROM bugs WHERE source = ?1"
           "        AND iif(is_commit, kind = 'git', url LIKE name || '/%'))",
           "it", removed, GAPS);
}

bool corpus_remove_source(Corpus *corpus, const char *source, size_t *count, GError **error)
{
    Db *db = corpus->db;
    db_begin(db, DB_WRITE);
    int64_t id = db_run(db, "SELECT id FROM sources WHERE name = ?", "t", source);
    hand_over(db, id);
    *count = unindex_source(corpus, id);
    mark_gaps(db, id);
    db_run(db, "DELETE FROM bugs WHERE source = ?", "i", id);
    db_run(db, "DELETE FROM links WHERE source = ?", "i", id);
    db_run(db, "DELETE FROM sources WHERE id = ?", "i", id);
    return db_end(db, error) &&
           (id ||
            error_set(error, ERROR_NOT_FOUND,
                      "the corpus has no source %s; culprit index --list names them", source));
}
