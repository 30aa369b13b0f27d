#include "investigation/scoring.h"

#include "base/text.h"
#include "git/unfetched.h"
#include "investigation/hunk_parts.h"

#include <math.h>

/* Beyond so many files in a commit, or hunks in a file, only a listing of the hunks reads them. */
#define MOST_READ_FILES 60
#define MOST_READ_HUNKS 500

#define MOST_SEARCHED_TOKENS 400
#define LEAST_TEXT_BYTES 3
#define SHOWN_TEXT_BYTES 40

/* Of a named line, for a change on the line next to it. */
#define BESIDE 0.5

/* A word of the failure that a part added or removed. */
typedef struct {
    unsigned part;
    ChangeMeasure measure;
    uint64_t key;
    const char *detail;
} Sighting;

typedef struct {
    unsigned part;
    uint64_t print;
    bool is_added;
} ChangedLine;

struct Scoring {
    Repo *repo;
    Clues *clues;
    const Scoring *earlier; /* which then owns the clues */
    GArray *parts;
    GStringChunk *strings;
    size_t bytes_read;

    GHashTable *later_paths; /* what a file that was renamed is called at the bad end */
    IdMap *word_commits;     /* how many commits changed each word that was sighted */

    /* Until it is finished. */
    GHashTable *bad_files, *last_files; /* of ParsedFile, by path */
    GArray *sightings;
    GArray *lines; /* of ChangedLine: those of the commit that is being added */
};

static GHashTable *file_table_new(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)parsed_file_free);
}

Scoring *scoring_new(Repo *repo, Clues *clues)
{
    Scoring *scoring = g_new(Scoring, 1);
    *scoring = (Scoring){ .repo = repo,
                          .clues = clues,
                          .parts = g_array_new(false, false, sizeof(ScoredPart)),
                          .strings = g_string_chunk_new(4096),
                          .later_paths = g_hash_table_new(NULL, NULL),
                          .word_commits = idmap_new(),
                          .bad_files = file_table_new(),
                          .last_files = file_table_new(),
                          .sightings = g_array_new(false, false, sizeof(Sighting)),
                          .lines = g_array_new(false, false, sizeof(ChangedLine)) };
    return scoring;
}

Scoring *scoring_new_beside(Repo *repo, const Scoring *earlier)
{
    Scoring *scoring = scoring_new(repo, earlier->clues);
    scoring->earlier = earlier;
    return scoring;
}

static void clues_free(Clues *clues)
{
    activities_free(clues->activities);
    symptoms_free(clues->symptoms);
    g_ptr_array_unref(clues->confirmed);
    g_ptr_array_unref(clues->ruled_out);
    g_free(clues);
}

void scoring_free(Scoring *scoring)
{
    if (!scoring->earlier)
        clues_free(scoring->clues);
    g_array_unref(scoring->parts);
    g_string_chunk_free(scoring->strings);
    g_hash_table_unref(scoring->later_paths);
    idmap_free(scoring->word_commits);
    g_hash_table_unref(scoring->bad_files);
    g_hash_table_unref(scoring->last_files);
    g_array_unref(scoring->sightings);
    g_array_unref(scoring->lines);
    g_free(scoring);
}

GArray *scoring_parts(const Scoring *scoring)
{
    return scoring->parts;
}

const Clues *scoring_clues(const Scoring *scoring)
{
    return scoring->clues;
}

size_t scoring_bytes_read(const Scoring *scoring)
{
    return scoring->bytes_read;
}

G_GNUC_PRINTF(2, 3)
static const char *keep(Scoring *scoring, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    return g_string_chunk_insert_const(scoring->strings, text);
}

/* The greatest value stands. @detail is lent. */
static void raise_to(ScoredPart *part, ChangeMeasure measure, double value, const char *detail)
{
    if (value > part->measures.values[measure]) {
        part->measures.values[measure] = (float)value;
        part->measures.details[measure] = detail;
    }
}

void scoring_set(Scoring *scoring, ScoredPart *part, ChangeMeasure measure, double value,
                 const char *detail)
{
    if (value > 0)
        raise_to(part, measure, value,
                 detail ? g_string_chunk_insert_const(scoring->strings, detail) : NULL);
}

/* The files. */

static const char *path_at_bad_end(const Scoring *scoring, const char *path)
{
    const Scoring *knowing = scoring->earlier ? scoring->earlier : scoring;
    const char *later = g_hash_table_lookup(knowing->later_paths, path);
    return later ? later : path;
}

static ParsedFile *bad_file(Scoring *scoring, const char *path)
{
    if (!g_hash_table_contains(scoring->bad_files, path))
        g_hash_table_insert(scoring->bad_files, (char *)path,
                            parsed_file_at(scoring->repo, &scoring->clues->bad, path));
    return g_hash_table_lookup(scoring->bad_files, path);
}

/* What one commit found is mostly what the one before it left, so the last version is kept. */
static ParsedFile *open_version(Scoring *scoring, const char *path, const Oid *blob, GError **error)
{
    ParsedFile *known[] = { g_hash_table_lookup(scoring->last_files, path),
                            g_hash_table_lookup(scoring->bad_files, path) };
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
        if (known[i] && oid_equal(&known[i]->oid, blob))
            return parsed_file_ref(known[i]);

    ParsedFile *file = parsed_file_load(scoring->repo, path, blob, error);
    if (file) {
        scoring->bytes_read += file->is_opaque ? 0 : file->blob->text.len;
        g_hash_table_insert(scoring->last_files, (char *)path, parsed_file_ref(file));
    }
    return file;
}

static Slice file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slice_of(slash ? slash + 1 : path);
}

/* A part that stands for the whole of @change, with what its path alone tells. */
static ScoredPart measure_file(const Scoring *scoring, const Change *change)
{
    const Symptoms *symptoms = scoring->clues->symptoms;
    const char *path = path_at_bad_end(scoring, change_path(change));
    ScoredPart part = { .change = *change, .hunk = { 1, 0, 1, 0 }, .line = 1, .path = path };
    FileKind kind = symptoms_file_kind(symptoms, path);
    for (unsigned i = 0; i < symptoms->places->len; i++) {
        const NamedPlace *place = &g_array_index(symptoms->places, NamedPlace, i);
        if (place->path == path && (kind != FILE_TEST || !symptoms_is_test_file(symptoms, path)))
            raise_to(&part, MEASURE_NAMED_FILE, place->weight, path);
    }

    Slice name = file_name(path);
    if (kind != FILE_SOURCE && kind != FILE_BUILD && !symptoms_is_test_file(symptoms, path) &&
        symptoms_say_text(symptoms, name))
        raise_to(&part, MEASURE_NAMED_FILE, 1, path);
    if (kind == FILE_SOURCE)
        raise_to(&part, MEASURE_LIKE_FILE, symptoms_likeness(symptoms, slice_cut(&name, '.')),
                 path);

    part.is_run = activities_best_in(scoring->clues->activities, path) != NULL;
    raise_to(&part, MEASURE_FILE_RUN, part.is_run && kind != FILE_TEST, path);
    raise_to(&part,
             symptoms_is_test_file(symptoms, path) ? MEASURE_FAILING_TEST_FILE : MEASURE_TEST_FILE,
             kind == FILE_TEST, path);
    raise_to(&part, MEASURE_OTHER_FILE, kind != FILE_SOURCE && kind != FILE_TEST, path);
    raise_to(&part, MEASURE_BUILD_FILE, kind == FILE_BUILD && symptoms->is_of_build, path);
    raise_to(&part, MEASURE_INERT,
             kind == FILE_PROSE && part.measures.values[MEASURE_NAMED_FILE] == 0, NULL);
    return part;
}

/* What the failing tests ran. */

static bool starts_line(const GArray *code, unsigned at)
{
    return !at || token_at(code, at - 1)->line != token_at(code, at)->line;
}

/* Since the commit, its function may have been moved to another file, or renamed. */
static const Activity *find_activity(Scoring *scoring, const ScoredPart *scored,
                                     const HunkPart *part)
{
    const Activities *activities = scoring->clues->activities;
    const Activity *activity = activities_find(activities, scored->path, part->function);
    ParsedFile *file = bad_file(scoring, scored->path);
    if ((activity && activity->ran > 0) || (file && parsed_file_find(file, part->function)))
        return activity;

    const Activity *moved = activities_find(activities, NULL, part->function);
    for (unsigned i = 0; !moved && i < part->new.code->len; i++)
        if (starts_line(part->new.code, i))
            moved = activities_with_line(
                activities,
                parsed_file_line_print(part->new.file, token_at(part->new.code, i)->line));
    return moved ? moved : activity;
}

static const char *tell_ran(Scoring *scoring, const Activity *activity)
{
    const char *who = activity->ran < 0.999 ? "some of the failing tests" : "every failing test";
    if (!activity->rank)
        return keep(scoring, "%s, run by %s", activity_function(activity), who);
    if (!activity->passing)
        return keep(scoring, "%s, run by %s and no passing one", activity_function(activity), who);
    return keep(scoring, "%s, run by %s and %u passing", activity_function(activity), who,
                activity->passing);
}

static void measure_activity(Scoring *scoring, ScoredPart *scored, const Activity *activity)
{
    const char *name = activity_function(activity);
    raise_to(scored, MEASURE_RAN, activity->ran, tell_ran(scoring, activity));
    raise_to(scored, MEASURE_SUSPICION, sqrt(activity->suspicion), tell_ran(scoring, activity));
    if (activity->crash_place)
        raise_to(scored, MEASURE_CRASH, 1.0 / activity->crash_place, name);
    raise_to(scored, MEASURE_STARTED, activity->started, name);
    raise_to(scored, MEASURE_STOPPED, activity->stopped, name);
    if (activity->new_callee)
        raise_to(scored, MEASURE_NEW_CALLS, activity->new_calls,
                 keep(scoring, "%s now calls %s", name, activity->new_callee));
    if (activity->lost_callee)
        raise_to(scored, MEASURE_LOST_CALLS, activity->lost_calls,
                 keep(scoring, "%s no longer calls %s", name, activity->lost_callee));
}

static void measure_name_use(Scoring *scoring, ScoredPart *scored, Slice name, bool may_be_used)
{
    const Symptoms *symptoms = scoring->clues->symptoms;
    const char *shown = keep(scoring, "%.*s", (int)name.len, name.data);
    raise_to(scored, MEASURE_LIKE_NAME, symptoms_likeness(symptoms, name), shown);
    raise_to(scored, MEASURE_CALLED_BY_TEST,
             (symptoms_say_word(symptoms, name) & SAID_IN_TEST) != 0, shown);

    const Activity *user =
        may_be_used ? activities_best_user(scoring->clues->activities, name) : NULL;
    const Activity *beside =
        may_be_used ? activities_best_beside(scoring->clues->activities, name) : NULL;
    if (beside && !user)
        raise_to(scored, MEASURE_MENTIONED, 1,
                 keep(scoring, "%s, used in %.*s", shown, (int)strcspn(beside->name, ":"),
                      beside->name));
    if (!user || sqrt(user->suspicion) < scored->measures.values[MEASURE_USER_SUSPICION])
        return;
    const char *detail = keep(scoring, "%s, used by %s", shown, tell_ran(scoring, user));
    raise_to(scored, MEASURE_USED, user->ran, detail);
    raise_to(scored, MEASURE_USER_SUSPICION, sqrt(user->suspicion), detail);
    scored->measures.details[MEASURE_USED] = detail;
}

static void measure_mark(ScoredPart *scored, const GPtrArray *marked, ChangeMeasure measure)
{
    if (scored->suspect &&
        g_ptr_array_find_with_equal_func((GPtrArray *)marked, scored->suspect, g_str_equal, NULL))
        raise_to(scored, measure, 1, scored->suspect);
}

static const Activity *measure_function(Scoring *scoring, ScoredPart *scored, const HunkPart *part)
{
    const Clues *clues = scoring->clues;
    const Activity *activity = find_activity(scoring, scored, part);
    ParsedFile *file = bad_file(scoring, scored->path);
    const Function *there = file ? parsed_file_find(file, part->function) : NULL;
    scored->is_run = activity && activity->ran > 0;
    scored->function = keep(scoring, "%s", part->function);
    if (scored->is_run) {
        scored->suspect = activity->name;
        scored->function = activity_function(activity);
        scored->function_line = activity->line;
        g_autofree char *path = g_strndup(activity->name, strcspn(activity->name, ":"));
        scored->path = g_intern_string(path);
    } else if (there) {
        scored->suspect = keep(scoring, "%s:%s", scored->path, part->function);
        scored->function_line = there->name_line;
    }

    scored->measures.values[MEASURE_FILE_RUN] = 0;
    if (activity)
        measure_activity(scoring, scored, activity);
    else if (activities_all(clues->activities)->len &&
             scored->measures.values[MEASURE_FAILING_TEST_FILE] == 0)
        raise_to(scored, MEASURE_NOT_RUN, 1, scored->function);
    if (part_main_side(part)->function)
        measure_name_use(scoring, scored, slice_of(part_main_side(part)->function->name), false);
    measure_mark(scored, clues->confirmed, MEASURE_CONFIRMED);
    measure_mark(scored, clues->ruled_out, MEASURE_RULED_OUT);
    return activity;
}

static void measure_definitions(Scoring *scoring, ScoredPart *scored, const HunkPart *part)
{
    if (!source_language(part_main_side(part)->file->source))
        return;
    g_autoptr(GArray) names = part_defined_names(part);
    for (unsigned i = 0; i < names->len; i++)
        measure_name_use(scoring, scored, g_array_index(names, Slice, i), true);

    /* Only the closest tie to what ran counts. */
    float *values = scored->measures.values;
    if (values[MEASURE_USED] > 0)
        values[MEASURE_MENTIONED] = 0;
    if (values[MEASURE_USED] > 0 || values[MEASURE_MENTIONED] > 0)
        values[MEASURE_FILE_RUN] = 0;
}

static void measure_switched_calls(Scoring *scoring, ScoredPart *scored, const PartSide *side,
                                   const Activity *activity)
{
    for (unsigned i = 0; i < MIN(side->changed->len, MOST_SEARCHED_TOKENS); i++) {
        const Token *token = token_at(side->changed, i);
        if (token->kind != TOKEN_NAME ||
            (side->function && slice_is(token->text, side->function->name)))
            continue;
        g_autofree char *name = slice_dup(token->text);
        bool has_switched =
            activity
                ? activity->other_callees && g_hash_table_contains(activity->other_callees, name)
                : !side->function &&
                      activities_have_switched(scoring->clues->activities, token->text);
        scoring_set(scoring, scored, MEASURE_SWITCHED_CALL, has_switched, name);
    }
}

/* The failure's places and words. */

/* A line is known by its number while the file is the same, and after that by its code. */
static double nearness(const NamedPlace *place, const HunkPart *part, const Hunk *hunk,
                       bool is_same_file)
{
    const GArray *code = part->new.code;
    uint32_t first = code->len ? token_at(code, 0)->line : hunk->new_start;
    uint32_t end = code->len ? token_at(code, code->len - 1)->line + 1 : first + hunk->new_count;
    double best = 0;
    for (uint32_t line = first - 1; line <= end; line++) {
        bool is_it = is_same_file ? line == place->line
                                  : place->print && parsed_file_line_print(part->new.file, line) ==
                                                        place->print;
        if (is_it)
            best = fmax(best, line >= first && line < end ? 1 : BESIDE);
    }
    return best;
}

static void measure_places(Scoring *scoring, ScoredPart *scored, const HunkPart *part)
{
    const GArray *places = scoring->clues->symptoms->places;
    for (unsigned i = 0; i < places->len; i++) {
        const NamedPlace *place = &g_array_index(places, NamedPlace, i);
        if (place->path != scored->path)
            continue;
        bool is_same_file = oid_equal(&bad_file(scoring, place->path)->oid, &part->new.file->oid);
        bool is_same_function = g_strcmp0(place->function, part->function) == 0;
        if (is_same_function && part->function)
            raise_to(scored, MEASURE_NAMED_FUNCTION, place->weight, scored->function);
        if (is_same_function || is_same_file)
            raise_to(scored, MEASURE_NAMED_LINE,
                     place->weight * nearness(place, part, &scored->hunk, is_same_file),
                     keep(scoring, "%s:%u", place->path, place->line));
    }
}

/* Takes the next stretch of a string that is printed as it is written, between holes and escapes.
 */
static bool literal_text_next(Slice *rest, Slice *text)
{
    while (rest->len) {
        size_t length = 0;
        while (length < rest->len && !strchr("\"'`{}%\\", rest->data[length]))
            length++;
        *text = slice_head(*rest, length);
        bool takes_next = length < rest->len && strchr("%\\", rest->data[length]);
        *rest = slice_skip(*rest, length + 1 + takes_next);

        Slice words = *text, word;
        bool is_one_word = symptom_word_next(&words, &word) && word.len == text->len;
        if (slice_trim(*text).len >= LEAST_TEXT_BYTES && !is_one_word)
            return true;
    }
    return false;
}

typedef struct {
    Slice text;
    uint64_t key;
    bool is_word, is_name;
} Phrase;

/* Of Phrase: the words of the tokens that @side changed, and the text of its strings. */
static GArray *phrases_of(const PartSide *side)
{
    GArray *phrases = g_array_new(false, false, sizeof(Phrase));
    for (unsigned i = 0; i < MIN(side->changed->len, MOST_SEARCHED_TOKENS); i++) {
        const Token *token = token_at(side->changed, i);
        Slice text;
        for (Slice rest = token->text;
             token->kind != TOKEN_KEYWORD && symptom_word_next(&rest, &text);)
            g_array_append_val(
                phrases, ((Phrase){ text, hash_slice(text), true, token->kind == TOKEN_NAME }));
        for (Slice rest = token->text;
             token->kind == TOKEN_STRING && literal_text_next(&rest, &text);)
            g_array_append_val(phrases, ((Phrase){ text, hash_slice(text) }));
    }
    return phrases;
}

static void sight(Scoring *scoring, ChangeMeasure measure, const Phrase *phrase, const char *verb)
{
    Slice shown = slice_head(phrase->text, SHOWN_TEXT_BYTES);
    const char *quote = phrase->is_name ? "" : "\"";
    Sighting sighting = { scoring->parts->len, measure, symptom_word_key(phrase->text),
                          keep(scoring, "%s%s%.*s%s", verb, quote, (int)shown.len, shown.data,
                               quote) };
    g_array_append_val(scoring->sightings, sighting);
}

static void sight_phrases(Scoring *scoring, const GArray *phrases, const GArray *others,
                          bool is_added)
{
    const Symptoms *symptoms = scoring->clues->symptoms;
    g_autoptr(IdMap) seen = idmap_new();
    for (unsigned i = 0; i < others->len; i++)
        idmap_set(seen, g_array_index(others, Phrase, i).key, 0);

    for (unsigned i = 0; i < phrases->len; i++) {
        const Phrase *phrase = &g_array_index(phrases, Phrase, i);
        if (idmap_get(seen, phrase->key) != ID_NONE)
            continue;
        idmap_set(seen, phrase->key, 0);
        unsigned said = phrase->is_word ? symptoms_say_word(symptoms, phrase->text)
                                        : symptoms_say_text(symptoms, phrase->text);
        if (said & SAID_AS_NAME && phrase->is_name)
            sight(scoring, MEASURE_ERROR_NAME, phrase, is_added ? "added " : "removed ");
        else if (said & SAID_IN_MESSAGE)
            sight(scoring, is_added ? MEASURE_ADDED_MESSAGE : MEASURE_REMOVED_MESSAGE, phrase, "");
        if (said & SAID_IN_TEST)
            sight(scoring, is_added ? MEASURE_ADDED_TEST : MEASURE_REMOVED_TEST, phrase, "");
        if (said == SAID_IN_OUTPUT)
            sight(scoring, MEASURE_OUTPUT, phrase, "");
    }
}

static void sight_words(Scoring *scoring, const HunkPart *part)
{
    g_autoptr(GArray) removed = phrases_of(&part->old);
    g_autoptr(GArray) added = phrases_of(&part->new);
    sight_phrases(scoring, removed, added, false);
    sight_phrases(scoring, added, removed, true);
}

/* The edit itself. */

/* Notes the lines of @side. Returns the share of them that the bad end has, or -1 if none tell. */
static double note_lines(Scoring *scoring, ScoredPart *scored, const PartSide *side, bool is_added)
{
    ParsedFile *file = bad_file(scoring, scored->path);
    unsigned count = 0, there = 0;
    for (unsigned i = 0; i < side->code->len; i++) {
        uint64_t print = starts_line(side->code, i)
                             ? parsed_file_line_print(side->file, token_at(side->code, i)->line)
                             : 0;
        if (!print)
            continue;
        g_array_append_val(scoring->lines, ((ChangedLine){ scoring->parts->len, print, is_added }));
        if (is_added && !scored->print)
            scored->print = print;
        count++;
        there += (file && parsed_file_line_with(file, print)) ||
                 (is_added && activities_with_line(scoring->clues->activities, print));
    }
    return count ? (double)there / count : -1;
}

static void measure_edit(Scoring *scoring, ScoredPart *scored, const HunkPart *part)
{
    note_lines(scoring, scored, &part->old, false);
    double kept = note_lines(scoring, scored, &part->new, true);
    raise_to(scored, MEASURE_UNDONE, kept < 0 ? 0 : 1 - kept, NULL);

    raise_to(scored, MEASURE_STYLE, part->kind == EDIT_STYLE, NULL);
    raise_to(scored, MEASURE_RENAME, part->kind == EDIT_RENAME, NULL);
    raise_to(scored, MEASURE_ADDITION, part->kind == EDIT_ADDITION, NULL);
    raise_to(scored, MEASURE_REMOVAL, part->kind == EDIT_REMOVAL, NULL);
    raise_to(scored, MEASURE_VALUE, part->kind == EDIT_VALUE, NULL);
    raise_to(scored, MEASURE_WHOLE_FUNCTION, part_is_whole_function(part), scored->function);
    raise_to(scored, MEASURE_IMPORT, part_is_import(part), NULL);

    unsigned size = part->old.changed->len + part->new.changed->len;
    raise_to(scored, MEASURE_SIZE, log1p(size),
             keep(scoring, "%u token%s", size, text_plural(size)));
}

static void add_part(Scoring *scoring, ScoredPart scored, const HunkPart *part)
{
    scored.line = part->new.code->len ? token_at(part->new.code, 0)->line : scored.hunk.new_start;
    scored.is_layout |= part->kind == EDIT_LAYOUT;
    const Activity *activity = NULL;
    if (part->function)
        activity = measure_function(scoring, &scored, part);
    else
        measure_definitions(scoring, &scored, part);
    measure_places(scoring, &scored, part);

    /* A linter may fail on layout, and then it names the line. */
    if (scored.is_layout) {
        raise_to(&scored, MEASURE_STYLE, 1, NULL);
        raise_to(&scored, MEASURE_INERT, scored.measures.values[MEASURE_NAMED_LINE] < 1, NULL);
    } else if (scored.measures.values[MEASURE_INERT] == 0) {
        measure_edit(scoring, &scored, part);
        measure_switched_calls(scoring, &scored, &part->old, activity);
        measure_switched_calls(scoring, &scored, &part->new, activity);
        if (part->kind != EDIT_STYLE)
            sight_words(scoring, part);
    }
    g_array_append_val(scoring->parts, scored);
}

static bool is_worth_reading(const ScoredPart *whole, ReadDepth depth)
{
    const float *values = whole->measures.values;
    if (oid_equal(&whole->change.old_blob, &whole->change.new_blob))
        return false;
    if (depth == READ_ALL || whole->is_run || values[MEASURE_NAMED_FILE] > 0)
        return true;
    return depth == READ_CODE && values[MEASURE_INERT] == 0 && !strstr(whole->path, "-lock.") &&
           !g_str_has_suffix(whole->path, ".lock");
}

static bool add_hunks(Scoring *scoring, const ScoredPart *whole, ReadDepth depth, GError **error)
{
    const Change *change = &whole->change;
    bad_file(scoring, whole->path);
    g_autoptr(ParsedFile) new =
        open_version(scoring, change_path(change), &change->new_blob, error);
    g_autoptr(ParsedFile) old =
        new ? open_version(scoring, change->old_path ? change->old_path : change->new_path,
                           &change->old_blob, error)
            : NULL;
    if (!old || old->is_opaque || new->is_opaque)
        return old != NULL;
    const Hunks *hunks = hunks_of_texts(scoring->repo, &old->oid, old->blob->text, &new->oid,
                                        new->blob->text, error);
    if (!hunks)
        return false;

    ScoredPart scored = *whole;
    scored.has_hunk = true;
    scored.is_layout = change->old_path == change->new_path && files_differ_in_layout(old, new);
    if (hunks->count > MOST_READ_HUNKS && depth != READ_ALL && !scored.is_layout)
        return true;
    for (uint32_t i = 0; i < hunks->count; i++) {
        scored.hunk = hunks->items[i];
        g_autoptr(GArray) parts = hunk_parts(old, new, &scored.hunk);
        for (unsigned at = 0; at < parts->len; at++)
            add_part(scoring, scored, &g_array_index(parts, HunkPart, at));
    }
    return true;
}

/* A commit's parts beside each other. */

static void measure_moves(Scoring *scoring, unsigned first)
{
    g_autoptr(IdMap) owners = idmap_new();
    const GArray *lines = scoring->lines;
    for (unsigned i = 0; i < lines->len; i++) {
        const ChangedLine *line = &g_array_index(lines, ChangedLine, i);
        idmap_set(owners, hash_mix(line->print, line->is_added), line->part);
    }

    for (unsigned index = first, i = 0; index < scoring->parts->len; index++) {
        unsigned count = 0, moved = 0;
        for (; i < lines->len && g_array_index(lines, ChangedLine, i).part == index; i++, count++) {
            const ChangedLine *line = &g_array_index(lines, ChangedLine, i);
            uint32_t owner = idmap_get(owners, hash_mix(line->print, !line->is_added));
            moved += owner != ID_NONE && owner != index;
        }
        ScoredPart *part = scoring_part(scoring, index);
        raise_to(part, MEASURE_MOVED, (double)moved / MAX(count, 1), NULL);
        raise_to(part, MEASURE_MOVED_WHOLE,
                 count && moved == count && part->measures.values[MEASURE_WHOLE_FUNCTION] > 0,
                 NULL);
    }
}

static uint64_t place_key(const ScoredPart *part)
{
    return hash_mix(hash_mix(1, (uintptr_t)part->path), (uintptr_t)part->function);
}

/* A commit of many parts is likelier than one of few, but less than in proportion. */
static void measure_crowding(Scoring *scoring, unsigned first)
{
    g_autoptr(IdMap) counts = idmap_new();
    unsigned total = 0;
    for (unsigned i = first; i < scoring->parts->len; i++) {
        const ScoredPart *part = scoring_part(scoring, i);
        uint32_t count = idmap_get(counts, place_key(part));
        if (part->measures.values[MEASURE_INERT] > 0)
            continue;
        idmap_set(counts, place_key(part), count == ID_NONE ? 1 : count + 1);
        total++;
    }

    const char *all = keep(scoring, "%u edits", total);
    for (unsigned i = first; i < scoring->parts->len; i++) {
        ScoredPart *part = scoring_part(scoring, i);
        uint32_t count = idmap_get(counts, place_key(part));
        if (count != ID_NONE)
            raise_to(part, MEASURE_SIBLINGS, log(count), keep(scoring, "%u edits", count));
        raise_to(part, MEASURE_COMMIT_SIZE, log(MAX(total, 1)), all);
    }
}

static void count_words(Scoring *scoring, unsigned first_sighting)
{
    g_autoptr(IdMap) seen = idmap_new();
    for (unsigned i = first_sighting; i < scoring->sightings->len; i++) {
        uint64_t key = g_array_index(scoring->sightings, Sighting, i).key;
        uint32_t count = idmap_get(scoring->word_commits, key);
        if (idmap_get(seen, key) == ID_NONE)
            idmap_set(scoring->word_commits, key, count == ID_NONE ? 1 : count + 1);
        idmap_set(seen, key, 0);
    }
}

static bool add_change(Scoring *scoring, const Change *change, ReadDepth depth, Job *job,
                       GError **error)
{
    ScoredPart whole = measure_file(scoring, change);
    unsigned count = scoring->parts->len;
    if (is_worth_reading(&whole, depth) && !change_is_passed_over(scoring->repo, change, job) &&
        !add_hunks(scoring, &whole, depth, error))
        return false;
    if (scoring->parts->len == count)
        g_array_append_val(scoring->parts, whole);
    if (change->old_path && change->old_path != whole.path)
        g_hash_table_insert(scoring->later_paths, (char *)change->old_path, (char *)whole.path);
    return true;
}

bool scoring_add(Scoring *scoring, const Oid *commit, const Oid *parent, const GArray *changes,
                 ReadDepth depth, Job *job, GError **error)
{
    unsigned first = scoring->parts->len, first_sighting = scoring->sightings->len;
    if (changes && changes->len > MOST_READ_FILES && depth == READ_CODE)
        depth = READ_POINTED_TO;
    g_array_set_size(scoring->lines, 0);
    for (unsigned i = 0; changes && i < changes->len; i++)
        if (!job_check(job, error) ||
            !add_change(scoring, &g_array_index(changes, Change, i), depth, job, error))
            return false;

    /* A change to a submodule lists no file. */
    if (scoring->parts->len == first)
        g_array_append_val(scoring->parts, ((ScoredPart){ .measures.values[MEASURE_UNREAD] = 1 }));
    for (unsigned i = first; i < scoring->parts->len; i++) {
        scoring_part(scoring, i)->commit = *commit;
        scoring_part(scoring, i)->parent = *parent;
    }
    measure_moves(scoring, first);
    measure_crowding(scoring, first);
    count_words(scoring, first_sighting);
    return true;
}

/* A word counts less if many commits changed it or it only moved, and each less than the last. */
static void measure_sightings(Scoring *scoring)
{
    const IdMap *commits = (scoring->earlier ? scoring->earlier : scoring)->word_commits;
    double sums[MEASURE_COUNT] = { 0 }, rarest[MEASURE_COUNT] = { 0 };
    for (unsigned i = 0; i < scoring->sightings->len; i++) {
        const Sighting *sighting = &g_array_index(scoring->sightings, Sighting, i);
        if (i && sighting[-1].part != sighting->part) {
            memset(sums, 0, sizeof sums);
            memset(rarest, 0, sizeof rarest);
        }
        uint32_t count = idmap_get(commits, sighting->key);
        double rarity = count == ID_NONE ? 1 : 1.0 / count;
        ChangeMeasure measure = sighting->measure;
        ChangeMeasures *measures = &scoring_part(scoring, sighting->part)->measures;
        sums[measure] += rarity * (1 - measures->values[MEASURE_MOVED]);
        measures->values[measure] = (float)(2 * sums[measure] / (1 + sums[measure]));
        if (rarity > rarest[measure]) {
            rarest[measure] = rarity;
            measures->details[measure] = sighting->detail;
        }
    }
}

void scoring_finish(Scoring *scoring)
{
    measure_sightings(scoring);
    for (unsigned i = 0; i < scoring->parts->len; i++)
        scoring_part(scoring, i)->weight = measures_weigh(&scoring_part(scoring, i)->measures);
    g_hash_table_remove_all(scoring->bad_files);
    g_hash_table_remove_all(scoring->last_files);
    g_array_set_size(scoring->sightings, 0);
}
