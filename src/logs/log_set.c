#include "logs/log_set.h"

#include "base/decode.h"
#include "base/limits.h"
#include "base/reader.h"
#include "logs/clean.h"
#include "logs/mask.h"

#define LINES_PER_STEP 8192

/* What reading one log needs besides the set. */
typedef struct {
    LogSet *set;
    Log *log;
    const LogOptions *options;
    Names *thread_names;
    uint32_t thread; /* of the last line that named one */
    GString *cleaned, *masked, *rewritten[2];
} Scan;

static void scan_clear(Scan *scan)
{
    names_free(scan->thread_names);
    g_string_free(scan->cleaned, true);
    g_string_free(scan->masked, true);
    g_string_free(scan->rewritten[0], true);
    g_string_free(scan->rewritten[1], true);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scan, scan_clear)

static void log_free(void *data)
{
    Log *log = data;
    input_unref(log->input);
    g_array_unref(log->offsets);
    g_free(log);
}

LogSet *log_set_new(void)
{
    LogSet *set = g_new0(LogSet, 1);
    set->logs = g_ptr_array_new_with_free_func(log_free);
    set->drain = drain_new();
    set->occurrences = g_array_new(false, true, sizeof(Occurrences));
    set->templates = g_array_new(false, false, sizeof(uint32_t));
    set->threads = g_array_new(false, false, sizeof(uint32_t));
    set->seen = idmap_new();
    return set;
}

void log_set_free(LogSet *set)
{
    g_ptr_array_unref(set->logs);
    drain_free(set->drain);
    g_array_unref(set->occurrences);
    g_array_unref(set->templates);
    g_array_unref(set->threads);
    idmap_free(set->seen);
    g_free(set);
}

/* One of two buffers, emptied: the one that @text does not lie in. */
static GString *spare_buffer(Scan *scan, Slice text)
{
    return g_string_truncate(scan->rewritten[text.data == scan->rewritten[0]->str], 0);
}

/* Notes the line's thread and returns the line without it. A line with none continues the last. */
static Slice take_thread(Scan *scan, Slice text)
{
    Pattern *pattern = scan->options->thread;
    if (!pattern || !pattern_find(pattern, text, 0))
        return text;

    Slice name = pattern_capture(pattern);
    size_t start = (size_t)(name.data - text.data);
    scan->thread = names_add(scan->thread_names, name) + 1;

    GString *rest = spare_buffer(scan, text);
    if (pattern_group(pattern, 0).data == text.data && pattern_group(pattern, 0).len < text.len) {
        slice_append(rest, slice_skip(text, pattern_group(pattern, 0).len));
    } else {
        slice_append(rest, slice_head(text, start));
        g_string_append(rest, WILDCARD);
        slice_append(rest, slice_skip(text, start + name.len));
    }
    return slice_of_string(rest);
}

static Slice apply_masks(Scan *scan, Slice text)
{
    const GPtrArray *masks = scan->options->masks;
    for (unsigned i = 0; masks && i < masks->len; i++) {
        GString *masked = spare_buffer(scan, text);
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

static uint32_t count_template(Scan *scan, Slice masked)
{
    /* Most masked lines repeat, so Drain sees only the first of each. */
    LogSet *set = scan->set;
    uint64_t hash = hash_slice(masked);
    uint32_t template = idmap_get(set->seen, hash);
    if (template == ID_NONE) {
        template = drain_add(set->drain, masked);
        idmap_set(set->seen, hash, template);
        g_array_set_size(set->occurrences, drain_count(set->drain));
    }

    Occurrences *occurrences = &g_array_index(set->occurrences, Occurrences, template);
    occurrences->fail += scan->log->failed;
    occurrences->pass += !scan->log->failed;
    return template;
}

static void add_line(Scan *scan, const Line *line)
{
    Slice text = clean_line(line->text, scan->cleaned);
    mask_line(apply_masks(scan, take_thread(scan, text)), scan->masked);
    uint32_t template =
        scan->masked->len ? count_template(scan, slice_of_string(scan->masked)) : ID_NONE;

    g_array_append_val(scan->set->templates, template);
    g_array_append_val(scan->set->threads, scan->thread);
    g_array_append_val(scan->log->offsets, line->offset);
    scan->log->line_count++;
}

static bool read_lines(Scan *scan, Job *job, GError **error)
{
    const char *name = scan->log->input->name;
    g_autoptr(Reader) reader = reader_new(scan->log->input, LIMIT_LOG_LINE_BYTES, error);
    if (!reader)
        return false;

    bool has_text = false;
    for (Line line; reader_next(reader, &line);) {
        add_line(scan, &line);
        has_text |= scan->masked->len > 0;
        if (!check_patterns(scan->options, error)) {
            g_prefix_error(error, "%s:%zu: ", name, line.number);
            return false;
        }
        if (line.is_cut)
            job_notice(job, "%s has lines longer than %zu KB; only their starts were read", name,
                       LIMIT_LOG_LINE_BYTES >> 10);
        if (line.number % LINES_PER_STEP == 0 &&
            !job_step(job, "Reading lines:", scan->set->templates->len, 0, error))
            return false;
    }

    uint64_t end = reader_offset(reader);
    g_array_append_val(scan->log->offsets, end);
    if (!reader_finish(reader, error))
        return false;
    if (scan->options->thread && !names_count(scan->thread_names))
        job_notice(job, "--thread matches no line of %s, which is read as one thread", name);
    return has_text ||
           error_set(error, ERROR_FAILED,
                     "%s is empty; if the command writes to standard error, capture it with 2>&1",
                     name);
}

bool log_set_add(LogSet *set, Input *input, bool failed, const LogOptions *options, Job *job,
                 GError **error)
{
    Input *plain = decode_to_plain(input, job, error);
    if (!plain)
        return false;

    Log *log = g_new(Log, 1);
    *log =
        (Log){ plain, failed, set->templates->len, 0, g_array_new(false, false, sizeof(uint64_t)) };
    g_ptr_array_add(set->logs, log);
    set->failed += failed;
    set->passed += !failed;

    g_auto(Scan) scan = {
        .set = set,
        .log = log,
        .options = options,
        .thread_names = names_new(),
        .cleaned = g_string_new(NULL),
        .masked = g_string_new(NULL),
        .rewritten = { g_string_new(NULL), g_string_new(NULL) },
    };
    if (!read_lines(&scan, job, error))
        return false;
    if (drain_is_full(set->drain))
        job_notice(job,
                   "the logs have more than %u templates, so further new lines share one; "
                   "hide what varies with --mask",
                   LIMIT_TEMPLATES);
    return true;
}

const Log *log_set_log_of(const LogSet *set, LineId line)
{
    unsigned low = 0, high = set->logs->len;
    while (high - low > 1) {
        unsigned middle = low + (high - low) / 2;
        const Log *log = set->logs->pdata[middle];
        *(log->first <= line ? &low : &high) = middle;
    }
    return set->logs->pdata[low];
}

double log_set_susp(const LogSet *set, uint32_t template)
{
    Occurrences occurrences = log_set_occurrences(set, template);
    if (!occurrences.pass || !occurrences.fail)
        return occurrences.fail > 0;

    double fail = (double)occurrences.fail / set->failed;
    double pass = (double)occurrences.pass / set->passed;
    return fail / (fail + pass);
}

char *log_line_text(const Log *log, LineId line)
{
    const uint64_t *ends = &g_array_index(log->offsets, uint64_t, line - log->first);
    size_t size = (size_t)MIN(ends[1] - ends[0], LIMIT_LOG_LINE_BYTES);
    g_autofree char *bytes = g_malloc(size + 1);
    gssize got = input_read(log->input, ends[0], bytes, size, NULL);

    g_autoptr(GString) scratch = g_string_new(NULL);
    return slice_dup(clean_line((Slice){ bytes, (size_t)MAX(got, 0) }, scratch));
}
