/*
 * Commits enter the pool by blame, by the histories of the fix's files and by being recent. Each is
 * measured against the fix's clues and message.
 */
#include "szz/pool.h"

#include "git/blame.h"
#include "git/unfetched.h"
#include "git/walk.h"
#include "szz/digest.h"

#include <math.h>

static void entry_free(void *data)
{
    PoolEntry *entry = data;
    for (LineRole role = 0; role < LINE_ROLE_COUNT; role++)
        g_clear_pointer(&entry->lines[role], g_array_unref);
    g_clear_pointer(&entry->hits, g_array_unref);
    g_clear_pointer(&entry->searched, g_ptr_array_unref);
    g_free(entry);
}

void pool_free(Pool *pool)
{
    stems_clear(&pool->stems);
    g_hash_table_unref(pool->by_commit);
    g_ptr_array_unref(pool->entries);
    g_free(pool);
}

/* The entry for @commit, added if need be. */
static PoolEntry *pool_entry_for(Pool *pool, const Oid *commit, GError **error)
{
    PoolEntry *entry = g_hash_table_lookup(pool->by_commit, commit);
    const Gist *gist = entry ? NULL : gist_of(pool->repo, commit, error);
    if (gist) {
        entry = g_new0(PoolEntry, 1);
        entry->commit = *commit;
        entry->gist = gist;
        g_ptr_array_add(pool->entries, entry);
        g_hash_table_insert(pool->by_commit, &entry->commit, entry);
    }
    return entry;
}

static bool is_such(const Pool *pool, const Hit *hit, unsigned roles, bool of_lines, bool is_gained)
{
    const Clue *clue = clues_at(pool->clues, hit->clue);
    return clue->roles & roles && print_is_line(clue->print) == of_lines &&
           hit->is_gained == is_gained;
}

double entry_clue_weight(const Pool *pool, const PoolEntry *entry, unsigned roles, bool of_lines,
                         bool is_gained)
{
    double sum = 0;
    for (unsigned i = 0; entry->hits && i < entry->hits->len; i++) {
        const Hit *hit = &g_array_index(entry->hits, Hit, i);
        if (is_such(pool, hit, roles, of_lines, is_gained))
            sum += 1.0 / clues_at(pool->clues, hit->clue)->commits;
    }
    return sum;
}

const Hit *entry_rarest_hit(const Pool *pool, const PoolEntry *entry, unsigned roles, bool of_lines,
                            bool is_gained)
{
    const Hit *rarest = NULL;
    for (unsigned i = 0; entry->hits && i < entry->hits->len; i++) {
        const Hit *hit = &g_array_index(entry->hits, Hit, i);
        if (is_such(pool, hit, roles, of_lines, is_gained) &&
            (!rarest || clues_at(pool->clues, hit->clue)->commits <
                            clues_at(pool->clues, rarest->clue)->commits))
            rarest = hit;
    }
    return rarest;
}

/* The commits that wrote the lines at and around a fix. */

#define SHOWN_LINES 20
#define MOST_CHAINS 24

/* A line this far from a hunk counts for a third. */
#define REACH 6.0
#define FARTHEST 30

/* Enough to keep such a commit in the pool. */
#define KEPT_CREDIT 0.01

static void credit(PoolEntry *entry, LineRole role, const SourceLine *line)
{
    if (!entry->lines[role])
        entry->lines[role] = g_array_new(false, false, sizeof(SourceLine));
    entry->is_in_block |= role == LINE_BLOCK;
    if (entry->wrote[role]++ < SHOWN_LINES)
        g_array_append_vals(entry->lines[role], line, 1);
}

typedef struct {
    Site *site;
    PoolEntry **writers; /* for each line, from 1; NULL for one that was not blamed */
} Blamed;

static bool blame_site(Pool *pool, Blamed *blamed, GError **error)
{
    const Site *site = blamed->site;
    g_autoptr(GArray) lines = g_array_new(false, false, sizeof(SourceLine));
    for (uint32_t line = 1; line <= site->side->blob->line_count; line++)
        if (site->roles[line])
            g_array_append_val(lines, ((SourceLine){ site->file, line }));
    if (!blame_lines(pool->repo, (SourceLine *)(void *)lines->data, lines->len, pool->job, error))
        return false;

    const SourceLine *origin = (const SourceLine *)(void *)lines->data;
    for (uint32_t line = 1; line <= site->side->blob->line_count; line++) {
        if (!site->roles[line])
            continue;
        PoolEntry *entry = blamed->writers[line] =
            pool_entry_for(pool, &origin->file.commit, error);
        if (!entry)
            return false;

        for (LineRole role = 0; role < LINE_ROLE_COUNT; role++) {
            pool->lines[role] += site_line_is(site, line, role);
            if (site_line_is(site, line, role))
                credit(entry, role, origin);
        }
        origin++;
    }
    return true;
}

static double pull_of(const Hunk *hunk, uint32_t line)
{
    uint32_t end = hunk->old_start + hunk->old_count;
    uint32_t distance = 0;
    if (line < hunk->old_start)
        distance = hunk->old_start - line;
    else if (line >= end)
        distance = line - end + 1;
    return exp(-(double)distance / REACH);
}

/* Each hunk has one vote, which the lines around it share by their distance. */
static bool weigh_hunk(const Blamed *blamed, const Hunk *hunk)
{
    uint32_t first = MAX(hunk->old_start, FARTHEST + 1) - FARTHEST;
    uint32_t last =
        MIN(hunk->old_start + hunk->old_count + FARTHEST, blamed->site->side->blob->line_count);
    double total = 0;
    for (uint32_t line = first; line <= last; line++)
        total += blamed->writers[line] ? pull_of(hunk, line) : 0;
    for (uint32_t line = first; line <= last; line++)
        if (blamed->writers[line])
            blamed->writers[line]->closeness += pull_of(hunk, line) / total;
    return total > 0;
}

static bool pool_blame(Pool *pool, GError **error)
{
    unsigned hunks = 0;
    for (unsigned i = 0; i < pool->clues->sites->len; i++) {
        Site *site = clues_site(pool->clues, i);
        g_autofree PoolEntry **writers = g_new0(PoolEntry *, site->side->blob->line_count + 1);
        Blamed blamed = { site, writers };
        if (!blame_site(pool, &blamed, error))
            return false;
        for (uint32_t at = 0; !site->is_aside && at < site->hunks->count; at++)
            hunks += weigh_hunk(&blamed, &site->hunks->items[at]);
    }
    for (unsigned i = 0; i < pool->entries->len; i++)
        pool_at(pool, i)->closeness /= MAX(hunks, 1);
    return true;
}

/* Evenly spread, if there are too many. */
static void start_chains(const Pool *pool, Trace *trace, LineRole role)
{
    unsigned seen = 0, stride = pool->lines[role] / MOST_CHAINS + 1;
    for (unsigned i = 0; i < pool->clues->sites->len; i++) {
        const Site *site = clues_site(pool->clues, i);
        for (uint32_t line = 1; line <= site->side->blob->line_count; line++)
            if (site_line_is(site, line, role) && seen++ % stride == 0 &&
                (role == LINE_REMOVED || !site_line_is(site, line, LINE_REMOVED)))
                chains_add(trace->chains, &(SourceLine){ site->file, line }, role != LINE_REMOVED);
    }
}

/* Blame has credited a commit that only laid out or moved the lines with what their authors did. */
static void hand_on_credit(Pool *pool, const Chains *chains)
{
    for (unsigned i = 0; i < chains->len; i++) {
        const Chain *chain = chains_at(chains, i);
        PoolEntry *author =
            g_hash_table_lookup(pool->by_commit, &chain_last_step(chain)->at.file.commit);
        for (unsigned at = 0; at + 1 < chain->steps->len; at++) {
            PoolEntry *mover =
                g_hash_table_lookup(pool->by_commit, &chain_step(chain, at)->at.file.commit);
            g_assert(mover && author); /* every step of every chain has its entry */
            if (!entry_only_passed(mover) || !author->origins)
                continue;
            author->closeness += mover->closeness / mover->skips;
            author->is_in_block |= mover->is_in_block;
        }
    }
    for (unsigned i = 0; i < pool->entries->len; i++) {
        PoolEntry *entry = pool_at(pool, i);
        entry->closeness *= entry_only_passed(entry) ? KEPT_CREDIT : 1;
        entry->is_in_block &= !entry_only_passed(entry);
    }
}

static bool pool_follow_chains(Pool *pool, Trace *trace, GError **error)
{
    start_chains(pool, trace, LINE_REMOVED);
    trace->changed = trace->chains->len;
    start_chains(pool, trace, LINE_ABOVE);
    pool->chains = trace->chains->len;
    if (!chains_walk(trace->chains, pool->repo, &trace->options.algorithm->skips, 1, pool->job,
                     error))
        return false;

    for (unsigned i = 0; i < trace->chains->len; i++) {
        const Chain *chain = chains_at(trace->chains, i);
        for (unsigned at = 0; at < chain->steps->len; at++) {
            const Step *step = chain_step(chain, at);
            PoolEntry *entry = pool_entry_for(pool, &step->at.file.commit, error);
            if (!entry)
                return false;
            entry->skips += step->skipped != NULL;
            entry->origins += !step->skipped;
            entry->has_moved |= step->link.kind == LINK_MOVED;
        }
    }
    hand_on_credit(pool, trace->chains);
    return true;
}

/* The commits that changed the fix's files or came shortly before it, searched for its clues. */

#define RECENT_COMMITS 150
#define RECENT_MESSAGES 1000
#define MOST_SEARCHED_FILES 40

/* How many changes of a file a hunk and its function are followed through. */
#define MOST_FOLLOWED 200

static void add_hits(Pool *pool, PoolEntry *entry, const FileChange *change, const Digest *digest)
{
    for (uint32_t i = 0; i < digest->gained + digest->lost; i++) {
        uint32_t place = idmap_get(pool->clues->places, digest->prints[i].hash);
        if (place == ID_NONE)
            continue;
        if (!entry->hits)
            entry->hits = g_array_new(false, false, sizeof(Hit));

        Hit hit = { place,
                    i < digest->gained,
                    { i < digest->gained ? change->new : change->old, digest->prints[i].line } };
        unsigned known = entry->searched->len > 1 ? 0 : entry->hits->len;
        while (known < entry->hits->len && g_array_index(entry->hits, Hit, known).clue != place)
            known++;

        /* What one file gains and another loses has only moved. */
        if (known == entry->hits->len) {
            clues_at(pool->clues, place)->commits++;
            g_array_append_val(entry->hits, hit);
        } else if (g_array_index(entry->hits, Hit, known).is_gained != hit.is_gained) {
            clues_at(pool->clues, place)->commits--;
            g_array_remove_index(entry->hits, known);
        }
    }
}

static const Digest *search(Pool *pool, PoolEntry *entry, const FileChange *change, GError **error)
{
    const Digest *digest = digest_between(pool->repo, &change->old.blob, &change->new.blob, error);
    if (!entry->searched)
        entry->searched = g_ptr_array_new();
    g_ptr_array_add(entry->searched, (char *)change->new.path);
    if (digest)
        add_hits(pool, entry, change, digest);
    return digest;
}

static void take_turn(unsigned *turn, unsigned number)
{
    g_assert(number > 0); /* 0 stands for no turn */
    *turn = *turn ? MIN(*turn, number) : number;
}

typedef struct {
    unsigned count; /* of the ranges that were touched */
    uint32_t line;  /* a new line at which one was, or 0 */
} Touch;

/* Moves @ranges to the old side of @hunks. */
static Touch follow_ranges(GArray *ranges, const Hunks *hunks)
{
    Touch touched = { 0 };
    for (unsigned i = ranges->len; i-- > 0;) {
        Range *range = &g_array_index(ranges, Range, i);
        Stretch start = hunks_stretch_at(hunks, range->first);
        if (start.is_added || start.end <= range->last)
            touched = (Touch){ touched.count + 1, start.is_added ? range->first : start.end };

        const Hunk *first = hunks_adding(hunks, range->first),
                   *last = hunks_adding(hunks, range->last);
        *range = (Range){ first ? first->old_start : hunks_old_line(hunks, range->first),
                          last ? last->old_start + last->old_count - 1
                               : hunks_old_line(hunks, range->last) };
        if (range->first > range->last || !range->first)
            g_array_remove_index_fast(ranges, i);
    }
    return touched;
}

typedef struct {
    FileChange change;
    PoolEntry *entry;
} Turn;

static int latest_first(const void *left, const void *right)
{
    const PoolEntry *a = ((const Turn *)left)->entry, *b = ((const Turn *)right)->entry;
    return COMPARE(b->gist->time, a->gist->time); /* the sort is stable, and the walk went back */
}

/* As "git log -L" does. Where branches interleave, the ranges are carried over by a diff. */
static bool follow_site(Pool *pool, const Site *site, const GArray *turns, GError **error)
{
    g_autoptr(GArray) functions = g_array_copy(site->functions);
    g_autoptr(GArray) spots = g_array_new(false, false, sizeof(Range));
    for (uint32_t i = 0; i < site->hunks->count; i++) {
        const Hunk *hunk = &site->hunks->items[i];
        Range spot = { MAX(hunk->old_start - !hunk->old_count, 1),
                       hunk->old_start + MAX(hunk->old_count, 1) - 1 };
        g_array_append_val(spots, spot);
    }

    Oid at = site->file.blob;
    unsigned spot_turns = 0, function_turns = 0;
    for (unsigned i = 0; i < MIN(turns->len, MOST_FOLLOWED) && (spots->len || functions->len);
         i++) {
        const Turn *turn = &g_array_index(turns, Turn, i);
        const Oid *blobs[] = { &at, &turn->change.new.blob, &turn->change.old.blob };
        for (int step = oid_equal(blobs[0], blobs[1]); step < 2; step++) {
            const Hunks *hunks =
                hunks_between(pool->repo, blobs[step + 1], blobs[step], DIFF_EXACT, error);
            if (!hunks)
                return false;
            Touch in_spot = follow_ranges(spots, hunks),
                  in_function = follow_ranges(functions, hunks);
            if (step == 0 || (!in_spot.count && !in_function.count))
                continue;
            if (in_function.count)
                take_turn(&turn->entry->function_turn, ++function_turns);
            if (in_spot.count)
                take_turn(&turn->entry->hunk_turn, ++spot_turns);
            turn->entry->spots += in_spot.count;
            turn->entry->touched =
                (SourceLine){ turn->change.new, in_spot.count ? in_spot.line : in_function.line };
        }
        at = turn->change.old.blob;
    }
    return true;
}

static bool search_site(Pool *pool, const Site *site, const GArray *turns, GError **error)
{
    for (unsigned i = 0; i < turns->len; i++) {
        const Turn *turn = &g_array_index(turns, Turn, i);
        PoolEntry *entry = turn->entry;

        const Digest *digest = job_step(pool->job, "Searching changes", i, turns->len, error)
                                   ? search(pool, entry, &turn->change, error)
                                   : NULL;
        if (!digest)
            return false;
        if (!entry->touched.line)
            entry->touched =
                (SourceLine){ turn->change.new, digest->gained ? digest->prints[0].line : 1 };
        entry->has_made_file |= !oid_is_set(&turn->change.old.blob);
        take_turn(&entry->file_turn, i + 1);
    }
    return follow_site(pool, site, turns, error);
}

static bool pool_read_histories(Pool *pool, GError **error)
{
    for (unsigned i = 0; i < pool->clues->sites->len; i++) {
        const Site *site = clues_site(pool->clues, i);
        if (site->is_aside)
            continue;
        g_autoptr(GArray) history = file_history(pool->repo, &site->file, pool->job, error);
        g_autoptr(GArray) turns = g_array_new(false, false, sizeof(Turn));
        for (unsigned at = 0; history && at < history->len; at++) {
            Turn turn = { g_array_index(history, FileChange, at) };
            turn.entry = pool_entry_for(pool, &turn.change.new.commit, error);
            if (!turn.entry)
                return false;
            g_array_append_val(turns, turn);
        }
        g_array_sort(turns, latest_first);
        if (!history || !search_site(pool, site, turns, error))
            return false;
    }
    return true;
}

bool pool_read_whole(Pool *pool, PoolEntry *entry, GError **error)
{
    if (entry->files || oid_is_set(&entry->gist->merged))
        return true;
    g_autoptr(GArray) changes = gist_changes(pool->repo, &entry->commit, pool->job, error);
    if (!changes)
        return false;

    entry->files = changes->len;
    for (unsigned i = 0; i < changes->len; i++) {
        const Change *change = &g_array_index(changes, Change, i);
        FileChange file = { { entry->gist->parent, change->old_path, change->old_blob },
                            { entry->commit, change_path(change), change->new_blob } };

        bool is_searched =
            entry->searched && g_ptr_array_find(entry->searched, file.new.path, NULL);
        if (changes->len <= MOST_SEARCHED_FILES && !is_searched &&
            !change_is_passed_over(pool->repo, change, pool->job) &&
            (!job_check(pool->job, error) || !search(pool, entry, &file, error)))
            return false;
    }
    return true;
}

static PoolEntry *take_latest(GPtrArray *front)
{
    unsigned latest = 0;
    for (unsigned i = 1; i < front->len; i++)
        if (((PoolEntry *)front->pdata[i])->gist->time >
            ((PoolEntry *)front->pdata[latest])->gist->time)
            latest = i;
    return g_ptr_array_steal_index(front, latest);
}

static bool reach(Pool *pool, const Oid *commit, GPtrArray *front, GError **error)
{
    PoolEntry *entry = oid_is_set(commit) ? pool_entry_for(pool, commit, error) : NULL;
    if (entry && !entry->history_turn && !g_ptr_array_find(front, entry, NULL))
        g_ptr_array_add(front, entry);
    return entry || !oid_is_set(commit);
}

static bool pool_read_recent(Pool *pool, GError **error)
{
    g_autoptr(GPtrArray) front = g_ptr_array_new();
    if (!reach(pool, &pool->clues->parent, front, error))
        return false;

    for (unsigned turn = 1; front->len && turn <= RECENT_MESSAGES;) {
        PoolEntry *entry = take_latest(front);
        entry->history_turn = turn;
        turn += !oid_is_set(&entry->gist->merged);
        if ((entry->history_turn <= RECENT_COMMITS && !pool_read_whole(pool, entry, error)) ||
            !reach(pool, &entry->gist->parent, front, error) ||
            !reach(pool, &entry->gist->merged, front, error))
            return false;
    }
    return true;
}

/* The commits of the fix's own branch. */

/* For a fix this much older than the trunk's tip, a batch would walk all history again and again.
 */
#define BRANCH_SECONDS (INT64_C(30) * 86400)

static bool mark_on_branch(const Commit *commit, void *data, GError **error G_GNUC_UNUSED)
{
    PoolEntry *entry = g_hash_table_lookup(((Pool *)data)->by_commit, &commit->oid);
    if (entry)
        entry->is_on_branch = true;
    return true;
}

static bool pool_read_branch(Pool *pool, GError **error)
{
    CommitRange branch = { .tip = pool->clues->parent };
    const char *trunk = pool->fix->time > pool->fix->author_time ? repo_trunk(pool->repo) : NULL;
    if (!trunk)
        return true;
    const Gist *tip = repo_resolve(pool->repo, trunk, &branch.base, error)
                          ? gist_of(pool->repo, &branch.base, error)
                          : NULL;
    return tip && (tip->time - pool->fix->time > BRANCH_SECONDS ||
                   walk_commits(pool->repo, &branch, mark_on_branch, pool, pool->job, error));
}

/* What the entries' messages have in common with the fix, and what they say of one another. */

/* A word of a subject counts for this many of a body. */
#define SUBJECT_WORTH 2

/* Keeps a message of a few words from matching wholly by chance. */
#define LEAST_WORDS 20
#define LEAST_SUBJECT_WORDS 2

/* A citation of this age counts for half; and one from outside the fix's files for this part. */
#define CITATION_SECONDS (30 * 86400.0)
#define FOREIGN_CITATION 0.3

/* The square of each stem's inverse frequency among the messages of @entries. */
static void weigh_stems(const GPtrArray *entries, Stems *stems)
{
    g_assert(stems->weights);
    for (unsigned i = 0; i < entries->len; i++) {
        const Gist *gist = ((const PoolEntry *)entries->pdata[i])->gist;
        for (uint32_t at = 0; at < gist->word_count; at++) {
            uint32_t place = idmap_get(stems->places, gist->words[at]);
            if (place != ID_NONE)
                g_array_index(stems->weights, double, place)++;
        }
    }
    for (unsigned i = 0; i < stems->weights->len; i++) {
        double count = g_array_index(stems->weights, double, i);
        g_array_index(stems->weights, double, i) =
            count > 0 ? pow(log((entries->len + 1) / count), 2) : 0;
    }
}

static double sum_over(const Stems *stems, const uint32_t *words, uint32_t count)
{
    double sum = 0;
    for (uint32_t i = 0; i < count; i++)
        sum += stems_weight(stems, words[i]);
    return sum;
}

static double overlap(const Stems *stems, const Gist *gist)
{
    double sum = sum_over(stems, gist->words, gist->word_count) +
                 (SUBJECT_WORTH - 1) * sum_over(stems, gist->words, gist->subject_words);
    return sum / sqrt(gist->word_count + LEAST_WORDS);
}

static Stems stems_of_fix(const Pool *pool, const GPtrArray *among)
{
    Stems stems = stems_new();
    for (uint32_t i = 0; i < pool->fix->word_count; i++)
        stems_add(&stems, pool->fix->words[i]);
    weigh_stems(among, &stems);
    return stems;
}

static void compare_messages(Pool *pool)
{
    const Gist *fix = pool->fix;
    Stems *stems = &pool->stems;
    *stems = stems_of_fix(pool, pool->entries);
    for (uint32_t i = 0; i < fix->subject_words; i++)
        g_array_index(stems->weights, double, i) *= SUBJECT_WORTH;

    double norm = sqrt(1 + sum_over(stems, fix->words, fix->word_count));
    for (unsigned i = 0; i < pool->entries->len; i++) {
        PoolEntry *entry = pool_at(pool, i);
        const Gist *gist = entry->gist;
        entry->words = overlap(stems, gist) / norm;
        entry->subject_words = sum_over(stems, gist->words, gist->subject_words) / norm /
                               sqrt(gist->subject_words + LEAST_SUBJECT_WORDS);
    }
}

/* A driver's name is rare in a project, yet tells none of the driver's commits from another. */
static void compare_within_files(Pool *pool)
{
    g_autoptr(GPtrArray) local = g_ptr_array_new();
    for (unsigned i = 0; i < pool->entries->len; i++)
        if (pool_at(pool, i)->file_turn)
            g_ptr_array_add(local, pool_at(pool, i));

    Stems stems = stems_of_fix(pool, local);
    for (unsigned i = 0; i < stems.weights->len; i++) {
        double *weight = &g_array_index(stems.weights, double, i);
        *weight = sqrt(*weight * g_array_index(pool->stems.weights, double, i));
    }
    for (unsigned i = 0; i < pool->entries->len; i++)
        pool_at(pool, i)->local_words = overlap(&stems, pool_at(pool, i)->gist);
    stems_clear(&stems);
}

static void compare_with_code(Pool *pool)
{
    Stems stems = stems_new();
    uint32_t stem;
    for (unsigned i = 0; i < pool->clues->all->len; i++) {
        const Clue *clue = clues_at(pool->clues, i);
        bool counts = clue->name && clue->roles & (CLUES(LOST) | CLUES(GAINED));
        Slice rest = slice_of(counts ? clue->name : ""), word;
        while (stem_next(&rest, &word, &stem))
            stems_add(&stems, stem);
    }
    weigh_stems(pool->entries, &stems);
    for (unsigned i = 0; i < pool->entries->len; i++)
        pool_at(pool, i)->code_words = overlap(&stems, pool_at(pool, i)->gist);
    stems_clear(&stems);
}

/* A commit that has just needed one fix often needs another. Only the fix's ancestors are heard. */
static void count_citations(Pool *pool)
{
    g_autoptr(IdMap) places = idmap_new();
    for (unsigned i = 0; i < pool->entries->len; i++)
        idmap_set(places, gist_key_of(&pool_at(pool, i)->commit), i);

    for (unsigned i = 0; i < pool->entries->len; i++) {
        const PoolEntry *citing = pool_at(pool, i);
        double age = fmax(0, (double)(pool->fix->time - citing->gist->time));
        for (size_t at = 0; at < MOST_CITED && citing->gist->cited[at]; at++) {
            uint32_t place = idmap_get(places, citing->gist->cited[at]);
            PoolEntry *entry = place == ID_NONE ? NULL : pool_at(pool, place);
            if (!entry)
                continue;
            entry->citations +=
                (citing->file_turn ? 1 : FOREIGN_CITATION) / (1 + age / CITATION_SECONDS);
            if (!entry->cited_by || entry->cited_by->gist->time < citing->gist->time)
                entry->cited_by = citing;
        }
    }
}

static void pool_compare_words(Pool *pool)
{
    compare_messages(pool);
    compare_within_files(pool);
    compare_with_code(pool);
    count_citations(pool);
}

Pool *pool_gather(Repo *repo, Clues *clues, Trace *trace, Job *job, GError **error)
{
    g_autoptr(Pool) pool = g_new(Pool, 1);
    *pool = (Pool){ repo,
                    job,
                    clues,
                    gist_of(repo, &trace->fix, error),
                    g_ptr_array_new_with_free_func(entry_free),
                    oid_table_new(NULL, NULL) };
    if (!pool->fix || !pool_blame(pool, error) || !pool_follow_chains(pool, trace, error) ||
        !pool_read_histories(pool, error) || !pool_read_recent(pool, error) ||
        !pool_read_branch(pool, error))
        return NULL;

    pool_compare_words(pool);
    return g_steal_pointer(&pool);
}
