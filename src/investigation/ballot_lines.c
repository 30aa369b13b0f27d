/* Each vote is shared among the commits that wrote the lines of its function. */
#include "investigation/ballot.h"

#include "git/blob.h"
#include "git/tree.h"
#include "source/definition.h"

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
} Poll;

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

static bool open_poll(Ballot *ballot, const Vote *vote, Chains *chains, GError **error)
{
    FileVersion file;
    g_autoptr(GError) cause = NULL;
    g_autoptr(Blob) blob =
        tree_file_at(ballot->repo, &ballot->question->range.tip, vote->path, &file, &cause)
            ? blob_load(ballot->repo, &file.blob, &cause)
            : NULL;
    if (blob && !blob->is_binary)
        start_chains(chains, vote, &file, blob);
    ballot->absent += !blob;
    return blob || error_is(cause, ERROR_NOT_FOUND) || error_pass(error, &cause);
}

typedef struct {
    double weight;
    GArray *lines;
    bool has_written;
} Tally;

static void tally_free(void *data)
{
    g_array_unref(((Tally *)data)->lines);
    g_free(data);
}

static void tally_chain(const Ballot *ballot, const Chain *chain, double weight,
                        GHashTable *tallies)
{
    for (unsigned i = 0; i < chain->steps->len; i++) {
        const Step *step = chain_step(chain, i);
        Entrant *entrant = g_hash_table_lookup(ballot->by_commit, &step->at.file.commit);
        if (!entrant || (step->skipped && step->link.kind != LINK_MOVED))
            continue;

        Tally *tally = g_hash_table_lookup(tallies, entrant);
        if (!tally) {
            tally = g_memdup2(&(Tally){ 0, g_array_new(false, false, sizeof(SourceLine)) },
                              sizeof *tally);
            g_hash_table_insert(tallies, entrant, tally);
        }
        tally->weight += step->skipped ? MOVER_PART * weight : weight;
        tally->has_written |= !step->skipped;
        g_array_append_val(tally->lines, step->at);
    }
}

static void close_poll(const Ballot *ballot, const Poll *poll, const Chains *chains)
{
    g_autoptr(GHashTable) tallies = g_hash_table_new_full(NULL, NULL, NULL, tally_free);
    const Vote *vote = poll->vote;
    double whole = vote->weight / ballot->total, spread = vote->line ? 1 - LINE_PART : 1;
    for (unsigned i = poll->first; i < poll->end; i++) {
        const Chain *chain = chains_at(chains, i);
        double part =
            spread / (poll->end - poll->first) + (chain->start.line == vote->line ? LINE_PART : 0);
        tally_chain(ballot, chain, whole * part, tallies);
    }

    GHashTableIter all;
    g_hash_table_iter_init(&all, tallies);
    for (void *key, *value; g_hash_table_iter_next(&all, &key, &value);) {
        Entrant *entrant = key;
        const Tally *tally = value;
        entrant->lines += tally->weight;
        if (tally->weight <= entrant->from_best)
            continue;
        entrant->best = vote;
        entrant->only_moved = !tally->has_written;
        entrant->from_best = tally->weight;
        entrant->best_lines = tally->lines->len;
        entrant->best_size = poll->end - poll->first;
        g_clear_pointer(&entrant->written, g_array_unref);
        entrant->written =
            g_array_set_size(g_array_ref(tally->lines), MIN(tally->lines->len, SHOWN_LINES));
    }
}

bool ballot_count_lines(Ballot *ballot, GError **error)
{
    const GArray *votes = ballot->question->votes;
    g_autoptr(GArray) chains = chains_new();
    g_autofree Poll *polls = g_new(Poll, votes->len);
    for (unsigned i = 0; i < votes->len; i++) {
        polls[i] = (Poll){ &g_array_index(votes, Vote, i), chains->len, 0 };
        ballot->total += polls[i].vote->weight;
        if (!open_poll(ballot, polls[i].vote, chains, error))
            return false;
        polls[i].end = chains->len;
    }

    if (!chains_walk(chains, ballot->repo, &skip_cosmetic, 1, ballot->job, error))
        return false;
    for (unsigned i = 0; i < votes->len; i++)
        close_poll(ballot, &polls[i], chains);
    return true;
}
