#include "investigation/line_votes.h"

#include "base/count.h"
#include "git/blob.h"
#include "git/tree.h"
#include "source/definition.h"

#define MOST_LINES 400

/* Outside a function, a line speaks for this many on each side. */
#define AROUND 3

/* Of a vote for a line, the part that stays with that very line. */
#define LINE_PART 0.5

/* A commit that moved a line may have broken it by that, so it gets this part beside its author. */
#define MOVER_PART 0.25

const SkipRules skip_cosmetic = {
    .changes = LINKS(WHITE_SPACE) | LINKS(COMMENT) | LINKS(MOVED) | LINKS_BY_TOKENS,
    .ignored_commits = true,
};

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

static bool start_vote(Repo *repo, const Oid *bad, const Vote *vote, Chains *chains,
                       unsigned *absent, GError **error)
{
    FileVersion file;
    g_autoptr(GError) cause = NULL;
    g_autoptr(Blob) blob = tree_file_at(repo, bad, vote->path, &file, &cause)
                               ? blob_load(repo, &file.blob, &cause)
                               : NULL;
    if (blob && !blob->is_binary)
        start_chains(chains, vote, &file, blob);
    *absent += !blob;
    return blob || error_is(cause, ERROR_NOT_FOUND) || error_pass(error, &cause);
}

/* What one commit gets of one vote. */
typedef struct {
    Oid commit;
    double weight;
    unsigned lines;
    bool has_written;
} Share;

/* The entry of @size bytes for @commit, which is made if there is none. */
static void *entry_for(GHashTable *table, const Oid *commit, size_t size)
{
    Oid *entry = g_hash_table_lookup(table, commit);
    if (!entry) {
        entry = g_malloc0(size);
        *entry = *commit;
        g_hash_table_insert(table, entry, entry);
    }
    return entry;
}

static void share_chain(const Chain *chain, double weight, GHashTable *shares)
{
    for (unsigned i = 0; i < chain->steps->len; i++) {
        const Step *step = chain_step(chain, i);
        if (step->skipped && step->link.kind != LINK_MOVED)
            continue;
        Share *share = entry_for(shares, &step->at.file.commit, sizeof(Share));
        share->weight += step->skipped ? MOVER_PART * weight : weight;
        share->has_written |= !step->skipped;
        share->lines++;
    }
}

static char *tell_share(const Share *share, const VoteLines *span)
{
    const Vote *vote = span->vote;
    g_autofree char *lines = count_of_lines(share->lines, span->end - span->first);
    g_autofree char *place =
        vote->line ? g_strdup_printf("at %s:%u, which the log names", vote->path, vote->line)
                   : g_strdup_printf("of %s", vote->function);
    return g_strdup_printf("%s %s %s", share->has_written ? "wrote" : "moved", lines, place);
}

static void share_vote(GHashTable *counted, const VoteLines *span, const Chains *chains,
                       double total)
{
    g_autoptr(GHashTable) shares = oid_table_new(NULL, g_free);
    const Vote *vote = span->vote;
    double spread = vote->line ? 1 - LINE_PART : 1;
    for (unsigned i = span->first; i < span->end; i++) {
        const Chain *chain = chains_at(chains, i);
        double part =
            spread / (span->end - span->first) + (chain->start.line == vote->line ? LINE_PART : 0);
        share_chain(chain, vote->weight / total * part, shares);
    }

    GHashTableIter all;
    g_hash_table_iter_init(&all, shares);
    for (void *value; g_hash_table_iter_next(&all, NULL, &value);) {
        const Share *share = value;
        LineVotes *votes = entry_for(counted, &share->commit, sizeof(LineVotes));
        votes->share += share->weight;
        if (share->weight <= votes->from_best)
            continue;
        votes->from_best = share->weight;
        g_free(votes->reason);
        votes->reason = tell_share(share, span);
    }
}

static void line_votes_free(void *votes)
{
    g_free(((LineVotes *)votes)->reason);
    g_free(votes);
}

GHashTable *line_votes_count(Repo *repo, const Oid *bad, const GArray *votes, unsigned *absent,
                             Job *job, GError **error)
{
    g_autoptr(GArray) chains = chains_new();
    g_autofree VoteLines *spans = g_new(VoteLines, votes->len);
    double total = 0;
    *absent = 0;
    for (unsigned i = 0; i < votes->len; i++) {
        spans[i] = (VoteLines){ &g_array_index(votes, Vote, i), chains->len, 0 };
        total += spans[i].vote->weight;
        if (!start_vote(repo, bad, spans[i].vote, chains, absent, error))
            return NULL;
        spans[i].end = chains->len;
    }
    if (!chains_walk(chains, repo, &skip_cosmetic, 1, job, error))
        return NULL;

    GHashTable *counted = oid_table_new(NULL, line_votes_free);
    for (unsigned i = 0; i < votes->len; i++)
        share_vote(counted, &spans[i], chains, total);
    return counted;
}
