/* The Test Anything Protocol, as any program may print it. */
#include "runners/tap.h"

#include "base/pattern.h"
#include "runners/cxx.h"
#include "runners/rows.h"

#define SUBTEST_INDENT 4
#define DEEPEST_SUBTEST 16

static Slice unquoted(Slice value)
{
    value = slice_trim(value);
    bool is_quoted = value.len >= 2 && strchr("'\"", value.data[0]) &&
                     value.data[value.len - 1] == value.data[0];
    return is_quoted ? (Slice){ value.data + 1, value.len - 2 } : value;
}

/* The value of the first of the @keys, which are alternatives in a pattern. */
static Slice field(Slice text, const char *keys)
{
    g_autofree char *source =
        g_strdup_printf("(?m)^[ #]*(?:%s): +(?:[|>][-+]?\\n *)?(\\S.*)", keys);
    g_autoptr(Pattern) pattern = pattern_builtin(source);
    return pattern_find(pattern, text, 0) ? unquoted(pattern_capture(pattern)) : (Slice){ 0 };
}

void tap_describe(Failure *failure, Slice diagnostics)
{
    if (!diagnostics.len)
        return;

    g_autoptr(GString) message = g_string_new(NULL);
    g_autoptr(Pattern) of_bats = pattern_builtin("(?m)`.*' failed.*");
    slice_append(message, pattern_find(of_bats, diagnostics, 0)
                              ? pattern_capture(of_bats)
                              : field(diagnostics, "message|error"));
    Slice got = field(diagnostics, "got|actual|found"),
          wanted = field(diagnostics, "expect(?:ed)?|wanted");
    if (got.data && wanted.data) {
        g_string_append_printf(message, "%sgot %.*s, expected %.*s", message->len ? ": " : "",
                               (int)got.len, got.data, (int)wanted.len, wanted.data);
    }

    g_autoptr(Pattern) place =
        pattern_builtin("(?m)(?|\\bat (\\S+) line (\\d+)|in (?:test )?file (.+), line (\\d+)"
                        "|^ *(?:at|location): .*?([^\\s('\"]+?):(\\d+)"
                        "|^ *file(?:Name)?: ['\"]?([^'\"\\n]+)['\"]?\\n *line(?:Number)?: (\\d+))");
    bool has_place = pattern_find(place, diagnostics, 0);
    cxx_describe(failure, slice_of_string(message),
                 has_place ? pattern_group(place, 1) : (Slice){ 0 },
                 has_place ? pattern_group(place, 2) : (Slice){ 0 });
}

/* Cuts from *@rest what follows a point: comments, and a block of YAML. */
static Slice cut_diagnostics(Slice *rest, bool are_comments_headings)
{
    Slice all = *rest;
    bool is_in_yaml = false;
    for (Slice next = *rest; next.len; *rest = next) {
        Slice line = slice_cut(&next, '\n'), said = slice_trim(line);
        bool is_indented = slice_starts(line, " ") || !line.len;
        if (is_indented && (is_in_yaml || slice_is(said, "---")))
            is_in_yaml = !slice_is(said, "...");
        else if (slice_starts(said, are_comments_headings ? "# " : "# Subtest") ||
                 slice_starts(said, "ok") || slice_starts(said, "not ok") ||
                 !(is_indented || slice_starts(said, "#")))
            break;
    }
    return slice_head(all, all.len - rest->len);
}

typedef struct {
    /* The points at each depth. Subtests come before the point that names them. */
    Failures *levels[DEEPEST_SUBTEST + 1];
    GHashTable *uses[DEEPEST_SUBTEST + 1]; /* how often each name has come */

    uint64_t planned, seen; /* over all streams */
    Slice bail;
    Slice heading; /* of the test that the points are checks of, if the stream has such */
} Reading;

static void level_clear(Reading *reading, size_t depth)
{
    g_clear_pointer(&reading->levels[depth], failures_free);
    g_clear_pointer(&reading->uses[depth], g_hash_table_unref);
}

static char *unique_name(Reading *reading, size_t depth, Slice name)
{
    if (!reading->levels[depth]) {
        reading->levels[depth] = failures_new();
        reading->uses[depth] = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    }
    g_autofree char *bare = slice_dup(name);
    unsigned uses = GPOINTER_TO_UINT(g_hash_table_lookup(reading->uses[depth], bare)) + 1;
    g_hash_table_insert(reading->uses[depth], g_strdup(bare), GUINT_TO_POINTER(uses));
    return uses == 1 ? g_steal_pointer(&bare) : g_strdup_printf("%s (%u)", bare, uses);
}

static void take_point(Reading *reading, const Pattern *point, Slice diagnostics)
{
    size_t depth = pattern_group(point, 1).len / SUBTEST_INDENT;
    if (depth >= DEEPEST_SUBTEST)
        return;
    reading->seen += depth == 0;

    Slice said = pattern_group(point, pattern_group(point, 4).len ? 4 : 3);
    g_autoptr(GString) full = g_string_new_len(reading->heading.data, (gssize)reading->heading.len);
    slice_append(g_string_append(full, full->len ? " > " : ""),
                 said.len ? said : slice_of("unnamed"));
    g_autofree char *name = unique_name(reading, depth, slice_of_string(full));
    Failures *level = reading->levels[depth], *within = reading->levels[depth + 1];
    if (pattern_group(point, 5).data) {
        failures_skip(level, slice_of(name));
    } else if (!pattern_group(point, 2).data) {
        failures_pass(level, slice_of(name));
    } else if (within && within->all->len) {
        g_autofree char *prefix = g_strconcat(name, "/", NULL);
        failures_absorb(level, within, prefix);
    } else {
        Failure *failure = failures_add(level, slice_of(name), diagnostics);
        failure->id = slice_dup(said);
        tap_describe(failure, diagnostics);
    }
    level_clear(reading, depth + 1);
}

/* Within a harness's test, or after a signal, the broken plan is only a symptom. */
static void add_broken_plan(const Reading *reading, const RunOutput *output, Failures *failures)
{
    if (failures->all->len || !output->words || output->status > 128)
        return;
    g_autofree char *count =
        g_strdup_printf("planned %" G_GUINT64_FORMAT " tests, but ran %" G_GUINT64_FORMAT,
                        reading->planned, reading->seen);
    Failure *failure = failures_add(failures, slice_of("the plan"), output->text);
    failure_set(&failure->message, reading->bail.len ? reading->bail : slice_of(count));
}

static bool read_tap(RunOutput *output, Failures *failures)
{
    g_autoptr(Pattern) sign = pattern_builtin("(?m)^(?:1\\.\\.\\d+ *(?:#|$)|TAP version \\d+$)");
    if (!pattern_find(sign, output->text, 0))
        return false;

    g_autoptr(Pattern) plan = pattern_builtin("^1\\.\\.(\\d+) *(?:#|$)");
    g_autoptr(Pattern) point =
        pattern_builtin("^((?:    )*+)(not )?ok(?: +|$)(\\d*+) *(?:- *)?(.*?) *(?: in \\d+ms|"
                        "(?<!\\\\)# *(?:(?i:(skip|todo))|time=|in \\d+ ms).*| - ERROR:.*)?$");

    /* tape names a test in a comment, and its checks alike in every test. Its plan comes last. */
    g_autoptr(Pattern) of_tape =
        pattern_builtin("(?m)^TAP version 13\\n(?:# (?!Subtest).*\\n)++(?:not )?ok 1 (?!- )");
    bool has_headings = pattern_find(of_tape, output->text, 0);
    Reading reading = { 0 };
    for (Slice rest = output->text; rest.len;) {
        Slice line = slice_cut(&rest, '\n');
        if (slice_starts(line, "Bail out!"))
            reading.bail = line;
        else if (has_headings && slice_starts(line, "# "))
            reading.heading = slice_trim(slice_skip(line, 1));
        else if (pattern_find(plan, line, 0))
            reading.planned += g_ascii_strtoull(pattern_capture(plan).data, NULL, 10);
        else if (pattern_find(point, line, 0))
            take_point(&reading, point, cut_diagnostics(&rest, has_headings));
    }

    /* Subtests that no point followed are those of a test that died. */
    for (size_t depth = 0; depth <= DEEPEST_SUBTEST; depth++) {
        if (reading.levels[depth] && (!depth || reading.levels[depth]->all->len))
            failures_absorb(failures, reading.levels[depth], "");
        level_clear(&reading, depth);
    }
    failures->is_cut_short = reading.bail.len || reading.seen < reading.planned;
    if (failures->is_cut_short)
        add_broken_plan(&reading, output, failures);
    failures->is_cut_short |= has_headings && !reading.planned;
    return true;
}

const Runner runner_tap = { "TAP", RANK_PROTOCOL, .read = read_tap };
