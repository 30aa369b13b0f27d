#include "investigation/suspect_places.h"

#include "investigation/parsed_file.h"
#include "szz/candidates.h"

#include <math.h>

#define SHOWN_DIFF_LINES 6
#define SHOWN_REASON_LINES 20
#define LISTED_FUNCTIONS 20

/* Of the functions' weight, what goes by the spectrum alone, for a fault that no change shows. */
#define SPECTRUM_SHARE 0.05

GArray *part_reasons(const ScoredPart *part)
{
    GArray *reasons = measures_explain(&part->measures);
    if (!reasons->len && part->path)
        reasons_add(reasons, "changed %s", part->path);
    if (!reasons->len || !part->has_hunk)
        return reasons;

    const Change *change = &part->change;
    SourceLine at = { { part->commit, change->new_path, change->new_blob }, part->line };
    uint32_t end = part->hunk.new_start + part->hunk.new_count;
    if (!part->hunk.new_count) {
        at = (SourceLine){ { part->parent, change->old_path, change->old_blob },
                           part->hunk.old_start };
        end = part->hunk.old_start + part->hunk.old_count;
    }
    for (GArray *lines = g_array_index(reasons, Reason, 0).lines;
         at.line < end && lines->len < SHOWN_REASON_LINES; at.line++)
        g_array_append_val(lines, at);
    return reasons;
}

/* Parts that are added up. */
typedef struct {
    const ScoredPart *best; /* NULL for a function that only the spectrum names */
    const Activity *activity;
    double weight;
    bool is_layout;
} Sum;

static void sum_add(Sum *sum, const ScoredPart *part)
{
    sum->is_layout = part->is_layout && (!sum->best || sum->is_layout);
    if (!sum->best || part->weight > sum->best->weight)
        sum->best = part;
    sum->weight += part->weight;
}

static int heaviest_first(const void *left, const void *right)
{
    return COMPARE(((const Sum *)right)->weight, ((const Sum *)left)->weight);
}

static double total_weight(const Scoring *scoring)
{
    double total = 0;
    for (unsigned i = 0; i < scoring_parts(scoring)->len; i++)
        total += scoring_part(scoring, i)->weight;
    return total;
}

/* Where a part is at the bad end. */

/* Sets *@line to where it is after @drift, or to what took its place. False if that changed it. */
static bool follow(const Hunks *drift, uint32_t *line)
{
    uint32_t old = *line;
    for (uint32_t i = 0; i < drift->count && drift->items[i].old_start <= old; i++) {
        const Hunk *hunk = &drift->items[i];
        if (old < hunk->old_start + hunk->old_count) {
            *line = hunk->new_start;
            return false;
        }
        *line = *line + hunk->new_count - hunk->old_count;
    }
    return true;
}

/* @file is the last that was opened there, and may be replaced. */
static uint32_t line_at_bad_end(Repo *repo, const Oid *bad, const ScoredPart *part,
                                ParsedFile **file)
{
    if (!*file || (*file)->path != part->path) {
        parsed_file_free(*file);
        *file = parsed_file_at(repo, bad, part->path);
    }
    uint32_t line = part->line;
    if (!*file || !part->has_hunk)
        return line;

    const Hunks *drift =
        hunks_between(repo, &part->change.new_blob, &(*file)->oid, DIFF_EXACT, NULL);
    if ((!drift || !follow(drift, &line)) && parsed_file_line_with(*file, part->print))
        line = parsed_file_line_with(*file, part->print);

    const Function *function =
        part->function_line ? source_function_at((*file)->source, part->function_line) : NULL;
    if (function && line == function->last_line + 1)
        return function->last_line;
    if (function && (line < function->first_line || line > function->last_line))
        return part->function_line;
    return CLAMP(line, 1, MAX((*file)->blob->line_count, 1));
}

/* Hunks. */

static void append_lines(GString *diff, char mark, Repo *repo, const Oid *oid, uint32_t first,
                         uint32_t end)
{
    g_autoptr(Blob) blob = first < end ? blob_load(repo, oid, NULL) : NULL;
    for (uint32_t line = first; blob && line < MIN(end, first + SHOWN_DIFF_LINES); line++) {
        slice_append(g_string_append_c(diff, mark), blob_line(blob, line));
        g_string_append_c(diff, '\n');
    }
}

/* Of a long hunk, it shows the lines from where its best part starts. */
static char *diff_of(Repo *repo, const ScoredPart *part)
{
    const Hunk *hunk = &part->hunk;
    GString *diff = g_string_new(NULL);
    append_lines(diff, '-', repo, &part->change.old_blob, hunk->old_start,
                 hunk->old_start + hunk->old_count);
    append_lines(diff, '+', repo, &part->change.new_blob,
                 hunk->new_count > SHOWN_DIFF_LINES ? part->line : hunk->new_start,
                 hunk->new_start + hunk->new_count);
    return g_string_free(diff, false);
}

static bool is_same_hunk(const ScoredPart *one, const ScoredPart *other)
{
    return oid_equal(&one->commit, &other->commit) &&
           change_path(&one->change) == change_path(&other->change) &&
           memcmp(&one->hunk, &other->hunk, sizeof one->hunk) == 0;
}

static GArray *sums_by_hunk(const Scoring *scoring, bool has_files)
{
    GArray *sums = g_array_new(false, true, sizeof(Sum));
    for (unsigned i = 0; i < scoring_parts(scoring)->len; i++) {
        const ScoredPart *part = scoring_part(scoring, i);
        if (!part->has_hunk && !(has_files && part->path))
            continue;
        if (!sums->len || !is_same_hunk(part - 1, part))
            g_array_set_size(sums, sums->len + 1);
        sum_add(&g_array_index(sums, Sum, sums->len - 1), part);
    }
    g_array_sort(sums, heaviest_first);
    return sums;
}

bool suspect_hunks_list(const Scoring *scoring, Repo *repo, size_t most, bool has_files,
                        GArray *hunks, Job *job, GError **error)
{
    g_autoptr(GArray) sums = sums_by_hunk(scoring, has_files);
    g_autoptr(ParsedFile) file = NULL;
    double total = total_weight(scoring);
    for (size_t i = 0; i < MIN(sums->len, most); i++) {
        const Sum *sum = &g_array_index(sums, Sum, i);
        const ScoredPart *part = sum->best;
        if (!job_check(job, error))
            return false;
        SuspectHunk hunk = { .commit = part->commit,
                             .path = part->path,
                             .line =
                                 line_at_bad_end(repo, &scoring_clues(scoring)->bad, part, &file),
                             .commit_path = change_path(&part->change),
                             .lines = part->hunk,
                             .function = g_strdup(part->function),
                             .diff = diff_of(repo, part),
                             .score = sum->weight / total,
                             .reasons = part_reasons(part),
                             .is_layout = sum->is_layout,
                             .is_run = part->is_run };
        g_array_append_val(hunks, hunk);
    }
    return true;
}

/* Functions. */

static Sum *sum_for(GArray *sums, Names *names, const char *name)
{
    uint32_t place = names_add(names, slice_of(name));
    g_array_set_size(sums, names_count(names));
    return &g_array_index(sums, Sum, place);
}

static bool names_its_function(const ScoredPart *part, FunctionEvidence evidence)
{
    const float *values = part->measures.values;
    if (!part->suspect || values[MEASURE_INERT] > 0 || values[MEASURE_FIRST_SETUP] > 0 ||
        values[MEASURE_RULED_OUT] > 0)
        return false;
    if (measures_are_named(&part->measures))
        return true;
    if (evidence.knows_change || oid_is_uncommitted(&part->commit))
        return measures_point(&part->measures);
    return evidence.knows_contrast && values[MEASURE_SUSPICION] > 0;
}

static void add_spectrum(GArray *sums, Names *names, const Clues *clues, bool knows_contrast)
{
    const GPtrArray *all = activities_all(clues->activities);
    double total = 0;
    for (unsigned i = 0; i < all->len; i++)
        total += ((const Activity *)all->pdata[i])->suspicion;

    for (unsigned i = 0; i < all->len; i++) {
        const Activity *activity = all->pdata[i];
        if (!activity->rank || !(knows_contrast || activity->crash_place) ||
            g_ptr_array_find_with_equal_func(clues->ruled_out, activity->name, g_str_equal, NULL))
            continue;
        Sum *sum = sum_for(sums, names, activity->name);
        sum->activity = activity;
        sum->weight += SPECTRUM_SHARE * activity->suspicion / total;
    }
}

static SuspectFunction unchanged_function(const Activity *activity, double score)
{
    g_autofree char *path = g_strndup(activity->name, strcspn(activity->name, ":"));
    SuspectFunction function = { g_strdup(activity->name), g_intern_string(path), activity->line,
                                 score, reasons_new() };
    reasons_add(function.reasons, "test coverage ranks it number %zu in culprit suspects",
                activity->rank);
    if (activity->crash_place)
        reasons_add(function.reasons, "it is on the crash stack");
    reasons_add(function.reasons, REASON_AGAINST "no change to it was found");
    return function;
}

void suspect_functions_list(const Scoring *scoring, Repo *repo, FunctionEvidence evidence,
                            GArray *functions)
{
    const Clues *clues = scoring_clues(scoring);
    g_autoptr(GArray) sums = g_array_new(false, true, sizeof(Sum));
    g_autoptr(Names) names = names_new();
    for (unsigned i = 0; i < scoring_parts(scoring)->len; i++)
        if (names_its_function(scoring_part(scoring, i), evidence))
            sum_add(sum_for(sums, names, scoring_part(scoring, i)->suspect),
                    scoring_part(scoring, i));

    double total = total_weight(scoring);
    for (unsigned i = 0; i < sums->len; i++)
        g_array_index(sums, Sum, i).weight *= (1 - SPECTRUM_SHARE) / total;
    add_spectrum(sums, names, clues, evidence.knows_contrast);
    g_array_sort(sums, heaviest_first);

    g_autoptr(ParsedFile) file = NULL;
    for (unsigned i = 0; i < MIN(sums->len, LISTED_FUNCTIONS); i++) {
        const Sum *sum = &g_array_index(sums, Sum, i);
        const ScoredPart *part = sum->best;
        SuspectFunction function =
            part ? (SuspectFunction){ g_strdup(part->suspect), part->path,
                                      line_at_bad_end(repo, &clues->bad, part, &file), sum->weight,
                                      part_reasons(part) }
                 : unchanged_function(sum->activity, sum->weight);
        g_array_append_val(functions, function);
    }
}
