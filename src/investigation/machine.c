/*
 * A false alarm sends the user away from a real bug. So a sign is the very words of a kernel, C
 * library, runtime or CI system and never a bare "timeout" or "killed"; it does not count on a line
 * that quotes source or reports a pass; and it does not count if a passing run has it too.
 */
#include "investigation/machine.h"

#include "base/pattern.h"
#include "base/reader.h"
#include "investigation/outside.h"
#include "investigation/run_choice.h"
#include "logs/clean.h"
#include "logs/record.h"
#include "session/surroundings.h"

#define MAX_LINE 4096
#define LINES_PER_CHECK 4096
#define MOST_SIGHTINGS 1000
#define MOST_TOOLS 3

typedef struct {
    MachineCause cause;
    int status; /* that says the same without a line, or 0 */
    const char *pattern;
} Sign;

static const Sign signs[] = {
    { MACHINE_MEMORY, 0,
      "Out of memory: Kill|oom-kill|OOMKilled(?!\"?[:=] ?false)|[Mm]emory exhausted"
      "|Cannot allocate memory|java\\.lang\\.OutOfMemoryError(?::|$)|^(?:E +)?MemoryError(?::|$)"
      "|heap out of memory|runtime: out of memory|: out of memory allocating"
      "|LLVM ERROR: out of memory|memory allocation of \\d+ bytes failed"
      "|instance of 'std::bad_alloc'|insufficient memory for the Java Runtime" },
    { MACHINE_DISK, 0,
      "[Nn]o space left on device|Disk quota exceeded|File size limit exceeded"
      "|not enough space on the disk|database or disk is full" },
    { MACHINE_TIMEOUT, 124,
      "\\*\\*\\*Timeout|^ *\\d+/\\d+ .* TIMEOUT +[\\d.]+s|Test timeout expired|Failed: Timeout >"
      "|test timed out after \\d|Build timed out|Timeout has been exceeded"
      "|exceeded the maximum (?:execution time|time limit)|execution took longer than \\d"
      "|No output has been received in the last|Too long with no output|CPU time limit exceeded"
      "|has timed out after \\d+ minutes|There was a timeout in the fork|^timeout: sending signal"
      "|(?:exit code|exit status|\\] Error) 124\\b" },
    { MACHINE_KILLED, 137,
      "^Killed$|\\d Killed(?:  |$)|\\] Killed$|Killed signal terminated program|signal: killed"
      "|signal: 9, SIGKILL|(?:exit code|exit status|Exit Code:|\\] Error) 137\\b" },
};

/* A test of how a shortage is handled, or source that a traceback quotes. */
static const char harmless_source[] =
    "^\\s*(?:ok \\d|PASS|XFAIL|SKIP|\\[ +OK +\\]|raise |throw |assert|>? *\\d+ \\| )|\\bPASSED\\b"
    "|\\.\\.\\. ok$|AssertionError|(?i:\\b(?:expected|(?:simulat|inject)(?:ed|ing))[ :])";

/*
 * Group 1 is the tool and group 2 its version. Only tools are listed, since the version of the
 * project itself, or of what it builds, is meant to change.
 */
static const char version_source[] =
    "(?|\\b(gcc|g\\+\\+|cc|c\\+\\+|GNU ld) \\([^)]*+\\) "
    "|\\b(gcc|clang|cmake|openjdk|[Jj]ava|Julia|Meson|ninja|node|npm|go) [Vv]ersion:? \"?(?:v|go)?"
    "|(C(?:XX)? compiler) identification is \\w+ "
    "|(?:^|-- )(Apache Maven|Gradle|GNU Make|Python|rustc|cargo|ruby|Node\\.js|PHP) v?"
    "|^platform .*?, (pytest)-"
    ")(\\d+(?:\\.\\d+)+(?:_\\d+)?)";

/* A line that has a sign or a version. */
typedef struct {
    const Sign *sign;
    char *tool;
    char *value; /* the version; or, of a sign, the line without its digits */
    char *text;
    const char *log;
    size_t line;
} Sighting;

typedef struct {
    Pattern *signs[G_N_ELEMENTS(signs)], *harmless, *version;
} Patterns;

static void patterns_init(Patterns *patterns)
{
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
        patterns->signs[i] = pattern_builtin(signs[i].pattern);
    patterns->harmless = pattern_builtin(harmless_source);
    patterns->version = pattern_builtin(version_source);
}

static void patterns_clear(Patterns *patterns)
{
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
        pattern_free(patterns->signs[i]);
    pattern_free(patterns->harmless);
    pattern_free(patterns->version);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Patterns, patterns_clear)

static void sighting_free(void *data)
{
    Sighting *sighting = data;
    g_free(sighting->tool);
    g_free(sighting->value);
    g_free(sighting->text);
    g_free(sighting);
}

static bool has_like(const GPtrArray *sightings, const Sighting *like)
{
    for (unsigned i = 0; i < sightings->len; i++) {
        const Sighting *other = sightings->pdata[i];
        if (other->sign == like->sign && g_strcmp0(other->tool, like->tool) == 0 &&
            g_str_equal(other->value, like->value))
            return true;
    }
    return false;
}

/* Takes the strings of @sighting. */
static void note(GPtrArray *sightings, Sighting sighting)
{
    Sighting *copy = g_memdup2(&sighting, sizeof sighting);
    if (sightings->len < MOST_SIGHTINGS && !has_like(sightings, copy))
        g_ptr_array_add(sightings, copy);
    else
        sighting_free(copy);
}

static char *without_digits(Slice text)
{
    GString *rest = g_string_new(NULL);
    for (size_t i = 0; i < text.len; i++)
        if (!g_ascii_isdigit(text.data[i]))
            g_string_append_c(rest, text.data[i]);
    return g_string_free(rest, false);
}

static void look_at(Patterns *patterns, Slice text, const char *log, size_t line, GPtrArray *seen)
{
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++) {
        if (pattern_find(patterns->signs[i], text, 0) &&
            !pattern_find(patterns->harmless, text, 0)) {
            note(seen,
                 (Sighting){ &signs[i], NULL, without_digits(text), slice_dup(text), log, line });
            return;
        }
    }
    for (Slice rest = text; pattern_find(patterns->version, rest, 0);) {
        Slice tool = pattern_group(patterns->version, 1),
              value = pattern_group(patterns->version, 2);
        note(seen,
             (Sighting){ NULL, slice_dup(tool), slice_dup(value), slice_dup(text), log, line });

        /* pytest's banner has Python's version within the first match. */
        if (!slice_is(tool, "pytest"))
            break;
        rest = slice_skip(rest, 1);
    }
}

static bool read_log(Patterns *patterns, Input *log, GPtrArray *seen, Job *job, GError **error)
{
    g_autoptr(Reader) reader = reader_new(log, MAX_LINE, error);
    g_autoptr(GString) cleaned = g_string_new(NULL);
    g_autoptr(GString) decoded = g_string_new(NULL);
    for (Line line; reader && reader_next(reader, &line);) {
        if (line.number % LINES_PER_CHECK == 0 && !job_check(job, error))
            return false;
        Record record = record_parse(clean_line(line.text, cleaned), decoded);
        look_at(patterns, slice_trim(record.message), log->name, line.number, seen);
    }
    return reader && reader_finish(reader, error);
}

void machine_fault_free(MachineFault *fault)
{
    g_free(fault->log);
    g_free(fault->quote);
    g_free(fault->tool);
    g_free(fault->was);
    g_free(fault->is);
    g_clear_pointer(&fault->tests, g_ptr_array_unref);
    g_clear_pointer(&fault->differences, g_array_unref);
    g_free(fault);
}

/* Another version of a tool will still be there in another run, and the code must cope with it. */
bool machine_fault_comes_first(const MachineFault *fault)
{
    if (fault->cause == MACHINE_OUTSIDE)
        return fault->is_same_code;
    return fault->cause != MACHINE_VERSION;
}

/* Lends the new fault. @sighting may be NULL. */
static MachineFault *add_fault(GPtrArray *faults, MachineCause cause, const Sighting *sighting)
{
    MachineFault *fault = g_new0(MachineFault, 1);
    fault->cause = cause;
    if (sighting) {
        fault->log = g_strdup(sighting->log);
        fault->line = (uint32_t)sighting->line;
        fault->quote = g_strdup(sighting->text);
    }
    g_ptr_array_add(faults, fault);
    return fault;
}

static const Sighting *first_new(const Sign *sign, const GPtrArray *red, const GPtrArray *green)
{
    for (unsigned i = 0; i < red->len; i++) {
        const Sighting *sighting = red->pdata[i];
        if (sighting->sign == sign && !has_like(green, sighting))
            return sighting;
    }
    return NULL;
}

static void add_shortages(const GPtrArray *red, const GPtrArray *green, int status,
                          GPtrArray *faults)
{
    for (const Sign *sign = signs; sign < signs + G_N_ELEMENTS(signs); sign++) {
        /* A kill comes last, and adds nothing once its reason is known. */
        if (sign->cause == MACHINE_KILLED && faults->len)
            break;

        const Sighting *sighting = first_new(sign, red, green);
        if (sighting || (status && status == sign->status))
            add_fault(faults, sign->cause, sighting);
    }
}

/* Where a build uses two versions of a tool, one must have come and another gone. */
static void add_versions(const GPtrArray *red, const GPtrArray *green, GPtrArray *faults)
{
    g_autoptr(GHashTable) told = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < red->len && g_hash_table_size(told) < MOST_TOOLS; i++) {
        const Sighting *now = red->pdata[i];
        if (!now->tool || has_like(green, now))
            continue;

        for (unsigned at = 0; at < green->len; at++) {
            const Sighting *then = green->pdata[at];
            if (g_strcmp0(then->tool, now->tool) == 0 && !has_like(red, then) &&
                g_hash_table_add(told, now->tool)) {
                MachineFault *fault = add_fault(faults, MACHINE_VERSION, now);
                fault->tool = g_strdup(now->tool);
                fault->was = g_strdup(then->value);
                fault->is = g_strdup(now->value);
            }
        }
    }
}

bool machine_examine(const Run *run, GPtrArray *faults, Job *job, GError **error)
{
    g_autoptr(GPtrArray) failed = run_inputs(run, EVIDENCE_FAILED_LOG);
    g_autoptr(GPtrArray) passed = run_inputs(run, EVIDENCE_PASSED_LOG);
    g_auto(Patterns) patterns;
    patterns_init(&patterns);
    g_autoptr(GPtrArray) red = g_ptr_array_new_with_free_func(sighting_free);
    g_autoptr(GPtrArray) green = g_ptr_array_new_with_free_func(sighting_free);
    g_autoptr(GPtrArray) last_green = g_ptr_array_new_with_free_func(sighting_free);
    for (unsigned i = 0; i < failed->len; i++)
        if (!read_log(&patterns, failed->pdata[i], red, job, error))
            return false;
    for (unsigned i = 0; red->len && i < passed->len; i++)
        if (!read_log(&patterns, passed->pdata[i], i + 1 < passed->len ? green : last_green, job,
                      error))
            return false;

    g_autoptr(GPtrArray) any_green = g_ptr_array_new();
    g_ptr_array_extend(any_green, green, NULL, NULL);
    g_ptr_array_extend(any_green, last_green, NULL, NULL);
    add_shortages(red, any_green, run->status, faults);
    add_versions(red, last_green, faults);
    return true;
}

/* Whether any test called @name failed: 1 if so, 0 if all passed, and -1 if there is none. */
static int has_failed(GHashTable *outcomes, const char *name)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(outcomes, name)) - 1;
}

/* The table for has_failed(). A run whose stacks cannot be read has no tests. */
static GHashTable *outcomes_of(Investigation *investigation, const Run *run, Job *job)
{
    g_autoptr(Investigation) other = investigation_other(investigation, run->id, job, NULL);
    g_autoptr(Spectrum) spectrum = other ? investigation_spectrum(other, job, NULL) : NULL;
    GHashTable *outcomes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = 0; spectrum && i < spectrum->tests->len; i++) {
        const Test *test = spectrum_test(spectrum, i);
        if (has_failed(outcomes, test->name) < 1)
            g_hash_table_insert(outcomes, g_strdup(test->name), GINT_TO_POINTER(test->failed + 1));
    }
    return outcomes;
}

/* The tests that fail now, failed in @red and passed in @other. */
static GPtrArray *turned_tests(Investigation *investigation, const Run *red, const Run *other,
                               Job *job)
{
    g_autoptr(Spectrum) now = investigation_spectrum(investigation, job, NULL);
    g_autoptr(GHashTable) in_red = outcomes_of(investigation, red, job);
    g_autoptr(GHashTable) in_other = outcomes_of(investigation, other, job);
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; now && i < now->tests->len; i++) {
        const Test *test = spectrum_test(now, i);
        if (test->failed && has_failed(in_red, test->name) == 1 &&
            has_failed(in_other, test->name) == 0 && g_hash_table_remove(in_red, test->name))
            g_ptr_array_add(names, g_strdup(test->name));
    }
    return names;
}

/* Runs of an older culprit have no surroundings, and get the benefit of the doubt. */
static bool have_same_surroundings(Investigation *investigation, const Run *one, const Run *other)
{
    g_autoptr(GArray) differences =
        session_compare_surroundings(investigation_session(investigation), one->id, other->id);
    return !differences || !differences->len;
}

void machine_find_flaky(Investigation *investigation, const GPtrArray *runs, GPtrArray *faults,
                        Job *job)
{
    const Run *run = investigation_run(investigation);
    for (unsigned i = runs->len; run->outcome == RUN_RED && i-- > 0;) {
        const Run *red = runs->pdata[i];
        if (red->outcome != RUN_RED || !run_is_clean_repeat(red, run))
            continue;

        for (unsigned at = runs->len; at-- > 0 && !job_is_cancelled(job);) {
            const Run *other = runs->pdata[at];
            if (other == red || !run_is_clean_repeat(other, run) ||
                !g_str_equal(other->commit, red->commit))
                continue;

            g_autoptr(GPtrArray) tests = turned_tests(investigation, red, other, job);
            bool has_turned = tests->len || (red->id == run->id && other->outcome == RUN_GREEN);
            if (has_turned && have_same_surroundings(investigation, other, red)) {
                MachineFault *fault = add_fault(faults, MACHINE_FLAKY, NULL);
                fault->tests = g_steal_pointer(&tests);
                fault->passed_in = other->id;
                fault->failed_in = red->id;
                fault->commit = run_tested_commit(red);
                return;
            }
        }
    }
}

void machine_find_outside(Investigation *investigation, const GPtrArray *runs, GPtrArray *faults)
{
    const Run *run = investigation_run(investigation), *green = runs_green_before(runs, run);
    if (!green)
        return;
    g_autoptr(GArray) differences =
        outside_differences(investigation_project(investigation)->repo,
                            investigation_session(investigation), green, run);
    if (!differences || !differences->len)
        return;

    MachineFault *fault = add_fault(faults, MACHINE_OUTSIDE, NULL);
    fault->differences = g_steal_pointer(&differences);
    fault->passed_in = green->id;
    fault->failed_in = run->id;
    fault->is_same_code = run_is_clean_repeat(green, run) && run_is_clean_repeat(run, run) &&
                          g_str_equal(green->commit, run->commit);
}
