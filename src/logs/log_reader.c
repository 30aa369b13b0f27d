#include "logs/log_reader.h"

#include "base/limits.h"
#include "base/reader.h"
#include "logs/clean.h"
#include "logs/cues.h"
#include "logs/early_errors.h"
#include "logs/log_crashes.h"
#include "logs/mask.h"
#include "logs/step_finder.h"
#include "logs/timeline.h"

#define BYTES_PER_STEP 262144
#define LONG_RUN_LINES 8

/* What is known of a masked text fits an IdMap's value: its template, its cues, and these. */
#define SEEN_PASSING (1u << 8)
#define SEEN_FAILED (1u << 9)
#define TEMPLATE_SHIFT 10
G_STATIC_ASSERT(CUES_OF_TEXT < SEEN_PASSING && LIMIT_TEMPLATES < (ID_NONE >> TEMPLATE_SHIFT));

struct LogReader {
    LogSet *set;
    const LogOptions *options;
    IdMap *seen; /* by the hash of a masked text */
    CueReader *cues;
    Clock *clock;
    GString *cleaned, *decoded, *masked, *rewritten[2];
};

/* What reading one log needs besides. */
typedef struct {
    LogReader *reader;
    Log *log;
    IdMap *threads; /* to their numbers */
    uint16_t thread, thread_count;
    uint32_t new_in_a_row; /* texts */
    bool has_cut_line;
    ObjectDump dump;
    Parts parts;
    CrashFinder *crashes;
    StepFinder *steps;
    uint64_t next_step;
    ErrorWatch *watch; /* NULL unless someone wants errors early */
} Scan;

LogReader *log_reader_new(const LogOptions *options)
{
    LogReader *reader = g_new(LogReader, 1);
    *reader = (LogReader){
        .set = log_set_new(),
        .options = options,
        .seen = idmap_new(),
        .cues = cue_reader_new(),
        .clock = clock_new(),
        .cleaned = g_string_new(NULL),
        .decoded = g_string_new(NULL),
        .masked = g_string_new(NULL),
        .rewritten = { g_string_new(NULL), g_string_new(NULL) },
    };
    for (unsigned i = 0; options->fields && i < options->fields->len; i++)
        field_names_add(&reader->set->fields, options->fields->pdata[i]);
    return reader;
}

void log_reader_free(LogReader *reader)
{
    g_clear_pointer(&reader->set, log_set_free);
    idmap_free(reader->seen);
    cue_reader_free(reader->cues);
    clock_free(reader->clock);
    g_string_free(reader->cleaned, true);
    g_string_free(reader->decoded, true);
    g_string_free(reader->masked, true);
    g_string_free(reader->rewritten[0], true);
    g_string_free(reader->rewritten[1], true);
    g_free(reader);
}

static void scan_clear(Scan *scan)
{
    idmap_free(scan->threads);
    g_string_free(scan->parts.text, true);
    crash_finder_free(scan->crashes);
    step_finder_free(scan->steps);
    g_clear_pointer(&scan->watch, error_watch_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scan, scan_clear)

/* Threads past the last number share it. */
static void enter_thread(Scan *scan, uint64_t name)
{
    uint32_t number = idmap_get(scan->threads, name);
    if (number == ID_NONE && scan->thread_count < UINT16_MAX)
        idmap_set(scan->threads, name, number = scan->thread_count++);
    scan->thread = (uint16_t)MIN(number, UINT16_MAX);
}

/* One of two buffers, emptied: the one that @text does not lie in. */
static GString *spare_buffer(LogReader *reader, Slice text)
{
    return g_string_truncate(reader->rewritten[text.data == reader->rewritten[0]->str], 0);
}

/* Enters the thread that the user's pattern names, and returns the line without it. */
static Slice take_thread(Scan *scan, Slice text)
{
    Pattern *pattern = scan->reader->options->thread;
    if (!pattern || !pattern_find(pattern, text, 0))
        return text;

    Slice name = pattern_capture(pattern), whole = pattern_group(pattern, 0);
    size_t start = (size_t)(name.data - text.data);
    enter_thread(scan, hash_slice(name));
    if (whole.data == text.data && whole.len < text.len && whole.len > name.len)
        return slice_skip(text, whole.len);

    GString *rest = spare_buffer(scan->reader, text);
    slice_append(rest, slice_head(text, start));
    slice_append(g_string_append(rest, WILDCARD), slice_skip(text, start + name.len));
    return slice_of_string(rest);
}

static Slice apply_masks(LogReader *reader, Slice text)
{
    const GPtrArray *masks = reader->options->masks;
    for (unsigned i = 0; masks && i < masks->len; i++) {
        GString *masked = spare_buffer(reader, text);
        pattern_replace(masks->pdata[i], text, WILDCARD, masked);
        text = slice_of_string(masked);
    }
    return text;
}

static bool check_patterns(const LogOptions *options, GError **error)
{
    for (unsigned i = 0; options->masks && i < options->masks->len; i++)
        if (!pattern_check(options->masks->pdata[i], error))
            return false;
    return !options->thread || pattern_check(options->thread, error);
}

/* Doing this twice for a text does no harm. */
static Cues read_cues(const Scan *scan, const Record *record, Slice masked)
{
    CueReader *cues = scan->reader->cues;
    if (scan->log->failed)
        return cue_reader_read(cues, record->message, masked, record->level == LEVEL_ERROR);
    cue_reader_learn(cues, masked);
    return 0;
}

/*
 * Most masked texts repeat, so only the first of each is shown to Drain and read for its cues. In a
 * long run of new ones the next is likely new too, and is read while its slot comes from memory.
 */
static uint32_t look_up(Scan *scan, const Record *record, uint64_t hash)
{
    LogReader *reader = scan->reader;
    Slice masked = slice_of_string(reader->masked);
    bool reads_first = scan->new_in_a_row >= LONG_RUN_LINES;
    idmap_prefetch(reader->seen, hash);
    Cues cues = reads_first ? read_cues(scan, record, masked) : 0;

    uint32_t known = idmap_get(reader->seen, hash);
    scan->new_in_a_row = known == ID_NONE ? scan->new_in_a_row + 1 : 0;
    if (known != ID_NONE)
        return known;

    unsigned group = reader->set->passed ? record_level_group(record) : 0;
    uint32_t template = drain_add_to_group(reader->set->drain, masked, group);
    if (template >= reader->set->occurrences->len)
        g_array_set_size(reader->set->occurrences, drain_count(reader->set->drain));
    return template << TEMPLATE_SHIFT | (reads_first ? cues : read_cues(scan, record, masked));
}

static void count(const Scan *scan, uint32_t template)
{
    Occurrences *occurrences =
        &g_array_index(scan->reader->set->occurrences, Occurrences, template);
    bool failed = scan->log->failed;
    occurrences->fail += failed;
    occurrences->pass += !failed;
    occurrences->passing_runs += !failed && occurrences->passing_runs == scan->log->run;
}

static LineFacts facts_of(Scan *scan, const Record *record)
{
    LogReader *reader = scan->reader;
    uint64_t hash = mask_line(record->message, reader->masked) + record_level_group(record);
    uint32_t known = look_up(scan, record, hash);

    uint32_t side = scan->log->failed ? SEEN_FAILED : SEEN_PASSING;
    if (!(known & side))
        idmap_set(reader->seen, hash, known | side);
    count(scan, known >> TEMPLATE_SHIFT);

    uint32_t cues = (known & CUES_OF_TEXT) |
                    (dump_holds(&scan->dump, record->message) ? CUE_ASIDE : 0) |
                    (side == SEEN_FAILED && !(known & SEEN_PASSING) ? CUE_NEW_TEXT : 0) |
                    (known & SEEN_FAILED ? CUE_REPEAT : 0) |
                    (record->level == LEVEL_WARNING ? CUE_WARNING : 0) |
                    (record->level == LEVEL_ERROR ? CUE_ERROR_LEVEL : 0);
    return (LineFacts){ known >> TEMPLATE_SHIFT, (uint32_t)hash, scan->thread, (Cues)cues };
}

static void add_line(Scan *scan, const Line *line)
{
    LogReader *reader = scan->reader;
    Slice text = clean_line(line->text, reader->cleaned);
    Slice rewritten = apply_masks(reader, take_thread(scan, text));
    Record record = record_parse_named(rewritten, reader->decoded, &reader->set->fields);
    record_read_hidden_time(&record, line->text);
    if (record.part.data)
        record_join(&record, line->text, &scan->parts);
    reader->set->fields.found |= record.named_found;

    /* An indented line, such as a frame, continues the thread of the line above. */
    if (!reader->options->thread && record.message.len && !g_ascii_isspace(record.message.data[0]))
        enter_thread(scan, record.thread);

    LineFacts facts = slice_trim(record.message).len ? facts_of(scan, &record)
                                                     : (LineFacts){ .template = ID_NONE };
    g_array_append_val(reader->set->facts, facts);
    scan->log->end++;
    if (scan->log->failed) {
        clock_tick(reader->clock, scan->log, &record);
        crash_finder_feed(scan->crashes, (uint32_t)line->number, &record);
        step_finder_feed(scan->steps, line->text, text, record.message);
    }
}

static void warn_of_cut(Scan *scan, const Line *line, Job *job)
{
    const char *name = scan->log->input->name;
    if (line->is_cut && !scan->has_cut_line)
        job_notice(job,
                   "%s has lines longer than %zu KB, from line %zu; only their starts were read",
                   name, LIMIT_LOG_LINE_BYTES >> 10, line->number);
    scan->has_cut_line |= line->is_cut;
}

static bool step(Scan *scan, uint64_t offset, Job *job, GError **error)
{
    scan->next_step = offset + BYTES_PER_STEP;
    if (scan->watch)
        error_watch_post(scan->watch, job_is_cancelled(job));
    return job_step(job, scan->log->failed ? "Reading the log, MB" : "Reading a passing log, MB",
                    (size_t)(offset >> 20), (size_t)(input_size(scan->log->input) >> 20), error);
}

static bool read_lines(Scan *scan, Job *job, GError **error)
{
    const char *name = scan->log->input->name;
    g_autoptr(Reader) lines = reader_new(scan->log->input, LIMIT_LOG_LINE_BYTES, error);
    if (!lines)
        return false;

    for (Line line; reader_next(lines, &line);) {
        add_line(scan, &line);
        line_index_add(scan->log->index, line.offset, reader_offset(lines), line.is_ended);
        if (!check_patterns(scan->reader->options, error)) {
            g_prefix_error(error, "%s:%zu: ", name, line.number);
            return false;
        }
        warn_of_cut(scan, &line, job);
        if (scan->log->end >= LIMIT_LOG_LINES)
            return error_set(error, ERROR_FAILED,
                             "%s: the logs have more than %u lines; give a part", name,
                             LIMIT_LOG_LINES);
        if (line.offset >= scan->next_step && !step(scan, line.offset, job, error))
            return false;
    }
    if (scan->reader->options->thread && scan->thread_count == 1)
        job_notice(job, "--thread matches no line of %s, which is read as one thread", name);
    return reader_finish(lines, error);
}

bool log_reader_add(LogReader *reader, Input *input, bool failed, bool starts_run, Job *job,
                    GError **error)
{
    LogSet *set = reader->set;
    g_assert(failed || !set->failed);
    unsigned *runs = failed ? &set->failed : &set->passed;
    *runs += starts_run || !*runs;

    Log *log = g_new(Log, 1);
    *log = (Log){ input_ref(input), failed,          *runs - 1,
                  set->facts->len,  set->facts->len, .index = line_index_new(input) };
    g_ptr_array_add(set->logs, log);

    g_auto(Scan) scan = {
        .reader = reader, .log = log, .threads = idmap_new(), .crashes = crash_finder_new()
    };
    scan.steps = step_finder_new(input->name);
    scan.next_step = BYTES_PER_STEP;
    scan.parts.text = g_string_new(NULL);
    scan.watch = failed && log->first == set->first_failed ? error_watch_new(set, log, job) : NULL;
    enter_thread(&scan, 0);
    if (!read_lines(&scan, job, error))
        return false;

    line_index_seal(log->index);
    log->steps = step_finder_finish(scan.steps);
    crash_finder_finish(scan.crashes, set, log);
    if (scan.watch)
        error_watch_post(scan.watch, true);
    set->first_failed = failed ? set->first_failed : log->end;
    if (drain_is_full(set->drain))
        job_notice(job,
                   "the logs have more than %u templates, so further new lines share one; "
                   "hide what varies with --mask",
                   LIMIT_TEMPLATES);
    return true;
}

LogSet *log_reader_finish(LogReader *reader)
{
    g_autoptr(LogReader) used = reader;
    timeline_fill(used->set, used->clock);
    return g_steal_pointer(&used->set);
}
