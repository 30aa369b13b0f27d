#include "szz/ranker_reasons.h"

#include "base/count.h"
#include "base/idmap.h"
#include "base/text.h"
#include "szz/candidates.h"
#include "szz/digest.h"
#include "szz/features.h"
#include "szz/stems.h"

/* A name that more commits than this gained or lost is not worth a mention. */
#define RARE_COMMITS 5

/* A name this long is hardly a keyword or a plain word. */
#define TELLING_NAME_BYTES 12

#define SHOWN_WORDS 3
#define LEAST_TOKENS_SHARE 0.5
#define LEAST_WORDS_SHARE 0.4
#define LEAST_CITATIONS 0.1

typedef struct {
    const Pool *pool;
    const PoolEntry *entry;
    const Trace *trace;
    Candidate *candidate;
    GArray *reasons; /* the candidate's */
} Explainer;

static void add_lines(GArray *lines, const PoolEntry *entry, LineRole role)
{
    g_array_append_vals(lines, entry->lines[role]->data, entry->lines[role]->len);
}

static void add_origins(const Explainer *self, GArray *lines)
{
    for (unsigned i = 0; i < self->candidate->chains->len; i++) {
        const Chain *chain =
            chains_at(self->trace->chains, g_array_index(self->candidate->chains, unsigned, i));
        g_array_append_val(lines, chain_last_step(chain)->at);
    }
}

static void tell_changed_lines(const Explainer *self)
{
    const PoolEntry *entry = self->entry;
    Candidate *candidate = self->candidate;
    unsigned own = entry->wrote[LINE_REMOVED], all = self->pool->lines[LINE_REMOVED];
    const char *verb = entry_only_passed(entry) ? "only reformatted or moved" : "wrote";
    g_autofree char *part = all == 1 ? g_strdup("the line") : count_of_lines(own, all);
    if (own)
        add_lines(reasons_add(candidate->reasons, "%s %s that the fix changed", verb, part), entry,
                  LINE_REMOVED);
    else if (candidate->skipped->len)
        add_origins(self, reasons_add(candidate->reasons, "first wrote a line that the fix %s",
                                      candidate->near < candidate->chains->len ? "changed"
                                                                               : "added below"));
    else if (candidate->features[FEATURE_TOKENS] >= LEAST_TOKENS_SHARE && entry->pair_at.line)
        g_array_append_val(
            reasons_add(candidate->reasons, "wrote the part of a line that the fix changed"),
            entry->pair_at);
    candidate_explain_skips(candidate);
}

static void tell_other_lines(const Explainer *self)
{
    static const struct {
        LineRole role;
        const char *place;
    } places[] = {
        { LINE_ABOVE, "of the code just above what the fix added" },
        { LINE_NEAR, "beside the fix" },
        { LINE_BLOCK, "of a block that the fix changed" },
        { LINE_FUNCTION, "of a function that the fix changed" },
        { LINE_NAMED, "of a function that the fix's message names" },
        { LINE_CALLED, "of a function that the changed lines call" },
        { LINE_ASIDE, "where the fix changed a test or a document" },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(places) && !self->reasons->len; i++) {
        unsigned count = self->entry->wrote[places[i].role];
        if (count)
            add_lines(reasons_add(self->reasons, "wrote %u line%s %s", count, text_plural(count),
                                  places[i].place),
                      self->entry, places[i].role);
    }

    const PoolEntry *entry = self->entry;
    if (!self->reasons->len && (entry->hunk_turn || entry->function_turn))
        g_array_append_val(reasons_add(self->reasons, "once changed %s",
                                       entry->hunk_turn ? "the lines at the fix"
                                                        : "a function that the fix changed"),
                           entry->touched);
}

static const Hit *rare_hit(const Explainer *self, unsigned roles, bool of_lines, bool is_gained)
{
    const Hit *hit = entry_rarest_hit(self->pool, self->entry, roles, of_lines, is_gained);
    const Clue *clue = hit ? clues_at(self->pool->clues, hit->clue) : NULL;
    return clue && clue->commits <= RARE_COMMITS &&
                   (!clue->name || name_stands_out(slice_of(clue->name)) ||
                    strlen(clue->name) >= TELLING_NAME_BYTES)
               ? hit
               : NULL;
}

static void tell_name(const Explainer *self, const Hit *hit)
{
    const Clue *clue = clues_at(self->pool->clues, hit->clue);
    const char *whose = "which the fix's message names";
    if (clue->roles & CLUES(GAINED))
        whose = "which the fix adds";
    else if (clue->roles & CLUES(LOST))
        whose = "which the fix removes";
    else if (clue->roles & CLUES_CHANGED)
        whose = "which the changed lines use";
    g_array_append_val(reasons_add(self->reasons, "%s %s, %s", hit->is_gained ? "added" : "removed",
                                   clue->name, whose),
                       hit->at);
}

static void tell_clues(const Explainer *self)
{
    const Hit *restored = rare_hit(self, CLUES(GAINED), true, false);
    const Hit *brought = rare_hit(self, CLUES_CHANGED | CLUES(MESSAGE), false, true);
    const Hit *dropped = rare_hit(self, CLUES_CHANGED | CLUES(MESSAGE), false, false);
    if (restored && g_ptr_array_find(self->pool->clues->paths, restored->at.file.path, NULL))
        g_array_append_val(reasons_add(self->reasons, "removed a line that the fix puts back"),
                           restored->at);
    else if (restored)
        g_array_append_val(reasons_add(self->reasons, "removed from %s a line that the fix adds",
                                       restored->at.file.path),
                           restored->at);
    if (brought)
        tell_name(self, brought);
    else if (dropped && !restored)
        tell_name(self, dropped);
}

static void tell_named_function(const Explainer *self)
{
    const GArray *visits = self->entry->visits;
    for (unsigned i = 0; visits && i < visits->len; i++) {
        const Hit *visit = &g_array_index(visits, Hit, i);
        const Clue *clue = clues_at(self->pool->clues, visit->clue);
        if (clue->roles & CLUES(MESSAGE) && name_stands_out(slice_of(clue->name))) {
            g_array_append_val(
                reasons_add(self->reasons, "changed %s, which the fix's message names", clue->name),
                visit->at);
            return;
        }
    }
}

static bool has_stem(const Gist *gist, uint32_t stem)
{
    for (uint32_t i = 0; i < gist->word_count; i++)
        if (gist->words[i] == stem)
            return true;
    return false;
}

/* In a short history, even these can be rare. */
static bool is_worth_showing(Slice word)
{
    static const char *const plain[] = { "the",   "and",  "for",   "not",   "that", "this",
                                         "with",  "from", "when",  "was",   "are",  "but",
                                         "which", "has",  "have",  "can",   "now",  "its",
                                         "also",  "fix",  "fixes", "fixed", NULL };
    g_autofree char *lower = g_ascii_strdown(word.data, (gssize)word.len);
    return word.len > 2 && !g_strv_contains(plain, lower);
}

typedef struct {
    Slice word;
    double weight;
} Shared;

static int rarest_first(const void *left, const void *right)
{
    return COMPARE(((const Shared *)right)->weight, ((const Shared *)left)->weight);
}

static void tell_words(const Explainer *self)
{
    g_autoptr(GArray) shared = g_array_new(false, false, sizeof(Shared));
    g_autoptr(IdMap) seen = idmap_new();
    uint32_t stem;
    for (Slice rest = slice_of(self->pool->clues->message), word; stem_next(&rest, &word, &stem);) {
        if (idmap_get(seen, stem) == ID_NONE && is_worth_showing(word) &&
            has_stem(self->entry->gist, stem))
            g_array_append_val(shared, ((Shared){ word, pool_stem_weight(self->pool, stem) }));
        idmap_set(seen, stem, 0);
    }
    g_array_sort(shared, rarest_first);

    g_autoptr(GString) list = g_string_new(NULL);
    for (unsigned i = 0; i < MIN(shared->len, SHOWN_WORDS); i++)
        slice_append(g_string_append(list, i ? ", " : ""), g_array_index(shared, Shared, i).word);
    if (list->len)
        reasons_add(self->reasons, "both messages mention: %s", list->str);
}

static void tell_history(const Explainer *self)
{
    const PoolEntry *entry = self->entry;
    if (entry->file_turn == 1)
        g_array_append_val(
            reasons_add(self->reasons, "the latest change to %s", entry->touched.file.path),
            entry->touched);
    else if (entry->file_turn)
        g_array_append_val(reasons_add(self->reasons, "%u changes before the fix in %s",
                                       entry->file_turn, entry->touched.file.path),
                           entry->touched);
    else if (entry->history_turn)
        reasons_add(self->reasons, "%u commit%s before the fix", entry->history_turn,
                    text_plural(entry->history_turn));
    else
        reasons_add(self->reasons,
                    "changed a file that the fix changed, or one that its lines came from");
}

void reasons_give(const Pool *pool, const PoolEntry *entry, const Trace *trace,
                  Candidate *candidate)
{
    Explainer self = { pool, entry, trace, candidate, candidate->reasons };
    g_assert(oid_equal(&entry->commit, &candidate->commit));
    tell_changed_lines(&self);
    tell_other_lines(&self);
    tell_clues(&self);
    if (candidate->features[FEATURE_AWAY] > 0)
        tell_named_function(&self);
    if (candidate->features[FEATURE_WORDS] >= LEAST_WORDS_SHARE)
        tell_words(&self);
    if (entry->citations >= LEAST_CITATIONS)
        reasons_add(candidate->reasons, "the earlier commit %s cites it",
                    oid_short(&entry->cited_by->commit).text);
    if (!candidate->reasons->len || entry->file_turn == 1)
        tell_history(&self);
    g_assert(candidate->reasons->len > 0);
    candidate_explain_boundary(trace, candidate);
}
