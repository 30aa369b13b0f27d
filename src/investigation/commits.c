#include "investigation/commits.h"

#include "base/names.h"
#include "base/text.h"
#include "git/blob.h"
#include "git/tree.h"
#include "investigation/cosmetic.h"
#include "source/definition.h"
#include "source/test_path.h"
#include "szz/candidates.h"
#include "szz/digest.h"
#include "szz/gist.h"
#include "szz/stems.h"

#include <math.h>

/*
 * A commit's weight is e to the sum of these, each times its measure in weight_of(). The first four
 * were fitted to real regressions. Those had no case for the rest, which are set by hand.
 */
#define LINES_WEIGHT 1.85
#define AGE_WEIGHT (-1.0)
#define WORDS_WEIGHT 3.6
#define FILES_WEIGHT 1.2
#define TEST_FILE_WEIGHT 1.0
#define NAMES_WEIGHT 5.0
#define BUILD_FILE_WEIGHT                                                                          \
    1.5 /* where there are no stacks, so that the build itself may have failed */

/* The vote that a commit has without writing any suspect line, and the age that the latest has. */
#define LEAST_VOTE 0.02
#define LEAST_AGE 5

#define WORDS_WORTH_TELLING 0.3

/* Reading every file of every commit would take minutes, so only so many of the best are. */
#define CHECKED_COMMITS 100

const SkipRules skip_cosmetic = {
    .changes = LINKS(WHITE_SPACE) | LINKS(COMMENT) | LINKS(MOVED) | LINKS_BY_TOKENS,
    .ignored_commits = true,
};

/* What is counted for one commit of the range. */
typedef struct {
    Oid commit;
    const Gist *gist;
    unsigned place; /* from the latest, which is 0 */

    double lines;     /* the votes for the lines that it wrote */
    const Vote *best; /* the one that gave most of those */
    double from_best;
    bool only_moved;
    unsigned best_lines; /* and how many of its lines it wrote, of how many */
    unsigned best_size;
    GArray *written; /* of SourceLine, the first of those */

    double files; /* the votes for the files that it changed */
    const char *voted_file, *test_file, *build_file;
    double names; /* the log's names that it added or removed, by rarity */
    char *name;
    SourceLine name_at;
    bool has_added_name;

    double words; /* how alike its message is to the failing tests' names, from 0 to 1 */
    char *shared_words;
} Tally;

typedef struct {
    Repo *repo;
    const CommitQuestion *question;
    Job *job;
    GPtrArray *tallies; /* the latest first */
    GHashTable *by_commit;
    double total;    /* of the votes' weights */
    unsigned absent; /* votes for files that the bad commit lacks */
} Count;

/* Each vote is shared among the commits that wrote the lines of its function. */

#define SHOWN_LINES 20
#define MOST_LINES 400

/* Outside a function, a line speaks for this many on each side. */
#define AROUND 3

/* Of a vote for a line, the part that stays with that very line. */
#define LINE_PART 0.5

/* A commit that moved a line may have broken it by that, so it gets this part beside its author. */
#define MOVER_PART 0.25

typedef struct {
    const Vote *vote;
    unsigned first, end; /* in the list of chains */
} VoteLines;

static void start_chains(Chains *chains, const Vote *vote, const FileVersion *file,
                         const Blob *blob)
{
    g_autoptr(Source) source = source_new(file->path, blob->text);
    uint32_t line = vote->line       ? vote->line
                    : vote->function ? definition_find(source, vote->function)
                                     : 0;
    if (!line)
        return;

    const Function *function = source_function_at(source, line);
    uint32_t first = function ? function->first_line : MAX(line, AROUND + 1) - AROUND;
    uint32_t last = function ? function->last_line : MIN(line + AROUND, blob->line_count);
    if (line > first + MOST_LINES / 2)
        first = line - MOST_LINES / 2;
    for (uint32_t at = first; at <= MIN(last, first + MOST_LINES); at++)
        if (source_line_has_code(source, at))
            chains_add(chains, &(SourceLine){ *file, at }, false);
}

static bool start_vote(Count *count, const Vote *vote, Chains *chains, GError **error)
{
    FileVersion file;
    g_autoptr(GError) cause = NULL;
    g_autoptr(Blob) blob =
        tree_file_at(count->repo, &count->question->range.tip, vote->path, &file, &cause)
            ? blob_load(count->repo, &file.blob, &cause)
            : NULL;
    if (blob && !blob->is_binary)
        start_chains(chains, vote, &file, blob);
    count->absent += !blob;
    return blob || error_is(cause, ERROR_NOT_FOUND) || error_pass(error, &cause);
}

typedef struct {
    double weight;
    GArray *lines;
    bool has_written;
} Share;

static void share_free(void *data)
{
    g_array_unref(((Share *)data)->lines);
    g_free(data);
}

static void share_chain(const Count *count, const Chain *chain, double weight, GHashTable *shares)
{
    for (unsigned i = 0; i < chain->steps->len; i++) {
        const Step *step = chain_step(chain, i);
        Tally *tally = g_hash_table_lookup(count->by_commit, &step->at.file.commit);
        if (!tally || (step->skipped && step->link.kind != LINK_MOVED))
            continue;

        Share *share = g_hash_table_lookup(shares, tally);
        if (!share) {
            share = g_memdup2(&(Share){ 0, g_array_new(false, false, sizeof(SourceLine)) },
                              sizeof *share);
            g_hash_table_insert(shares, tally, share);
        }
        share->weight += step->skipped ? MOVER_PART * weight : weight;
        share->has_written |= !step->skipped;
        g_array_append_val(share->lines, step->at);
    }
}

static void share_vote(const Count *count, const VoteLines *span, const Chains *chains)
{
    g_autoptr(GHashTable) shares = g_hash_table_new_full(NULL, NULL, NULL, share_free);
    const Vote *vote = span->vote;
    double whole = vote->weight / count->total, spread = vote->line ? 1 - LINE_PART : 1;
    for (unsigned i = span->first; i < span->end; i++) {
        const Chain *chain = chains_at(chains, i);
        double part =
            spread / (span->end - span->first) + (chain->start.line == vote->line ? LINE_PART : 0);
        share_chain(count, chain, whole * part, shares);
    }

    GHashTableIter all;
    g_hash_table_iter_init(&all, shares);
    for (void *key, *value; g_hash_table_iter_next(&all, &key, &value);) {
        Tally *tally = key;
        const Share *share = value;
        tally->lines += share->weight;
        if (share->weight <= tally->from_best)
            continue;
        tally->best = vote;
        tally->only_moved = !share->has_written;
        tally->from_best = share->weight;
        tally->best_lines = share->lines->len;
        tally->best_size = span->end - span->first;
        g_clear_pointer(&tally->written, g_array_unref);
        tally->written =
            g_array_set_size(g_array_ref(share->lines), MIN(share->lines->len, SHOWN_LINES));
    }
}

static bool count_lines(Count *count, GError **error)
{
    const GArray *votes = count->question->votes;
    g_autoptr(GArray) chains = chains_new();
    g_autofree VoteLines *spans = g_new(VoteLines, votes->len);
    for (unsigned i = 0; i < votes->len; i++) {
        spans[i] = (VoteLines){ &g_array_index(votes, Vote, i), chains->len, 0 };
        count->total += spans[i].vote->weight;
        if (!start_vote(count, spans[i].vote, chains, error))
            return false;
        spans[i].end = chains->len;
    }

    if (!chains_walk(chains, count->repo, &skip_cosmetic, 1, count->job, error))
        return false;
    for (unsigned i = 0; i < votes->len; i++)
        share_vote(count, &spans[i], chains);
    return true;
}

/* What a commit changed, and what its message says, beside what failed. */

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
static bool is_failing_tests_file(const Count *count, const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    name[strcspn(name, ".")] = '\0';
    const char *tests = count->question->tests;
    for (const char *at = *name && path_is_test(path) ? strstr(tests, name) : NULL; at;
         at = strstr(at + 1, name))
        if ((at == tests || !g_ascii_isalnum(at[-1])) && !g_ascii_isalnum(at[strlen(name)]) &&
            at[strlen(name)] != '_')
            return true;
    return false;
}

static void count_file(const Count *count, Tally *tally, const char *path)
{
    const GArray *votes = count->question->votes;
    for (unsigned i = 0; i < votes->len; i++) {
        const Vote *vote = &g_array_index(votes, Vote, i);
        if (g_str_equal(vote->path, path)) {
            tally->files += vote->weight / count->total;
            tally->voted_file = tally->voted_file ? tally->voted_file : path;
        }
    }
    if (is_build_file(path))
        tally->build_file = path;
    if (is_failing_tests_file(count, path))
        tally->test_file = path;
}

typedef struct {
    Tally *tally;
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

static bool search_change(const Count *count, Search *search, Tally *tally, const Change *change,
                          GError **error)
{
    const Digest *digest = digest_between(count->repo, &change->old_blob, &change->new_blob, error);
    for (uint32_t i = 0; digest && i < digest->gained + digest->lost; i++) {
        Sighting sighting = { tally, idmap_get(search->by_print, digest->prints[i].hash),
                              .is_added = i < digest->gained };
        if (sighting.name == ID_NONE)
            continue;
        sighting.at.line = digest->prints[i].line;
        sighting.at.file =
            sighting.is_added
                ? (FileVersion){ tally->commit, change->new_path, change->new_blob }
                : (FileVersion){ tally->gist->parent, change->old_path, change->old_blob };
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
        Tally *tally = sighting->tally;
        unsigned commits = g_array_index(search->commits, unsigned, sighting->name);
        tally->names += 1.0 / commits;
        if (tally->name && GPOINTER_TO_UINT(g_hash_table_lookup(rarest, tally)) <= commits)
            continue;
        g_hash_table_insert(rarest, tally, GUINT_TO_POINTER(commits));
        g_free(tally->name);
        tally->name = slice_dup(names_get(search->names, sighting->name));
        tally->name_at = sighting->at;
        tally->has_added_name = sighting->is_added;
    }
}

static bool count_changes(Count *count, GError **error)
{
    g_auto(Search) search = search_for(count->question->log);
    for (unsigned i = 0; i < count->tallies->len; i++) {
        Tally *tally = count->tallies->pdata[i];
        if ((i >= READ_COMMITS && tally->lines <= 0) || oid_is_set(&tally->gist->merged))
            continue;
        g_autoptr(GArray) changes =
            job_step(count->job, "Reading commits", i, count->tallies->len, error)
                ? gist_changes(count->repo, &tally->commit, count->job, error)
                : NULL;
        if (!changes)
            return false;

        for (unsigned at = 0; at < changes->len; at++) {
            const Change *change = &g_array_index(changes, Change, at);
            count_file(count, tally, change_path(change));
            if (search.commits->len && changes->len <= MOST_SEARCHED_FILES &&
                !search_change(count, &search, tally, change, error))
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

static void compare_message(Tally *tally, const IdMap *places, const GArray *asked)
{
    g_autoptr(GString) shared = g_string_new(NULL);
    for (uint32_t at = 0, shown = 0; at < tally->gist->word_count; at++) {
        uint32_t place = idmap_get(places, tally->gist->words[at]);
        const Asked *word = place == ID_NONE ? NULL : &g_array_index(asked, Asked, place);
        tally->words += word ? word->weight : 0;
        if (word && word->word.len > 3 && shown++ < SHOWN_WORDS)
            slice_append(g_string_append(shared, shared->len ? ", " : ""), word->word);
    }
    tally->words /= sqrt(tally->gist->word_count + LEAST_WORDS);
    tally->shared_words = shared->len ? g_strdup(shared->str) : NULL;
}

/* A test is often named for the feature whose commit broke it. Folders' names say nothing of that.
 */
static void count_words(Count *count)
{
    g_autoptr(IdMap) places = idmap_new();
    g_autoptr(GArray) asked = g_array_new(false, false, sizeof(Asked));
    uint32_t stem;
    for (Slice lines = slice_of(count->question->tests); lines.len;) {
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

    for (unsigned i = 0; i < count->tallies->len; i++) {
        const Gist *gist = ((const Tally *)count->tallies->pdata[i])->gist;
        for (uint32_t at = 0; at < gist->word_count; at++)
            if (idmap_get(places, gist->words[at]) != ID_NONE)
                g_array_index(asked, Asked, idmap_get(places, gist->words[at])).weight++;
    }
    for (unsigned i = 0; i < asked->len; i++) {
        double *weight = &g_array_index(asked, Asked, i).weight;
        *weight = pow(log(count->tallies->len / fmax(*weight, 1)), 2);
    }

    double best = 0;
    for (unsigned i = 0; i < count->tallies->len; i++) {
        compare_message(count->tallies->pdata[i], places, asked);
        best = fmax(best, ((Tally *)count->tallies->pdata[i])->words);
    }
    for (unsigned i = 0; i < count->tallies->len; i++)
        ((Tally *)count->tallies->pdata[i])->words /= best + DAMPING;
}

static void tally_free(void *data)
{
    Tally *tally = data;
    g_clear_pointer(&tally->written, g_array_unref);
    g_free(tally->name);
    g_free(tally->shared_words);
    g_free(tally);
}

static void count_clear(Count *count)
{
    g_hash_table_unref(count->by_commit);
    g_ptr_array_unref(count->tallies);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Count, count_clear)

static bool add_tally(const Commit *commit, void *data, GError **error)
{
    Count *count = data;
    const Gist *gist = gist_of(count->repo, &commit->oid, error);
    if (!gist)
        return false;

    const Tally *last = count->tallies->len ? count->tallies->pdata[count->tallies->len - 1] : NULL;
    Tally *tally = g_new(Tally, 1);
    *tally =
        (Tally){ commit->oid, gist, last ? last->place + !oid_is_set(&last->gist->merged) : 0 };
    g_ptr_array_add(count->tallies, tally);
    g_hash_table_insert(count->by_commit, &tally->commit, tally);
    return true;
}

static double weight_of(const Count *count, const Tally *tally)
{
    return exp(LINES_WEIGHT * log(tally->lines + LEAST_VOTE) +
               AGE_WEIGHT * log(tally->place + LEAST_AGE) + WORDS_WEIGHT * tally->words +
               FILES_WEIGHT * sqrt(tally->files) + TEST_FILE_WEIGHT * (tally->test_file != NULL) +
               NAMES_WEIGHT * fmin(tally->names, 1) +
               BUILD_FILE_WEIGHT * (tally->build_file && count->question->log));
}

static void tell_lines(const Count *count, const Tally *tally, GArray *reasons)
{
    const Vote *vote = tally->best;
    g_autofree char *place =
        vote->line
            ? g_strdup_printf("at %s:%u, which the log names", vote->path, vote->line)
            : g_strdup_printf("of %s, suspect %zu", vote->function,
                              (size_t)(vote - &g_array_index(count->question->votes, Vote, 0)) + 1);
    GArray *lines =
        reasons_add(reasons, "%s %u of the %u line%s %s", tally->only_moved ? "moved" : "wrote",
                    tally->best_lines, tally->best_size, text_plural(tally->best_size), place);
    g_array_append_vals(lines, tally->written->data, tally->written->len);
}

static GArray *reasons_for(const Count *count, const Tally *tally)
{
    GArray *reasons = reasons_new();
    if (tally->name)
        g_array_append_val(reasons_add(reasons, "%s %s, which the log names",
                                       tally->has_added_name ? "added" : "removed", tally->name),
                           tally->name_at);
    if (tally->best)
        tell_lines(count, tally, reasons);
    else if (tally->voted_file)
        reasons_add(reasons, "changed %s, which the failure points to", tally->voted_file);
    if (tally->test_file)
        reasons_add(reasons, "changed the failing test's file %s", tally->test_file);
    if (tally->build_file && (count->question->log || !reasons->len))
        reasons_add(reasons, "changed the build file %s", tally->build_file);
    if (tally->shared_words && tally->words >= WORDS_WORTH_TELLING)
        reasons_add(reasons, "its message and a failing test's name say: %s", tally->shared_words);

    if (oid_is_uncommitted(&tally->commit))
        reasons_add(reasons, "it is not committed yet");
    else if (!tally->place)
        reasons_add(reasons, "it is the latest commit");
    else if (!reasons->len)
        reasons_add(reasons, "it is %u commit%s before the latest", tally->place,
                    text_plural(tally->place));
    return reasons;
}

static void suspect_commit_clear(void *data)
{
    g_array_unref(((SuspectCommit *)data)->reasons);
}

static void suspect_hunk_clear(void *data)
{
    SuspectHunk *hunk = data;
    g_free(hunk->function);
    g_free(hunk->diff);
    g_array_unref(hunk->reasons);
}

GArray *suspect_hunks_new(void)
{
    GArray *hunks = g_array_new(false, false, sizeof(SuspectHunk));
    g_array_set_clear_func(hunks, suspect_hunk_clear);
    return hunks;
}

static void suspect_function_clear(void *data)
{
    g_free(((SuspectFunction *)data)->name);
    g_array_unref(((SuspectFunction *)data)->reasons);
}

#define SHOWN_DIFF_LINES 6

static bool append_lines(GString *diff, char mark, const Blob *blob, const Source *source,
                         uint32_t first, uint32_t count)
{
    bool has_code = false;
    for (uint32_t line = first; !blob->is_binary && line < first + count; line++) {
        has_code |= source_line_has_code(source, line);
        if (line >= first + SHOWN_DIFF_LINES)
            continue;
        slice_append(g_string_append_c(diff, mark), blob_line(blob, line));
        g_string_append_c(diff, '\n');
    }
    return has_code;
}

static int hunk_order(const void *left, const void *right)
{
    return COMPARE(((const SuspectHunk *)right)->score, ((const SuspectHunk *)left)->score);
}

GArray *suspect_hunks_of(const SuspectCommits *commits, Repo *repo, const Oid *commit, Job *job,
                         GError **error)
{
    g_autoptr(GArray) changes = gist_changes(repo, commit, job, error);
    g_autoptr(GArray) all = suspect_hunks_new();
    double total = 0;
    for (unsigned i = 0; changes && i < changes->len; i++) {
        const Change *change = &g_array_index(changes, Change, i);
        const char *path = change_path(change);
        g_autoptr(Blob) old = blob_load(repo, &change->old_blob, error);
        g_autoptr(Blob) new = old ? blob_load(repo, &change->new_blob, error) : NULL;
        const Hunks *hunks =
            new ? hunks_between(repo, &change->old_blob, &change->new_blob, DIFF_EXACT, error)
                : NULL;
        if (!hunks)
            return NULL;
        g_autoptr(Source) before = source_new(path, old->text);
        g_autoptr(Source) after = source_new(path, new->text);
        for (uint32_t at = 0; at < hunks->count; at++) {
            Hunk lines = hunks->items[at];
            const Function *function = source_function_at(after, lines.new_start);
            GString *diff = g_string_new(NULL);
            bool has_code = append_lines(diff, '-', old, before, lines.old_start, lines.old_count);
            has_code |= append_lines(diff, '+', new, after, lines.new_start, lines.new_count);
            SuspectHunk hunk = { *commit,
                                 path,
                                 lines.new_start,
                                 path,
                                 lines,
                                 function ? g_strdup(function->name) : NULL,
                                 g_string_free(diff, false),
                                 has_code + LEAST_VOTE,
                                 reasons_new(),
                                 !has_code };
            for (size_t place = 0; place < commits->functions->len; place++) {
                const SuspectFunction *suspect = suspect_function_at(commits, place);
                if (function && has_code && suspect->path == path &&
                    g_str_has_suffix(suspect->name, function->name))
                    hunk.score += suspect->score;
            }
            total += hunk.score;
            g_array_append_val(all, hunk);
        }
    }
    for (unsigned i = 0; i < all->len; i++)
        g_array_index(all, SuspectHunk, i).score /= total;
    g_array_sort(all, hunk_order);
    return changes ? g_steal_pointer(&all) : NULL;
}

static bool add_places(SuspectCommits *commits, const Count *count, GError **error)
{
    const GArray *votes = count->question->votes;
    for (unsigned i = 0; i < votes->len; i++) {
        const Vote *vote = &g_array_index(votes, Vote, i);
        if (!vote->function)
            continue;
        SuspectFunction function = { g_strdup_printf("%s:%s", vote->path, vote->function),
                                     g_intern_string(vote->path), 0, vote->weight / count->total,
                                     reasons_new() };
        g_array_append_val(commits->functions, function);
    }
    commits->has_signal = votes->len || count->question->log;
    if (!commits->ranked->len)
        return true;
    GArray *hunks = suspect_hunks_of(commits, count->repo, &suspect_commit_at(commits, 0)->commit,
                                     count->job, error);
    if (!hunks)
        return false;
    g_array_unref(commits->hunks);
    commits->hunks = g_array_set_size(hunks, MIN(hunks->len, SHOWN_LINES));
    return true;
}

SuspectCommits *suspect_commits_new(const CommitRange *range)
{
    SuspectCommits *commits = g_atomic_rc_box_new(SuspectCommits);
    *commits = (SuspectCommits){ *range, g_array_new(false, false, sizeof(SuspectCommit)), 0,
                                 commit_book_new(), g_ptr_array_new_with_free_func(g_free) };
    g_array_set_clear_func(commits->ranked, suspect_commit_clear);
    commits->hunks = suspect_hunks_new();
    commits->functions = g_array_new(false, false, sizeof(SuspectFunction));
    g_array_set_clear_func(commits->functions, suspect_function_clear);
    return commits;
}

int suspect_commit_order(const void *left, const void *right)
{
    return COMPARE(((const SuspectCommit *)right)->score, ((const SuspectCommit *)left)->score);
}

static bool add_ranked(SuspectCommits *commits, const Count *count, GError **error)
{
    const GArray *ruled_out = count->question->ruled_out;
    for (unsigned i = 0; i < count->tallies->len; i++) {
        const Tally *tally = count->tallies->pdata[i];
        if ((oid_is_set(&tally->gist->merged) && tally->lines <= 0) ||
            (ruled_out && oids_contain(ruled_out, &tally->commit)))
            continue;
        if (!job_check(count->job, error) ||
            !commit_book_add(commits->commits, count->repo, &tally->commit, error))
            return false;

        SuspectCommit suspect = { tally->commit, weight_of(count, tally),
                                  reasons_for(count, tally) };
        if (commit_book_get(commits->commits, &tally->commit)->is_boundary) {
            reasons_add(suspect.reasons, "history stops here, so it stands for all that is older");
            g_ptr_array_add(
                commits->remarks,
                g_strdup_printf("this shallow clone stops at %s; run git fetch --unshallow",
                                oid_short(&tally->commit).text));
        }
        g_array_append_val(commits->ranked, suspect);
    }
    g_array_sort(commits->ranked, suspect_commit_order);
    return true;
}

static bool drop_cosmetic(SuspectCommits *commits, const Count *count, GError **error)
{
    for (unsigned i = 0; i < MIN(commits->ranked->len, CHECKED_COMMITS);) {
        bool is_cosmetic;
        if (!commit_is_cosmetic(count->repo, &suspect_commit_at(commits, i)->commit, &is_cosmetic,
                                count->job, error))
            return false;
        if (is_cosmetic)
            g_array_remove_index(commits->ranked, i);
        commits->cosmetic += is_cosmetic;
        i += !is_cosmetic;
    }
    return true;
}

static void share_out(GArray *ranked)
{
    double total = 0;
    for (unsigned i = 0; i < ranked->len; i++)
        total += g_array_index(ranked, SuspectCommit, i).score;
    for (unsigned i = 0; i < ranked->len; i++)
        g_array_index(ranked, SuspectCommit, i).score /= total;
}

static void check_related(SuspectCommits *commits, const Count *count)
{
    const CommitQuestion *question = count->question;
    const char *path =
        question->votes->len ? g_array_index(question->votes, Vote, 0).path : question->stray;
    if (!path || count->absent < question->votes->len)
        return;

    g_ptr_array_add(
        commits->remarks,
        g_strdup_printf("%s has none of the files that the failure points to, such as %s",
                        oid_short(&question->range.tip).text, path));

    /* A crash within a library may still name something that the best commit changed. */
    const Tally *best =
        commits->ranked->len
            ? g_hash_table_lookup(count->by_commit, &suspect_commit_at(commits, 0)->commit)
            : NULL;
    commits->is_unrelated = !best || !(best->name || best->voted_file || best->test_file);
}

SuspectCommits *commits_rank(Repo *repo, const CommitQuestion *question, Job *job, GError **error)
{
    g_autoptr(SuspectCommits) commits = suspect_commits_new(&question->range);
    g_auto(Count) count = { repo, question, job, g_ptr_array_new_with_free_func(tally_free),
                            oid_table_new(NULL, NULL) };
    if (!walk_commits(repo, &question->range, add_tally, &count, job, error) ||
        !count_lines(&count, error) || !count_changes(&count, error))
        return NULL;
    count_words(&count);
    if (!add_ranked(commits, &count, error) || !drop_cosmetic(commits, &count, error))
        return NULL;

    share_out(commits->ranked);
    check_related(commits, &count);
    return add_places(commits, &count, error) ? g_steal_pointer(&commits) : NULL;
}

static void suspect_commits_clear(void *data)
{
    SuspectCommits *commits = data;
    g_array_unref(commits->ranked);
    g_array_unref(commits->hunks);
    g_array_unref(commits->functions);
    g_hash_table_unref(commits->commits);
    g_ptr_array_unref(commits->remarks);
}

void suspect_commits_free(SuspectCommits *commits)
{
    g_atomic_rc_box_release_full(commits, suspect_commits_clear);
}
