/* What a commit changed, and what its message says, beside what failed. */
#include "investigation/ballot.h"

#include "base/names.h"
#include "source/test_path.h"
#include "szz/digest.h"
#include "szz/stems.h"

#include <math.h>

/* Besides these latest, only the commits that wrote a suspect line have their changes read. */
#define READ_COMMITS 300
#define MOST_SEARCHED_FILES 40

#define SHOWN_WORDS 3
#define LEAST_WORDS 20
#define DAMPING 0.2

static bool is_build_file(const char *path)
{
    static const char *const patterns[] = {
        "*Makefile*",      "*.mk",
        "*configure.ac",   "*.m4",
        "*CMakeLists.txt", "*.cmake",
        "*meson.build",    "*meson_options.txt",
        "*pom.xml",        "*.gradle*",
        "*Cargo.toml",     "*Cargo.lock",
        "*package*.json",  "*go.mod",
        "*setup.py",       "*setup.cfg",
        "*pyproject.toml", "*requirements*.txt",
        "*tox.ini",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++)
        if (g_pattern_match_simple(patterns[i], path))
            return true;
    return false;
}

/* "tests/test_parse.py" is that of "tests/test_parse.py::test_empty", and "tests/parse.c" of
 * "parse/empty". */
static bool is_failing_tests_file(const Ballot *ballot, const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    name[strcspn(name, ".")] = '\0';
    const char *tests = ballot->question->tests;
    for (const char *at = *name && path_is_test(path) ? strstr(tests, name) : NULL; at;
         at = strstr(at + 1, name))
        if ((at == tests || !g_ascii_isalnum(at[-1])) && !g_ascii_isalnum(at[strlen(name)]) &&
            at[strlen(name)] != '_')
            return true;
    return false;
}

static void count_file(const Ballot *ballot, Entrant *entrant, const char *path)
{
    const GArray *votes = ballot->question->votes;
    for (unsigned i = 0; i < votes->len; i++) {
        const Vote *vote = &g_array_index(votes, Vote, i);
        if (g_str_equal(vote->path, path)) {
            entrant->files += vote->weight / ballot->total;
            entrant->voted_file = entrant->voted_file ? entrant->voted_file : path;
        }
    }
    if (is_build_file(path))
        entrant->build_file = path;
    if (is_failing_tests_file(ballot, path))
        entrant->test_file = path;
}

typedef struct {
    Entrant *entrant;
    uint32_t name;
    SourceLine at;
    bool is_added;
} Sighting;

/* The identifiers of the log, and the commits that changed how often each occurs. */
typedef struct {
    Names *names;
    IdMap *by_print;
    GArray *commits;   /* of unsigned, for each name */
    GArray *sightings; /* of Sighting */
} Search;

static void search_clear(Search *search)
{
    names_free(search->names);
    idmap_free(search->by_print);
    g_array_unref(search->commits);
    g_array_unref(search->sightings);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Search, search_clear)

/* Compilers quote names, in straight or in curly quotes. */
static Search search_for(const char *log)
{
    Search search = { names_new(), idmap_new(), g_array_new(false, true, sizeof(unsigned)),
                      g_array_new(false, false, sizeof(Sighting)) };
    for (Slice rest = slice_of(log ? log : ""), name; name_next(&rest, &name);)
        if (name_stands_out(name) || slice_starts(rest, "'") || slice_starts(rest, "\"") ||
            slice_starts(rest, "\xe2\x80\x99"))
            idmap_set(search.by_print, print_of_name(name), names_add(search.names, name));
    g_array_set_size(search.commits, names_count(search.names));
    return search;
}

static bool search_change(const Ballot *ballot, Search *search, Entrant *entrant,
                          const Change *change, GError **error)
{
    const Digest *digest =
        digest_between(ballot->repo, &change->old_blob, &change->new_blob, error);
    for (uint32_t i = 0; digest && i < digest->gained + digest->lost; i++) {
        Sighting sighting = { entrant, idmap_get(search->by_print, digest->prints[i].hash),
                              .is_added = i < digest->gained };
        if (sighting.name == ID_NONE)
            continue;
        sighting.at.line = digest->prints[i].line;
        sighting.at.file =
            sighting.is_added
                ? (FileVersion){ entrant->commit, change->new_path, change->new_blob }
                : (FileVersion){ entrant->gist->parent, change->old_path, change->old_blob };
        g_array_append_val(search->sightings, sighting);
        g_array_index(search->commits, unsigned, sighting.name)++;
    }
    return digest != NULL;
}

static void count_sightings(const Search *search)
{
    g_autoptr(GHashTable) rarest = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < search->sightings->len; i++) {
        const Sighting *sighting = &g_array_index(search->sightings, Sighting, i);
        Entrant *entrant = sighting->entrant;
        unsigned commits = g_array_index(search->commits, unsigned, sighting->name);
        entrant->names += 1.0 / commits;
        if (entrant->name && GPOINTER_TO_UINT(g_hash_table_lookup(rarest, entrant)) <= commits)
            continue;
        g_hash_table_insert(rarest, entrant, GUINT_TO_POINTER(commits));
        g_free(entrant->name);
        entrant->name = slice_dup(names_get(search->names, sighting->name));
        entrant->name_at = sighting->at;
        entrant->has_added_name = sighting->is_added;
    }
}

bool ballot_count_changes(Ballot *ballot, GError **error)
{
    g_auto(Search) search = search_for(ballot->question->log);
    for (unsigned i = 0; i < ballot->entrants->len; i++) {
        Entrant *entrant = ballot->entrants->pdata[i];
        if ((i >= READ_COMMITS && entrant->lines <= 0) || oid_is_set(&entrant->gist->merged))
            continue;
        g_autoptr(GArray) changes =
            job_step(ballot->job, "Reading commits", i, ballot->entrants->len, error)
                ? gist_changes(ballot->repo, &entrant->commit, ballot->job, error)
                : NULL;
        if (!changes)
            return false;

        for (unsigned at = 0; at < changes->len; at++) {
            const Change *change = &g_array_index(changes, Change, at);
            count_file(ballot, entrant, change_path(change));
            if (search.commits->len && changes->len <= MOST_SEARCHED_FILES &&
                !search_change(ballot, &search, entrant, change, error))
                return false;
        }
    }
    count_sightings(&search);
    return true;
}

typedef struct {
    Slice word;
    double weight;
} Asked;

static void compare_message(Entrant *entrant, const IdMap *places, const GArray *asked)
{
    g_autoptr(GString) shared = g_string_new(NULL);
    for (uint32_t at = 0, shown = 0; at < entrant->gist->word_count; at++) {
        uint32_t place = idmap_get(places, entrant->gist->words[at]);
        const Asked *word = place == ID_NONE ? NULL : &g_array_index(asked, Asked, place);
        entrant->words += word ? word->weight : 0;
        if (word && word->word.len > 3 && shown++ < SHOWN_WORDS)
            slice_append(g_string_append(shared, shared->len ? ", " : ""), word->word);
    }
    entrant->words /= sqrt(entrant->gist->word_count + LEAST_WORDS);
    entrant->shared_words = shared->len ? g_strdup(shared->str) : NULL;
}

/* A test is often named for the feature whose commit broke it. Folders' names say nothing of that.
 */
void ballot_count_words(Ballot *ballot)
{
    g_autoptr(IdMap) places = idmap_new();
    g_autoptr(GArray) asked = g_array_new(false, false, sizeof(Asked));
    uint32_t stem;
    for (Slice lines = slice_of(ballot->question->tests); lines.len;) {
        Slice rest = slice_cut(&lines, '\n'), word;
        const char *end = memmem(rest.data, rest.len, "::", 2);
        for (rest = slice_skip(rest, end ? (size_t)(end - rest.data) : 0);
             stem_next(&rest, &word, &stem);) {
            if (idmap_get(places, stem) != ID_NONE ||
                g_ascii_strncasecmp(word.data, "test", MIN(word.len, 4)) == 0)
                continue;
            idmap_set(places, stem, asked->len);
            g_array_append_val(asked, (Asked){ word });
        }
    }

    for (unsigned i = 0; i < ballot->entrants->len; i++) {
        const Gist *gist = ((const Entrant *)ballot->entrants->pdata[i])->gist;
        for (uint32_t at = 0; at < gist->word_count; at++)
            if (idmap_get(places, gist->words[at]) != ID_NONE)
                g_array_index(asked, Asked, idmap_get(places, gist->words[at])).weight++;
    }
    for (unsigned i = 0; i < asked->len; i++) {
        double *weight = &g_array_index(asked, Asked, i).weight;
        *weight = pow(log(ballot->entrants->len / fmax(*weight, 1)), 2);
    }

    double best = 0;
    for (unsigned i = 0; i < ballot->entrants->len; i++) {
        compare_message(ballot->entrants->pdata[i], places, asked);
        best = fmax(best, ((Entrant *)ballot->entrants->pdata[i])->words);
    }
    for (unsigned i = 0; i < ballot->entrants->len; i++)
        ((Entrant *)ballot->entrants->pdata[i])->words /= best + DAMPING;
}
