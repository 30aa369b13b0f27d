/* Maven's Surefire and Failsafe: their XML reports where the run wrote any, or else the console. */
#include "base/pattern.h"
#include "runners/java_tests.h"
#include "runners/rows.h"

#define REPORTS(plugin) "^(.*)/[^/]+/" plugin "-reports/TEST-[^/]*$"
#define LEVEL "^(?:\\[(?:INFO|WARN|WARNING|ERROR)\\] )?"
#define CRASH "The forked VM terminated without properly saying goodbye"

/* Starts the id of a test that Failsafe ran, since another property selects those. */
#define OF_FAILSAFE "failsafe:"

static void give_to_failsafe(Failure *failure)
{
    g_autofree char *id = failure->id;
    failure->id = g_strconcat(OF_FAILSAFE, id, NULL);
}

static bool has(Slice text, const char *expression)
{
    g_autoptr(Pattern) pattern = pattern_builtin(expression);
    return pattern_find(pattern, text, 0);
}

static unsigned number_of(const Pattern *pattern, unsigned group)
{
    g_autofree char *digits = slice_dup(pattern_group(pattern, group));
    return (unsigned)g_ascii_strtoull(digits, NULL, 10);
}

/*
 * Parts "method(a.Class)", "a.Class.method" or a bare method of the class that is @running, which
 * are how the versions print a test.
 */
static void split_test(Pattern *forms, Slice printed, Slice running, Slice *class, Slice *test)
{
    *class = running;
    *test = printed;
    if (!pattern_find(forms, printed, 0) || slice_equal(printed, running))
        return;
    if (pattern_group(forms, 1).data) {
        *class = pattern_group(forms, 1);
        *test = pattern_group(forms, 2);
    } else if (slice_equal(pattern_group(forms, 4), running) ||
               memchr(pattern_group(forms, 4).data, '.', pattern_group(forms, 4).len)) {
        *class = pattern_group(forms, 4);
        *test = pattern_group(forms, 3);
    }
}

/* Before version 3 a nested class's test is printed as the outer class's, but its frame tells. */
static Slice nested_class(Slice class, Slice test, Slice trace)
{
    g_autofree char *outer = g_strdup_printf("at %.*s$", (int)class.len, class.data);
    while (trace.len) {
        Slice frame = slice_trim(slice_cut(&trace, '\n'));
        if (!slice_starts(frame, outer))
            continue;
        Slice method = slice_skip(frame, strlen(outer)), inner = slice_cut(&method, '.');
        if (inner.len && !g_ascii_isdigit(*inner.data) &&
            slice_equal(slice_cut(&method, '('), test))
            return slice_head(slice_skip(frame, strlen("at ")), class.len + 1 + inner.len);
    }
    return class;
}

/* A trace ends at a line of Maven's own or, where those have no level, at the gap after a frame. */
static Slice trace_at(Slice rest, Pattern *of_maven)
{
    Slice all = rest;
    for (bool is_after_frame = false; rest.len;) {
        Slice next = rest, line = slice_cut(&next, '\n');
        if (line.len ? pattern_find(of_maven, line, 0) : is_after_frame)
            break;
        is_after_frame =
            slice_starts(slice_trim(line), "at ") || slice_starts(slice_trim(line), "... ");
        rest = next;
    }
    return slice_head(all, all.len - rest.len);
}

static void read_console(Slice text, Failures *failures)
{
    g_autoptr(Pattern) suite =
        pattern_builtin(LEVEL "(?:Running|Tests run: .*Time elapsed.* --? in) (\\S+)$");
    g_autoptr(Pattern) failed = pattern_builtin(
        LEVEL "(?!Tests run: )(.+?) (?:--| ) ?Time elapsed: [^<]*<<< (?:FAILURE|ERROR)!");
    g_autoptr(Pattern) total = pattern_builtin(
        LEVEL
        "Tests run: (\\d+), Failures: (\\d+), Errors: (\\d+), Skipped: (\\d+)(?:, Flakes: \\d+)?$");
    g_autoptr(Pattern) flake = pattern_builtin("^\\[WARN(?:ING)?\\] (\\S.*)");
    g_autoptr(Pattern) forms =
        pattern_builtin("^([\\w$]+(?:\\.[\\w$]+)*)\\.([\\w$]+(?:[\\[({ "
                        "].*?){0,1}?)(?:\\(\\1\\))?$|^(.+)\\(([\\w$.]+)\\)$");
    g_autoptr(Pattern) of_maven =
        pattern_builtin("^\\[(?:INFO|WARN|WARNING|ERROR)\\]|^Running |^Results ?:|Time elapsed: ");

    Slice running = slice_of(""), class, test;
    unsigned passed = 0, skipped = 0;
    bool is_in_flakes = false, is_failsafe = false;
    for (Slice rest = text; rest.len;) {
        Slice line = slice_cut(&rest, '\n');
        if (slice_starts(line, "[INFO] --- ")) {
            is_failsafe = memmem(line.data, line.len, "failsafe", strlen("failsafe")) != NULL;
        } else if (pattern_find(suite, line, 0)) {
            running = pattern_capture(suite);
        } else if (pattern_find(failed, line, 0)) {
            split_test(forms, pattern_capture(failed), running, &class, &test);
            Slice trace = trace_at(rest, of_maven);
            Failure *failure =
                java_tests_add(failures, nested_class(class, test, trace), test, trace);
            if (failure && is_failsafe)
                give_to_failsafe(failure);
        } else if (pattern_find(total, line, 0)) {
            unsigned others = number_of(total, 2) + number_of(total, 3) + number_of(total, 4);
            passed += number_of(total, 1) - MIN(others, number_of(total, 1));
            skipped += number_of(total, 4);
            is_in_flakes = false;
        } else if (pattern_find(flake, line, 0)) {
            Slice printed = slice_trim(pattern_capture(flake));
            is_in_flakes |= slice_is(printed, "Flakes:");
            split_test(forms, printed, running, &class, &test);
            g_autofree char *name = java_tests_name(class, test);
            if (is_in_flakes && failures_find(failures, name))
                failures_pass(failures, slice_of(name));
        }
    }
    failures->passed = MAX(failures->passed, passed);
    failures->skipped = skipped;
}

static void add_stopped_class(Failures *failures, Slice class, const char *kind, Slice why,
                              bool is_failsafe)
{
    Failure *failure = java_tests_add(failures, class, class, why);
    if (!failure)
        return;
    failure->kind = g_strdup(kind);
    if (is_failsafe)
        give_to_failsafe(failure);
}

/* Of a JVM that died or was killed, Surefire tells only the classes that were running. */
static void read_crashes(Slice text, Failures *failures)
{
    g_autoptr(Pattern) crashed =
        pattern_builtin("(?m)^(?:\\[ERROR\\] )?Crashed tests:\\n((?:\\[ERROR\\] [\\w$.]+\\n)+)");
    g_autoptr(Pattern) started = pattern_builtin("(?m)" LEVEL "Running ([\\w$.]+)$");
    g_autoptr(Pattern) timeout =
        pattern_builtin("There was a timeout (?:or other error )?in the fork");
    bool is_failsafe = has(text, "Failed to execute goal \\S*failsafe");
    for (Slice rest = text; pattern_find(crashed, rest, 0);) {
        Slice names = pattern_capture(crashed);
        rest = slice_skip(rest, (size_t)(names.data - rest.data) + names.len);
        while (names.len) {
            Slice class = slice_skip(slice_cut(&names, '\n'), strlen("[ERROR] "));
            add_stopped_class(failures, class, "crash", slice_of(CRASH), is_failsafe);
        }
    }
    if (!pattern_find(timeout, text, 0))
        return;

    Slice class = { 0 }, rest = text;
    while (pattern_find(started, rest, 0)) {
        class = pattern_capture(started);
        rest = slice_skip(rest, (size_t)(class.data - rest.data) + class.len);
    }
    if (class.len && !has(rest, "Tests run: .*Time elapsed"))
        add_stopped_class(failures, class, "timeout", pattern_group(timeout, 0), is_failsafe);
}

static bool read_surefire(RunOutput *output, Failures *failures)
{
    bool has_reports = java_tests_read_reports(output, REPORTS("surefire"), false, failures);
    unsigned units = failures->all->len;
    has_reports |= java_tests_read_reports(output, REPORTS("failsafe"), false, failures);
    for (unsigned i = units; i < failures->all->len; i++)
        give_to_failsafe(failures_at(failures, i));
    if (!has_reports &&
        !has(output->text,
             "(?m)" LEVEL " T E S T S$|^\\[(?:INFO|WARNING|ERROR)\\] Tests run: \\d+, F"))
        return false;

    if (!has_reports)
        read_console(output->text, failures);
    read_crashes(output->text, failures);
    failures->is_cut_short |=
        has(output->text, "(?m)" CRASH "|There was a timeout|^\\[INFO\\] .* \\.* ?SKIPPED$");
    return true;
}

/* Commas part the patterns, and Surefire has no escapes: "?" stands for any odd character. */
static char *patterns_of(const GPtrArray *tests)
{
    GString *all = g_string_new(NULL);
    for (unsigned i = 0; i < tests->len; i++) {
        const char *id = tests->pdata[i], *parameters = id + strcspn(id, "[");
        g_string_append(all, i ? "," : "");
        for (const char *at = id; *at; at = g_utf8_next_char(at)) {
            if (at <= parameters || g_ascii_isalnum(*at) || (*at == ']' && !at[1]))
                g_string_append_len(all, at, g_utf8_next_char(at) - at);
            else
                g_string_append_c(all, '?');
        }
    }
    return g_string_free(all, false);
}

static bool is_selection(const char *property)
{
    return g_str_has_prefix(property, "test=") || g_str_has_prefix(property, "it.test=");
}

static void drop_selections(TestCommand *command, int from)
{
    for (int i = from; command->words[i];) {
        const char *word = command->words[i], *next = command->words[i + 1];
        bool is_apart = (g_str_equal(word, "-D") || g_str_equal(word, "--define")) && next &&
                        is_selection(next);
        if (is_apart)
            test_command_remove(command, i);
        if (is_apart || (g_str_has_prefix(word, "-D") && is_selection(word + 2)))
            test_command_remove(command, i);
        else
            i++;
    }
}

static bool select_surefire(const GPtrArray *tests, TestCommand *command)
{
    g_autoptr(GPtrArray) units = g_ptr_array_new(), integrations = g_ptr_array_new();
    for (unsigned i = 0; i < tests->len; i++) {
        const char *id = tests->pdata[i];
        if (!java_tests_can_select(id))
            return false;
        if (g_str_has_prefix(id, OF_FAILSAFE))
            g_ptr_array_add(integrations, (char *)id + strlen(OF_FAILSAFE));
        else
            g_ptr_array_add(units, (char *)id);
    }

    /* A module may have none of the tests, which is no error. */
    g_autofree char *unit = patterns_of(units), *whole = patterns_of(integrations);
    g_autofree char *first = g_strconcat("-Dtest=", *unit ? unit : "NoSuchTest", NULL);
    g_autofree char *second = g_strconcat("-Dit.test=", *whole ? whole : "NoSuchTest", NULL);
    const char *options[] = { first,
                              "-Dsurefire.failIfNoSpecifiedTests=false",
                              "-DfailIfNoTests=false",
                              second,
                              "-Dit.failIfNoSpecifiedTests=false",
                              "-Dfailsafe.failIfNoSpecifiedTests=false",
                              NULL };

    int maven = MAX(test_command_find(command, "mvn"), test_command_find(command, "mvnw"));
    if (maven < 0) {
        /* Maven reads the first from 3.9, and before that takes properties from the second. */
        g_autofree char *joined = g_strjoinv(" ", (char **)options);
        test_command_set(command, "MAVEN_ARGS", joined, " ");
        test_command_set(command, "MAVEN_OPTS", joined, " ");
        return true;
    }

    drop_selections(command, maven + 1);
    const char *const *words = (const char *const *)command->words + maven;
    if (!*whole && g_strv_contains(words, "test") && !g_strv_contains(words, "verify"))
        options[3] = NULL;
    for (const char **option = options; *option; option++)
        if (!g_strv_contains((const char *const *)command->words, *option))
            test_command_insert(command, -1, *option);
    return true;
}

const Runner runner_surefire = { "Surefire", RANK_FRAMEWORK, "Java", read_surefire,
                                 select_surefire };
