/*
 * pytest. It names a failing test by its node id in the short summary and in verbose progress, but
 * heads the test's report with only the end of that id. So a session's ids and reports are gathered
 * apart, and paired by heading when it ends; those that share a heading are in the same order.
 */
#include "base/pattern.h"
#include "runners/rows.h"
#include "runners/traceback.h"

#include <signal.h>

/* Python compiles -k by recursion, and the environment has room for only so much. */
#define MOST_KEYWORD_TESTS 200

#define NODE_ID "[^\\s:\\[][^:\\[]*::[^\\s\\[]+(?:\\[.*?\\])?"
#define OUTCOME "(PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS|RERUN)"

typedef enum {
    PART_PROGRESS,
    PART_FAILURES,
    PART_ERRORS,
    PART_SUMMARY,
    PART_OTHER
} Part;

typedef struct {
    Slice id, message;
    bool is_of_subtest;
} Mention;

typedef struct {
    Slice heading, text;
    bool is_of_teardown;
} Report;

/* What one session says of its failures, or of its errors. */
typedef struct {
    GArray *in_progress, *in_summary; /* of Mention */
    GArray *reports;
} Listing;

typedef struct {
    RunOutput *output;
    Failures *failures;
    TracebackReader *tracebacks;
    Pattern *title, *heading, *totals, *count, *progress, *of_worker, *summary, *place, *subtest;

    Part part;
    Listing failed, errors;
    Slice running;       /* the test that verbose progress has named, with no outcome yet */
    Slice fatal;         /* from "Fatal Python error" on */
    unsigned inner_runs; /* sessions that are open within a test's captured output */
    bool has_run, is_open;
    unsigned passed, skipped, passed_in_part;
} Reading;

static bool contains(Slice text, const char *part)
{
    return text.len && memmem(text.data, text.len, part, strlen(part));
}

/* A heading without the parameters of a subtest. */
static char *heading_key(Reading *reading, Slice heading)
{
    if (pattern_find(reading->subtest, heading, 0))
        heading.len -= pattern_group(reading->subtest, 0).len;
    return slice_dup(heading);
}

/* "a.py::Class::test[x::y]" is headed "Class.test[x::y]". */
static char *id_key(Reading *reading, Slice id)
{
    const char *after_file = memmem(id.data, id.len, "::", 2);
    g_autoptr(GString) heading = g_string_new(NULL);
    Slice rest = slice_skip(id, after_file ? (size_t)(after_file + 2 - id.data) : 0);
    while (rest.len && rest.data[0] != '[') {
        bool is_joint = slice_starts(rest, "::");
        g_string_append_c(heading, is_joint ? '.' : rest.data[0]);
        rest = slice_skip(rest, is_joint ? 2 : 1);
    }
    slice_append(heading, rest);
    return heading_key(reading, slice_of_string(heading));
}

/* A test that fails in several ways, or in several sessions, is known by the first. */
static void add_failure(Reading *reading, Slice id, const Report *report, Slice message)
{
    g_autofree char *name = slice_dup(id);
    if (failures_find(reading->failures, name))
        return;

    Failure *failure = failures_add(reading->failures, id, report ? report->text : (Slice){ 0 });
    if (report)
        traceback_read(reading->tracebacks, report->text, failure);
    if (!failure->message)
        traceback_read_exception(reading->tracebacks, message, failure);
    if (report && contains(report->text, "' crashed while running '"))
        failure_set(&failure->kind, slice_of("crash"));
    reading->passed_in_part += report && report->is_of_teardown;
}

/* With -rN or -rs nothing gives the id, so it is put together from the report. */
static void add_unmentioned(Reading *reading, const Report *report, const char *key)
{
    const RunOutput *output = reading->output;
    g_autofree char *printed = slice_dup(traceback_test_file(reading->tracebacks, report->text));
    g_autofree char *file = run_output_project_path(output, NULL, printed);
    g_autoptr(GString) id = g_string_new(NULL);
    if (g_str_has_suffix(key, ".py") || !*file) {
        g_string_append(id, key);
    } else {
        size_t dotted = contains(report->text, ": DocTestFailure") ? 0 : strcspn(key, "[");
        g_string_append_len(id, key, (gssize)dotted);
        g_string_replace(id, ".", "::", 0);
        g_string_prepend(g_string_prepend(g_string_append(id, key + dotted), "::"), file);
    }
    add_failure(reading, slice_of_string(id), report, (Slice){ 0 });
}

static void add_listing(Reading *reading, Listing *listing)
{
    g_autoptr(GHashTable) by_key =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_queue_free);
    for (unsigned i = 0; i < listing->reports->len; i++) {
        Report *report = &g_array_index(listing->reports, Report, i);
        g_autofree char *key = heading_key(reading, report->heading);
        if (!g_hash_table_contains(by_key, key))
            g_hash_table_insert(by_key, g_strdup(key), g_queue_new());
        g_queue_push_tail(g_hash_table_lookup(by_key, key), report);
    }

    /* --tb=line heads no report. */
    GArray *mentions = listing->in_summary->len ? listing->in_summary : listing->in_progress;
    GQueue *unheaded = g_hash_table_lookup(by_key, "");
    if (unheaded && unheaded->length != mentions->len)
        unheaded = NULL;

    g_autoptr(GHashTable) of_subtests =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = 0; i < mentions->len; i++) {
        const Mention *mention = &g_array_index(mentions, Mention, i);
        g_autofree char *key = id_key(reading, mention->id), *id = slice_dup(mention->id);
        g_autofree char *file = g_strndup(id, strcspn(id, ":")); /* heads a worker's crash */
        GQueue *reports = unheaded ? unheaded : g_hash_table_lookup(by_key, key);
        reports = reports ? reports : g_hash_table_lookup(by_key, file);
        Report *report = reports ? g_queue_pop_head(reports) : NULL;
        add_failure(reading, mention->id, report, mention->message);
        reading->failures->is_cut_short |= !strstr(id, "::"); /* it could not be collected */
        if (mention->is_of_subtest)
            g_hash_table_add(of_subtests, g_steal_pointer(&id));
        else
            g_hash_table_remove(of_subtests, id);
    }
    reading->passed_in_part += g_hash_table_size(of_subtests);

    for (unsigned i = 0; !mentions->len && i < listing->reports->len; i++) {
        const Report *report = &g_array_index(listing->reports, Report, i);
        g_autofree char *key = heading_key(reading, report->heading);
        if (*key)
            add_unmentioned(reading, report, key);
    }
    g_array_set_size(listing->in_progress, 0);
    g_array_set_size(listing->in_summary, 0);
    g_array_set_size(listing->reports, 0);
}

/* The process died in a test. */
static void add_last_test(Reading *reading)
{
    Failure said = { 0 };
    g_autofree char *by_stack =
        reading->fatal.len ? traceback_read_fatal(reading->tracebacks, reading->fatal, &said)
                           : NULL;
    g_autofree char *message = said.message, *kind = said.kind, *path = said.path,
                    *site = said.site;
    if (!reading->running.len && !by_stack)
        return;

    Slice id = reading->running.len ? reading->running : slice_of(by_stack);
    Failure *failure = failures_add(reading->failures, id, reading->fatal);
    failure->message = message ? g_steal_pointer(&message) : g_strdup("pytest ended in this test");
    failure->kind = kind ? g_steal_pointer(&kind) : g_strdup("crash");
    failure->path = g_steal_pointer(&path);
    failure->site = g_steal_pointer(&site);
    failure->line = said.line;

    /* A stack shows neither the test's class nor its parameters, so its file is selected. */
    if (!reading->running.len) {
        const RunOutput *output = reading->output;
        g_autofree char *file = g_strndup(by_stack, strcspn(by_stack, ":"));
        g_autofree char *whole = g_canonicalize_filename(file, output->root ? output->root : "/");
        g_autofree char *folder = g_strconcat(output->folder ? output->folder : "", "/", NULL);
        failure->id = g_strdup(g_str_has_prefix(whole, folder) ? whole + strlen(folder) : whole);
    }
}

static void end_session(Reading *reading, bool has_totals)
{
    add_listing(reading, &reading->failed);
    add_listing(reading, &reading->errors);
    if (!has_totals && reading->is_open && reading->part == PART_PROGRESS) {
        reading->failures->is_cut_short = true;
        if (reading->output->status && reading->output->status != 128 + SIGINT)
            add_last_test(reading);
    }
    reading->part = PART_PROGRESS;
    reading->running = reading->fatal = (Slice){ 0 };
    reading->is_open = false;
}

static void read_totals(Reading *reading, Slice line)
{
    while (pattern_find(reading->count, line, 0)) {
        Slice number = pattern_group(reading->count, 1), word = pattern_group(reading->count, 2);
        unsigned count = (unsigned)g_ascii_strtoull(number.data, NULL, 10);
        *(contains(word, "passed") ? &reading->passed : &reading->skipped) += count;
        line = slice_skip(line, (size_t)(word.data - line.data));
    }
    reading->has_run = true;
    end_session(reading, true);
}

static void note_outcome(Reading *reading, Slice outcome, Mention mention)
{
    g_autofree char *name = slice_dup(mention.id);
    Listing *listing = slice_is(outcome, "ERROR") ? &reading->errors : &reading->failed;
    if (slice_is(outcome, "ERROR") || slice_is(outcome, "FAILED") || mention.is_of_subtest)
        g_array_append_val(
            reading->part == PART_SUMMARY ? listing->in_summary : listing->in_progress, mention);
    else if (slice_is(outcome, "RERUN") || failures_find(reading->failures, name))
        return;
    else if (slice_is(outcome, "PASSED") || slice_is(outcome, "XPASS"))
        failures_pass(reading->failures, mention.id);
    else if (contains(mention.id, "::"))
        failures_skip(reading->failures, mention.id);
}

static void read_progress(Reading *reading, Slice line, Slice rest)
{
    const char *fatal = memmem(line.data, line.len, FATAL_ERROR, strlen(FATAL_ERROR));
    if (fatal && !reading->fatal.len) {
        reading->fatal = (Slice){ fatal, (size_t)(rest.data + rest.len - fatal) };

        /* With -q this is the only sign of pytest. */
        if (!reading->is_open && contains(slice_head(reading->fatal, 65536), "/_pytest/"))
            reading->has_run = reading->is_open = true;
    }
    if (!reading->is_open)
        return;

    if (pattern_find(reading->of_worker, line, 0)) {
        note_outcome(reading, pattern_group(reading->of_worker, 1),
                     (Mention){ pattern_group(reading->of_worker, 2) });
        reading->running = (Slice){ 0 };
    } else if (pattern_find(reading->progress, line, 0)) {
        Slice id = pattern_group(reading->progress, 1);
        Slice outcome = pattern_group(reading->progress, 2);
        reading->running = id.len ? id : reading->running;
        if (outcome.len && reading->running.len) {
            note_outcome(reading, outcome, (Mention){ reading->running });
            reading->running = (Slice){ 0 };
        }
    }
}

static void read_report_line(Reading *reading, Slice line, Slice rest)
{
    GArray *reports = (reading->part == PART_ERRORS ? &reading->errors : &reading->failed)->reports;
    Report *last = reports->len ? &g_array_index(reports, Report, reports->len - 1) : NULL;
    if (!reading->inner_runs && pattern_find(reading->heading, line, 0)) {
        Report report = { pattern_group(reading->heading, 2), slice_head(rest, 0),
                          slice_is(pattern_group(reading->heading, 1), "teardown") };
        g_array_append_val(reports, report);
    } else if (last && last->heading.len) {
        last->text.len = (size_t)(rest.data - last->text.data);
    } else if (pattern_find(reading->place, line, 0)) {
        g_array_append_val(reports, ((Report){ .text = line }));
    }
}

static Part part_titled(Slice title)
{
    if (slice_is(title, "FAILURES"))
        return PART_FAILURES;
    if (slice_is(title, "ERRORS"))
        return PART_ERRORS;
    return slice_is(title, "short test summary info") ? PART_SUMMARY : PART_OTHER;
}

static void read_line(Reading *reading, Slice line, Slice rest)
{
    Slice title =
        pattern_find(reading->title, line, 0) ? pattern_capture(reading->title) : (Slice){ 0 };
    bool is_start = slice_is(title, "test session starts");
    bool is_end = pattern_find(reading->totals, title.len ? title : line, 0);
    bool is_in_report = reading->part == PART_FAILURES || reading->part == PART_ERRORS;
    Part part = part_titled(title);

    if (is_in_report && (is_start || reading->inner_runs)) {
        reading->inner_runs = reading->inner_runs + is_start - is_end;
        read_report_line(reading, line, rest);
    } else if (is_start) {
        end_session(reading, false);
        reading->has_run = reading->is_open = true;
    } else if (is_end) {
        read_totals(reading, line);
    } else if (part != PART_OTHER || slice_starts(title, "warnings summary") ||
               slice_is(title, "PASSES") || slice_is(title, "XFAILURES") ||
               slice_is(title, "XPASSES") || contains(title, "test summary info")) {
        reading->part = part;
        reading->has_run |= part == PART_SUMMARY;
    } else if (slice_starts(line, "!!!") &&
               (reading->is_open || reading->part != PART_PROGRESS ||
                contains(line, " KeyboardInterrupt ") || contains(line, "outcomes.Exit"))) {
        reading->failures->is_cut_short = true;
    } else if (is_in_report) {
        read_report_line(reading, line, rest);
    } else if (reading->part == PART_PROGRESS) {
        read_progress(reading, line, rest);
    } else if (reading->part == PART_SUMMARY && pattern_find(reading->summary, line, 0)) {
        Slice outcome = pattern_group(reading->summary, 1);
        note_outcome(reading, outcome,
                     (Mention){ pattern_group(reading->summary, 2),
                                pattern_group(reading->summary, 3), !outcome.len });
    }
}

static Listing listing_new(void)
{
    return (Listing){ g_array_new(false, false, sizeof(Mention)),
                      g_array_new(false, false, sizeof(Mention)),
                      g_array_new(false, false, sizeof(Report)) };
}

static void reading_clear(Reading *reading)
{
    Pattern *patterns[] = { reading->title,   reading->heading,  reading->totals,
                            reading->count,   reading->progress, reading->of_worker,
                            reading->summary, reading->place,    reading->subtest };
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++)
        pattern_free(patterns[i]);
    Listing listings[] = { reading->failed, reading->errors };
    for (size_t i = 0; i < G_N_ELEMENTS(listings); i++) {
        g_array_unref(listings[i].in_progress);
        g_array_unref(listings[i].in_summary);
        g_array_unref(listings[i].reports);
    }
    traceback_reader_free(reading->tracebacks);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reading, reading_clear)

static bool read_pytest(RunOutput *output, Failures *failures)
{
    g_auto(Reading) reading = {
        output,
        failures,
        traceback_reader_new(output),
        .title = pattern_builtin("^=+ (.*) =+$"),
        .heading =
            pattern_builtin("^_+ (?!_ )(?:ERROR (?:at (\\w+) of|collecting) |\\[doctest\\] )?"
                            "(.+) _+$"),
        .totals = pattern_builtin(
            "^(?:no tests ran|\\d+ (?:failed|passed|skipped|deselected|x\\w+ed|warnings?|errors?)"
            "(?:, \\d+ [a-z ]+?)*) in [\\d.]+(?:s| seconds)(?: \\([^)]*\\))?$"),
        .count = pattern_builtin("(\\d+) (passed|skipped|xfailed|xpassed)"),
        .progress = pattern_builtin("^(?|(?=\\S+::)(" NODE_ID ")(?: <- \\S+)? " OUTCOME
                                    "\\b|(?=\\S+::)(" NODE_ID ")(?: |$)|()" OUTCOME "(?: |$))"),
        .of_worker = pattern_builtin("^\\[gw\\d+\\](?: \\[[ \\d%/]+\\])? " OUTCOME " (.*?) *$"),
        .summary = pattern_builtin("^(?:(PASSED|FAILED|ERROR|XFAIL)|(?:[\\[(].*[\\])] )?"
                                   "SUBFAIL(?:ED)?(?:\\[.*?\\])? ?(?:\\(.*?\\))?) "
                                   "([^\\[]+?(?:\\[.*?\\])?)(?: - (.*))?$"),
        .place = pattern_builtin("^/[^:]*:\\d+: "),
        .subtest = pattern_builtin("(?: \\[.*\\])?(?: \\(.*\\))?$"),
        .failed = listing_new(),
        .errors = listing_new(),
    };
    for (Slice rest = output->text; rest.len;) {
        Slice line = slice_cut(&rest, '\n');
        read_line(&reading, line, rest);
    }
    if (!reading.has_run)
        return false;
    end_session(&reading, false);

    /* pytest counts as passed a test of which only a subtest or the teardown failed. */
    reading.passed -= MIN(reading.passed, reading.passed_in_part);
    failures->passed = MAX(failures->passed, reading.passed);
    failures->skipped = MAX(failures->skipped, reading.skipped);

    /* Statuses 3 and 4: it broke, or was asked for a test that is not there. */
    failures->is_cut_short |= contains(output->text, "\nINTERNALERROR> ") ||
                              contains(output->text, "ERROR: not found: ") ||
                              contains(output->text, "ERROR: file or directory not found: ");
    return true;
}

/* The place of the word that runs pytest, or -1. For some programs it would be a target's name. */
static int find_pytest(const TestCommand *command)
{
    static const char *const drivers[] = { "make", "gmake", "tox", "nox", "just", "npm", "ninja" };
    int at = test_command_find(command, "pytest");
    at = at < 0 ? test_command_find(command, "pytest-3") : at;
    at = at < 0 ? test_command_find(command, "py.test") : at;
    for (size_t i = 0; i < G_N_ELEMENTS(drivers); i++) {
        int driver = test_command_find(command, drivers[i]);
        if (driver >= 0 && driver < at)
            return -1;
    }
    return at;
}

/* Whether @next is the value of @option. A plugin's option is taken to have one that is no path. */
static bool takes_value(const char *option, const char *next, const char *folder)
{
    g_autoptr(Pattern) known = pattern_builtin(
        "^-[xqvsl]*[kmpcoWrn]$|^--(?:ignore(?:-glob)?|deselect|rootdir|confcutdir|basetemp|"
        "config-file|override-ini|junit-?xml|log-file|debug|cov|cov-config|cov-report|html|"
        "report-log|json-report-file|alluredir|rsyncdir|doctest-glob|tb|capture|ds)$");
    if (!next || *next == '-')
        return false;
    if (pattern_find(known, slice_of(option), 0))
        return true;

    g_autofree char *path = g_canonicalize_filename(next, folder);
    return g_str_has_prefix(option, "--") && option[2] && !strchr(option, '=') &&
           !g_str_equal(option, "--pyargs") && !strstr(next, "::") &&
           !g_file_test(path, G_FILE_TEST_EXISTS);
}

static void select_by_arguments(const GPtrArray *tests, TestCommand *command, int program)
{
    g_autoptr(Pattern) selects =
        pattern_builtin("^(?:[^-]|-k|--(?:deselect|lf|last-failed|sw|stepwise|pyargs)(?:=|$))");
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (int i = 0; i <= program; i++)
        g_strv_builder_add(words, command->words[i]);

    /* They go first, where no option can take one for its value. */
    for (unsigned i = 0; i < tests->len; i++)
        g_strv_builder_add(words, tests->pdata[i]);
    for (char **word = command->words + program + 1; *word; word++) {
        bool has_value = takes_value(word[0], word[1], command->folder);
        if (!pattern_find(selects, slice_of(*word), 0))
            g_strv_builder_add_many(words, word[0], has_value ? word[1] : NULL, NULL);
        word += has_value;
    }
    g_strfreev(command->words);
    command->words = g_strv_builder_end(words);
}

/* -k has no quoting, so it is given each run of @id that it can spell. */
static void append_keywords(GString *out, const char *id, Pattern *keyword)
{
    Slice rest = slice_of(id), file = slice_head(rest, strcspn(id, ":"));
    const char *slash = memrchr(file.data, '/', file.len), *joint = "(";
    rest = slice_skip(rest, slash ? (size_t)(slash - id) : 0);
    while (pattern_find(keyword, rest, 0)) {
        Slice word = pattern_group(keyword, 0);
        rest = slice_skip(rest, (size_t)(word.data - rest.data) + word.len);
        if (slice_is(word, "and") || slice_is(word, "or") || slice_is(word, "not"))
            continue;
        slice_append(g_string_append(out, joint), word);
        joint = " and ";
    }
    g_string_append_c(out, ')');
}

/* -k matches any part of a name. A glob in python_functions must match all of it. */
static bool append_glob(GString *out, const char *id)
{
    g_autofree char *plain = g_strndup(id, strcspn(id, "["));
    const char *colon = strrchr(plain, ':');
    if (colon && g_ascii_isalpha(colon[1]))
        g_string_append_printf(out, "[%c]%s ", colon[1], colon + 2);
    return colon && g_ascii_isalpha(colon[1]);
}

static bool select_by_environment(const GPtrArray *tests, TestCommand *command)
{
    if (tests->len > MOST_KEYWORD_TESTS)
        return false;

    g_autoptr(Pattern) keyword = pattern_builtin("[\\w+.\\[\\]-]+");
    g_autoptr(GString) keywords = g_string_new(NULL), globs = g_string_new(NULL);
    bool has_globs = true;
    for (unsigned i = 0; i < tests->len; i++) {
        append_keywords(g_string_append(keywords, i ? " or " : ""), tests->pdata[i], keyword);
        has_globs &= append_glob(globs, tests->pdata[i]);
    }

    g_autoptr(GString) options = g_string_new(NULL);
    g_string_printf(options, "-k \"%s\"", keywords->str);
    if (has_globs)
        g_string_append_printf(options, " -o \"python_functions=%s\"", g_strchomp(globs->str));
    test_command_set(command, "PYTEST_ADDOPTS", options->str, " ");

    /* tox passes on only the variables that it is told to: these tell versions 3 and 4. */
    if (test_command_find(command, "tox") >= 0) {
        test_command_set(command, "TOX_TESTENV_PASSENV", "PYTEST_ADDOPTS", " ");
        test_command_set(command, "TOX_OVERRIDE", "testenv.pass_env+=PYTEST_ADDOPTS", ";");
    }
    return true;
}

static bool select_pytest(const GPtrArray *tests, TestCommand *command)
{
    int program = find_pytest(command);

    /* A test that is known by its heading alone has no node id to give. */
    for (unsigned i = 0; i < tests->len; i++)
        if (!strstr(tests->pdata[i], "::") && !strchr(tests->pdata[i], '/') &&
            !g_str_has_suffix(tests->pdata[i], ".py"))
            program = -1;
    if (program < 0)
        return select_by_environment(tests, command);
    select_by_arguments(tests, command, program);
    return true;
}

const Runner runner_pytest = { "pytest", RANK_FRAMEWORK, "Python", read_pytest, select_pytest };
