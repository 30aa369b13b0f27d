/*
 * A false alarm sends the user away from a real bug. So a sign is the very words of a kernel, C
 * library, runtime or CI system and never a bare "timeout" or "killed"; it does not count on a line
 * that quotes source or reports a pass; and it does not count if a passing run has it too.
 */
#include "investigation/machine.h"

#include "base/pattern.h"
#include "base/reader.h"
#include "logs/clean.h"
#include "logs/record.h"

#define MAX_LINE 4096
#define LINES_PER_CHECK 4096
#define MOST_SIGHTINGS 1000
#define MOST_TOOLS 3

typedef struct {
    const char *cause, *why;
    int status; /* that says the same without a line, or 0 */
    const char *pattern;
} Sign;

static const Sign signs[] = {
    { "memory", "Memory ran out, so the code may be sound, unless it asks for too much.", 0,
      "Out of memory: Kill|oom-kill|OOMKilled(?!\"?[:=] ?false)|[Mm]emory exhausted"
      "|Cannot allocate memory|java\\.lang\\.OutOfMemoryError(?::|$)|^(?:E +)?MemoryError(?::|$)"
      "|heap out of memory|runtime: out of memory|: out of memory allocating"
      "|LLVM ERROR: out of memory|memory allocation of \\d+ bytes failed"
      "|instance of 'std::bad_alloc'|insufficient memory for the Java Runtime" },
    { "disk", "The disk or a quota is full, so the code may be sound.", 0,
      "[Nn]o space left on device|Disk quota exceeded|File size limit exceeded"
      "|not enough space on the disk|database or disk is full" },
    { "timeout", "Time ran out: the machine was slow, or else the code hangs.", 124,
      "\\*\\*\\*Timeout|^ *\\d+/\\d+ .* TIMEOUT +[\\d.]+s|Test timeout expired|Failed: Timeout >"
      "|test timed out after \\d|Build timed out|Timeout has been exceeded"
      "|exceeded the maximum (?:execution time|time limit)|execution took longer than \\d"
      "|No output has been received in the last|Too long with no output|CPU time limit exceeded"
      "|has timed out after \\d+ minutes|There was a timeout in the fork|^timeout: sending signal"
      "|(?:exit code|exit status|\\] Error) 124\\b" },
    { "killed", "A process got SIGKILL, as when memory runs out or a time limit ends it.", 137,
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
} Lookout;

static void lookout_init(Lookout *lookout)
{
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
        lookout->signs[i] = pattern_builtin(signs[i].pattern);
    lookout->harmless = pattern_builtin(harmless_source);
    lookout->version = pattern_builtin(version_source);
}

static void lookout_clear(Lookout *lookout)
{
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
        pattern_free(lookout->signs[i]);
    pattern_free(lookout->harmless);
    pattern_free(lookout->version);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Lookout, lookout_clear)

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

static void look_at(Lookout *lookout, Slice text, const char *log, size_t line, GPtrArray *seen)
{
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++) {
        if (pattern_find(lookout->signs[i], text, 0) && !pattern_find(lookout->harmless, text, 0)) {
            note(seen,
                 (Sighting){ &signs[i], NULL, without_digits(text), slice_dup(text), log, line });
            return;
        }
    }
    for (Slice rest = text; pattern_find(lookout->version, rest, 0);) {
        Slice tool = pattern_group(lookout->version, 1), value = pattern_group(lookout->version, 2);
        note(seen,
             (Sighting){ NULL, slice_dup(tool), slice_dup(value), slice_dup(text), log, line });

        /* pytest's banner has Python's version within the first match. */
        if (!slice_is(tool, "pytest"))
            break;
        rest = slice_skip(rest, 1);
    }
}

static bool read_log(Lookout *lookout, Input *log, GPtrArray *seen, Job *job, GError **error)
{
    g_autoptr(Reader) reader = reader_new(log, MAX_LINE, error);
    g_autoptr(GString) cleaned = g_string_new(NULL);
    g_autoptr(GString) decoded = g_string_new(NULL);
    for (Line line; reader && reader_next(reader, &line);) {
        if (line.number % LINES_PER_CHECK == 0 && !job_check(job, error))
            return false;
        Record record = record_parse(clean_line(line.text, cleaned), decoded);
        look_at(lookout, slice_trim(record.message), log->name, line.number, seen);
    }
    return reader && reader_finish(reader, error);
}

static void set_evidence(json_t *finding, const char *cause, const Sighting *sighting)
{
    finding_set_text(finding, "cause", cause);
    if (sighting) {
        finding_set_text(finding, "log", sighting->log);
        finding_set_number(finding, "log_line", (json_int_t)sighting->line);
        finding_set_text(finding, "quote", sighting->text);
    }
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
                          json_t *findings)
{
    size_t known = json_array_size(findings);
    for (const Sign *sign = signs; sign < signs + G_N_ELEMENTS(signs); sign++) {
        /* A kill comes last, and adds nothing once its reason is known. */
        if (sign == &signs[G_N_ELEMENTS(signs) - 1] && json_array_size(findings) > known)
            break;

        const Sighting *sighting = first_new(sign, red, green);
        g_autofree char *ending = g_strdup_printf("exit status %d", status);
        if (sighting || (status && status == sign->status))
            set_evidence(finding_add(findings, FINDING_MACHINE, sighting ? sighting->text : ending,
                                     "%s", sign->why),
                         sign->cause, sighting);
    }
}

/* Where a build uses two versions of a tool, one must have come and another gone. */
static void add_versions(const GPtrArray *red, const GPtrArray *green, json_t *findings)
{
    g_autoptr(GHashTable) told = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < red->len && g_hash_table_size(told) < MOST_TOOLS; i++) {
        const Sighting *now = red->pdata[i];
        if (!now->tool || has_like(green, now))
            continue;

        for (unsigned at = 0; at < green->len; at++) {
            const Sighting *then = green->pdata[at];
            if (g_strcmp0(then->tool, now->tool) == 0 && !has_like(red, then) &&
                g_hash_table_add(told, now->tool))
                set_evidence(finding_add(findings, FINDING_MACHINE, now->text,
                                         "%s was %s in the last green run, and is now %s.",
                                         now->tool, then->value, now->value),
                             "version", now);
        }
    }
}

bool machine_examine(const GPtrArray *failed, const GPtrArray *passed, int status, json_t *findings,
                     Job *job, GError **error)
{
    g_auto(Lookout) lookout;
    lookout_init(&lookout);
    g_autoptr(GPtrArray) red = g_ptr_array_new_with_free_func(sighting_free);
    g_autoptr(GPtrArray) green = g_ptr_array_new_with_free_func(sighting_free);
    g_autoptr(GPtrArray) last_green = g_ptr_array_new_with_free_func(sighting_free);
    for (unsigned i = 0; i < failed->len; i++)
        if (!read_log(&lookout, failed->pdata[i], red, job, error))
            return false;
    for (unsigned i = 0; red->len && i < passed->len; i++)
        if (!read_log(&lookout, passed->pdata[i], i + 1 < passed->len ? green : last_green, job,
                      error))
            return false;

    g_autoptr(GPtrArray) any_green = g_ptr_array_new();
    g_ptr_array_extend(any_green, green, NULL, NULL);
    g_ptr_array_extend(any_green, last_green, NULL, NULL);
    add_shortages(red, any_green, status, findings);
    add_versions(red, last_green, findings);
    return true;
}
