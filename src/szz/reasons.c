#include "szz/reasons.h"

#include "base/text.h"
#include "szz/candidates.h"
#include "szz/digest.h"
#include "szz/features.h"

/* A name that more commits than this gained or lost is not worth a mention. */
#define RARE_COMMITS 5

#define SHOWN_WORDS 3
#define LEAST_WORDS_SHARE 0.4
#define LEAST_CITATIONS 0.1

typedef struct {
    const Pool *pool;
    const Lead *lead;
    const Trace *trace;
    Candidate *candidate;
} Plea;

static void add_lines(GArray *lines, const Lead *lead, LineRole role)
{
    g_array_append_vals(lines, lead->lines[role]->data, lead->lines[role]->len);
}

static void add_origins(const Plea *plea, GArray *lines)
{
    for (unsigned i = 0; i < plea->candidate->chains->len; i++) {
        const Chain *chain =
            chains_at(plea->trace->chains, g_array_index(plea->candidate->chains, unsigned, i));
        g_array_append_val(lines, chain_last_step(chain)->at);
    }
}

static void tell_changed_lines(const Plea *plea)
{
    const Lead *lead = plea->lead;
    Candidate *candidate = plea->candidate;
    unsigned own = lead->wrote[LINE_REMOVED], all = plea->pool->lines[LINE_REMOVED];
    const char *verb = lead_only_passed(lead) ? "only laid out or moved" : "wrote";
    if (own && all == 1)
        add_lines(reasons_add(candidate->reasons, "%s the line that the fix changed", verb), lead,
                  LINE_REMOVED);
    else if (own)
        add_lines(reasons_add(candidate->reasons, "%s %u of the %u lines that the fix changed",
                              verb, own, all),
                  lead, LINE_REMOVED);
    else if (candidate->skipped->len)
        add_origins(plea, reasons_add(candidate->reasons, "first wrote a line that the fix %s",
                                      candidate->near < candidate->chains->len ? "changed"
                                                                               : "added below"));
    candidate_explain_skips(candidate);
}

static void tell_other_lines(const Plea *plea)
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
    for (size_t i = 0; i < G_N_ELEMENTS(places) && !plea->candidate->reasons->len; i++) {
        unsigned count = plea->lead->wrote[places[i].role];
        if (count)
            add_lines(reasons_add(plea->candidate->reasons, "wrote %u line%s %s", count,
                                  text_plural(count), places[i].place),
                      plea->lead, places[i].role);
    }

    const Lead *lead = plea->lead;
    if (!plea->candidate->reasons->len && (lead->hunk_turn || lead->function_turn))
        g_array_append_val(reasons_add(plea->candidate->reasons, "once changed %s",
                                       lead->hunk_turn ? "the place of the fix"
                                                       : "a function that the fix changed"),
                           lead->touched);
}

static const Hit *rare_hit(const Plea *plea, unsigned roles, bool of_lines, bool is_gained)
{
    const Hit *hit = lead_rarest_hit(plea->pool, plea->lead, roles, of_lines, is_gained);
    const Clue *clue = hit ? clues_at(plea->pool->clues, hit->clue) : NULL;
    return clue && clue->commits <= RARE_COMMITS &&
                   (!clue->name || name_stands_out(slice_of(clue->name)))
               ? hit
               : NULL;
}

static void tell_name(const Plea *plea, const Hit *hit)
{
    const Clue *clue = clues_at(plea->pool->clues, hit->clue);
    const char *whose = clue->roles & CLUES(GAINED)   ? "which the fix adds"
                        : clue->roles & CLUES(LOST)   ? "which the fix removes"
                        : clue->roles & CLUES_CHANGED ? "which the changed lines have"
                                                      : "which the fix's message names";
    g_array_append_val(reasons_add(plea->candidate->reasons, "%s %s, %s",
                                   hit->is_gained ? "added" : "removed", clue->name, whose),
                       hit->at);
}

static void tell_clues(const Plea *plea)
{
    const Hit *restored = rare_hit(plea, CLUES(GAINED), true, false);
    const Hit *brought = rare_hit(plea, CLUES_CHANGED | CLUES(MESSAGE), false, true);
    const Hit *dropped = rare_hit(plea, CLUES_CHANGED | CLUES(MESSAGE), false, false);
    if (restored && g_ptr_array_find(plea->pool->clues->paths, restored->at.file.path, NULL))
        g_array_append_val(
            reasons_add(plea->candidate->reasons, "removed a line that the fix puts back"),
            restored->at);
    else if (restored)
        g_array_append_val(reasons_add(plea->candidate->reasons,
                                       "removed from %s a line that the fix adds",
                                       restored->at.file.path),
                           restored->at);
    if (brought)
        tell_name(plea, brought);
    else if (dropped && !restored)
        tell_name(plea, dropped);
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
    static const char *const plain[] = { "the",  "and",  "for", "not", "that", "this",  "with",
                                         "from", "when", "was", "are", "but",  "which", "has",
                                         "have", "can",  "now", "its", "also", NULL };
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

static void tell_words(const Plea *plea)
{
    g_autoptr(GArray) shared = g_array_new(false, false, sizeof(Shared));
    g_autoptr(IdMap) seen = idmap_new();
    uint32_t stem;
    for (Slice rest = slice_of(plea->pool->clues->message), word; stem_next(&rest, &word, &stem);) {
        if (idmap_get(seen, stem) == ID_NONE && is_worth_showing(word) &&
            has_stem(plea->lead->gist, stem))
            g_array_append_val(shared, ((Shared){ word, stems_weight(&plea->pool->stems, stem) }));
        idmap_set(seen, stem, 0);
    }
    g_array_sort(shared, rarest_first);

    g_autoptr(GString) list = g_string_new(NULL);
    for (unsigned i = 0; i < MIN(shared->len, SHOWN_WORDS); i++)
        slice_append(g_string_append(list, i ? ", " : ""), g_array_index(shared, Shared, i).word);
    if (list->len)
        reasons_add(plea->candidate->reasons, "both messages say: %s", list->str);
}

static void tell_history(const Plea *plea)
{
    const Lead *lead = plea->lead;
    if (lead->file_turn == 1)
        g_array_append_val(reasons_add(plea->candidate->reasons, "the latest change to %s",
                                       lead->touched.file.path),
                           lead->touched);
    else if (lead->file_turn)
        g_array_append_val(reasons_add(plea->candidate->reasons,
                                       "change %u back from the fix in %s", lead->file_turn,
                                       lead->touched.file.path),
                           lead->touched);
    else if (lead->history_turn)
        reasons_add(plea->candidate->reasons, "%u commit%s before the fix", lead->history_turn,
                    text_plural(lead->history_turn));
    else
        reasons_add(plea->candidate->reasons,
                    "changed a file that the fix changed, or one that its lines came from");
}

void reasons_give(const Pool *pool, const Lead *lead, const Trace *trace, Candidate *candidate)
{
    Plea plea = { pool, lead, trace, candidate };
    tell_changed_lines(&plea);
    tell_other_lines(&plea);
    tell_clues(&plea);
    if (candidate->features[FEATURE_WORDS] >= LEAST_WORDS_SHARE)
        tell_words(&plea);
    if (lead->citations >= LEAST_CITATIONS)
        reasons_add(candidate->reasons, "the earlier commit %s cites it",
                    oid_short(&lead->cited_by->commit).text);
    if (!candidate->reasons->len || lead->file_turn == 1)
        tell_history(&plea);
    candidate_explain_boundary(trace, candidate);
}
