/*
 * node --test, with the TAP or the spec reporter. Both give a tree by indentation, with a parent's
 * verdict after its children's. A test is "SUITE > TITLE", and a file that fails by itself "FILE".
 *
 * An id is a pattern after one character, which tells the version. In one whose TAP gives a test's
 * "type", a pattern matches a full title and may be in NODE_OPTIONS; in older ones it is taken to
 * match only a test's own title.
 */
#include "base/pattern.h"
#include "runners/filter.h"
#include "runners/js_command.h"
#include "runners/js_failure.h"
#include "runners/results.h"
#include "runners/rows.h"

#define ID_NEW '+'
#define ID_OLD '-'

typedef struct Test Test;
struct Test {
    char *title;
    Test *parent;
    size_t indent;
    TestOutcome outcome;
    Slice verdict; /* its line */
    GString *error;
    char *location;
    bool is_file, has_children, has_failed_child, has_cancelled_child;
};

typedef struct {
    GPtrArray *tests; /* in the order in which they began */
    GPtrArray *ended; /* those that failed, in the order of their verdicts */
    Test *open;       /* the innermost that has no verdict yet */
    GString *loose;   /* what was printed since the last verdict */
    Pattern *file;
    unsigned suites;
    bool is_new, has_ended;
} Tree;

static void test_free(void *data)
{
    Test *test = data;
    g_free(test->title);
    g_free(test->location);
    g_string_free(test->error, true);
    g_free(test);
}

static Test *begin(Tree *tree, Slice title, size_t indent)
{
    while (tree->open && tree->open->indent >= indent)
        tree->open = tree->open->parent;
    Test *test = g_new(Test, 1);
    *test = (Test){ slice_dup(title), tree->open, indent, TEST_UNKNOWN, .error = g_string_new("") };
    test->is_file = !indent && pattern_find(tree->file, title, 0);
    if (test->parent)
        test->parent->has_children = true;
    g_ptr_array_add(tree->tests, test);
    return tree->open = test;
}

static Test *end(Tree *tree, Slice title, size_t indent, TestOutcome outcome)
{
    while (tree->open && tree->open->indent > indent)
        tree->open = tree->open->parent;
    bool is_open = tree->open && tree->open->indent == indent && slice_is(title, tree->open->title);
    Test *test = is_open ? tree->open : begin(tree, title, indent);
    test->outcome = outcome;
    tree->open = test->parent;
    if (test->is_file)
        g_string_append(test->error, tree->loose->str);
    g_string_truncate(tree->loose, 0);
    if (outcome == TEST_FAILED)
        g_ptr_array_add(tree->ended, test);
    return test;
}

static void append_line(GString *text, const char *prefix, Slice line)
{
    g_string_append_printf(text, "%s%.*s\n", prefix, (int)line.len, line.data);
}

static Slice unquoted(Slice value)
{
    bool is_quoted = value.len > 1 && strchr("'\"`", *value.data);
    return is_quoted ? (Slice){ value.data + 1, value.len - 2 } : value;
}

/* Takes the block of YAML after a verdict, and writes its error as Node would print it. */
static void take_yaml(Tree *tree, Test *test, Slice *rest)
{
    g_autoptr(GString) message = g_string_new(NULL), stack = g_string_new(NULL);
    Slice name = { 0 }, key = { 0 };
    size_t indent = test->indent + 2;
    while (rest->len && (*rest->data == '\n' || strspn(rest->data, " ") >= indent)) {
        Slice value = slice_skip(slice_cut(rest, '\n'), indent);
        if (slice_is(value, "..."))
            break;
        if (value.len && !slice_starts(value, " ")) {
            key = slice_cut(&value, ':');
            value = unquoted(slice_trim(value));
            if (slice_is(value, "|-"))
                continue;
        }

        tree->is_new |= slice_is(key, "type") && slice_is(value, "test");
        if (slice_is(key, "name"))
            name = value;
        else if (slice_is(key, "location"))
            failure_set(&test->location, value);
        else if (slice_is(key, "error"))
            append_line(message, "", value);
        else if (slice_is(key, "stack"))
            append_line(stack, "    at ", slice_trim(value));
    }
    if (!name.len && stack->len)
        name = slice_of("Error");
    g_string_append_printf(test->error, "%.*s%s%s%s", (int)name.len, name.len ? name.data : "",
                           name.len ? ": " : "", g_strchug(message->str), stack->str);
}

static char *tap_unescape(Slice title)
{
    GString *plain = g_string_new(NULL);
    for (size_t i = 0; i < title.len; i++) {
        i += title.data[i] == '\\' && i + 1 < title.len && strchr("\\#", title.data[i + 1]);
        g_string_append_c(plain, title.data[i]);
    }
    return g_string_free(plain, false);
}

static bool read_tap_line(Tree *tree, Slice line, Slice *rest, Pattern *point)
{
    if (!pattern_find(point, line, 0))
        return false;
    g_autofree char *title = tap_unescape(pattern_group(point, 3));
    size_t indent = pattern_group(point, 1).len;
    Slice word = pattern_group(point, 2);
    TestOutcome outcome = slice_is(word, "ok") ? TEST_PASSED : TEST_FAILED;
    if (pattern_group(point, 4).data)
        outcome = TEST_SKIPPED;
    if (!word.len)
        begin(tree, slice_of(title), indent);
    else
        take_yaml(tree, end(tree, slice_of(title), indent, outcome), rest);
    return true;
}

/* The lines at the start of *@rest that are blank or indented by more than @indent. */
static Slice take_indented(Slice *rest, size_t indent, Pattern *verdict)
{
    Slice all = *rest;
    while (rest->len && (*rest->data == '\n' || strspn(rest->data, " ") > indent)) {
        Slice after = *rest;
        if (pattern_find(verdict, slice_cut(&after, '\n'), 0))
            break;
        *rest = after;
    }
    return slice_head(all, all.len - rest->len);
}

static bool read_spec_line(Tree *tree, Slice line, Slice *rest, Pattern *verdict)
{
    if (!pattern_find(verdict, line, 0))
        return false;
    size_t indent = pattern_group(verdict, 1).len;
    Slice mark = pattern_group(verdict, 2), title = pattern_group(verdict, 3);
    if (slice_is(mark, "▶") && !pattern_group(verdict, 4).data) {
        begin(tree, title, indent);
        return true;
    }

    TestOutcome outcome = slice_is(mark, "✖") ? TEST_FAILED : TEST_PASSED;
    if (pattern_group(verdict, 5).data || slice_is(mark, "﹣") || slice_is(mark, "⚠"))
        outcome = TEST_SKIPPED;
    Test *test = end(tree, title, indent, outcome);
    test->verdict = slice_trim(line);
    slice_append(test->error, slice_trim(take_indented(rest, indent, verdict)));
    return true;
}

/* The list after the summary has the places and, in newer versions, the only copy of the errors. */
static void read_recap(Tree *tree, Slice *rest, Pattern *verdict)
{
    g_autoptr(GHashTable) by_line =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_queue_free);
    for (unsigned i = 0; i < tree->ended->len; i++) {
        Test *test = tree->ended->pdata[i];
        g_autofree char *line = slice_dup(test->verdict);
        if (!g_hash_table_contains(by_line, line))
            g_hash_table_insert(by_line, g_strdup(line), g_queue_new());
        g_queue_push_tail(g_hash_table_lookup(by_line, line), test);
    }
    g_ptr_array_set_size(tree->ended, 0);

    for (Slice location = { 0 }; rest->len;) {
        Slice after = *rest, line = slice_cut(&after, '\n');
        if (line.len && !slice_starts(line, "test at ") && !pattern_find(verdict, line, 0))
            return;
        *rest = after;
        if (slice_starts(line, "test at "))
            location = slice_skip(line, strlen("test at "));
        g_autofree char *key = slice_dup(line);
        GQueue *alike = g_hash_table_lookup(by_line, key);
        Test *test = alike ? g_queue_pop_head(alike) : NULL;
        Slice error = slice_trim(take_indented(rest, 0, verdict));
        if (!test)
            continue;
        failure_set(&test->location, location);
        if (!test->error->len) {
            tree->is_new = true;
            slice_append(test->error, error);
        }
    }
}

static void read_tree(Tree *tree, Slice rest)
{
    g_autoptr(Pattern) point = pattern_builtin(
        "^( *)(?:# Subtest: |(ok|not ok) \\d+ - )(.*?)( # (?:SKIP|TODO|EXPECTED FAILURE)\\b.*)?$");
    g_autoptr(Pattern) verdict = pattern_builtin(
        "^( *)(▶|✔|✖|﹣|⚠) (?|(.*)( \\([\\d.]+ms\\))( # .*)?|(.*?)(\\z.)?( # .*)?)$");
    while (rest.len) {
        Slice line = slice_cut(&rest, '\n');
        bool is_note = slice_starts(line, "# ") || slice_starts(line, "ℹ ");
        Slice note = line;
        if (is_note)
            slice_cut(&note, ' ');

        if (slice_is(line, "✖ failing tests:"))
            read_recap(tree, &rest, verdict);
        else if (is_note && slice_starts(note, "suites "))
            tree->suites += (unsigned)g_ascii_strtoull(note.data + strlen("suites "), NULL, 10);
        else if (is_note && slice_starts(note, "duration_ms "))
            tree->has_ended = true;
        else if (!read_tap_line(tree, line, &rest, point) &&
                 !read_spec_line(tree, line, &rest, verdict))
            append_line(tree->loose, "", note);
    }
}

/* Node 18 puts each file's tests under it. */
static const Test *parent_of(const Test *test)
{
    return test->parent && !test->parent->is_file ? test->parent : NULL;
}

static char *full_title(const Test *test, const char *separator)
{
    GString *title = g_string_new(test->title);
    while ((test = parent_of(test)))
        g_string_prepend(g_string_prepend(title, separator), test->title);
    return g_string_free(title, false);
}

/* A subtest exists only if its parent runs, so parents are selected unless all are suites. */
static char *id_of(const Tree *tree, const Test *test, bool has_subtests)
{
    GString *id = g_string_append_c(g_string_new(NULL), tree->is_new ? ID_NEW : ID_OLD);
    for (; test && !test->is_file; test = has_subtests ? parent_of(test) : NULL) {
        g_autofree char *title = tree->is_new ? full_title(test, " ") : g_strdup(test->title);
        filter_append_literal(g_string_append(id, id->len > 1 ? "|^" : "^"), slice_of(title));
        g_string_append_c(id, '$');
    }
    return g_string_free(id, false);
}

static bool is_cancelled(const Test *test)
{
    return strstr(test->error->str, "test did not finish before its parent");
}

static bool has_own_error(const Test *test)
{
    const char *error = test->error->str;
    return !test->has_failed_child ||
           (*error && !strstr(error, " subtest failed") && !strstr(error, " subtests failed"));
}

static void set_location(Failure *failure, const char *location)
{
    g_autofree char *path = g_strdup(location);
    for (int numbers = 0; numbers < 2 && strrchr(path, ':'); numbers++) {
        failure->line = (uint32_t)g_ascii_strtoull(strrchr(path, ':') + 1, NULL, 10);
        *strrchr(path, ':') = '\0';
    }
    failure_set(&failure->path, slice_of(path));
}

/* A test that was cancelled fails by what stopped its parent, such as a hook. */
static Failure *add(Failures *failures, const Test *test, const char *name, JsReader *reader)
{
    const Test *cause = test;
    while (is_cancelled(cause) && cause->parent && has_own_error(cause->parent))
        cause = cause->parent;
    Failure *failure = results_add_distinct(failures, name, slice_of_string(cause->error));
    if (test->location)
        set_location(failure, test->location);
    js_reader_describe(reader, failure, slice_of_string(cause->error));
    failures->is_cut_short |= test->is_file;
    return failure;
}

static void add_tests(Failures *failures, const Tree *tree, const RunOutput *output)
{
    unsigned parents = 0;
    for (unsigned i = 0; i < tree->tests->len; i++) {
        const Test *test = tree->tests->pdata[i];
        parents += test->has_children && !test->is_file;
        if (test->parent && test->outcome == TEST_FAILED) {
            test->parent->has_failed_child = true;
            test->parent->has_cancelled_child |= is_cancelled(test);
        }
    }

    g_autoptr(JsReader) reader = js_reader_new(output, true);
    for (unsigned i = 0; i < tree->tests->len; i++) {
        const Test *test = tree->tests->pdata[i];
        g_autofree char *name = test->is_file ? run_output_project_path(output, NULL, test->title)
                                              : full_title(test, " > ");
        if (test->outcome == TEST_FAILED) {
            if (has_own_error(test) && !test->has_cancelled_child)
                add(failures, test, name, reader)->id = id_of(tree, test, parents > tree->suites);
        } else if (test->outcome != TEST_UNKNOWN && !test->has_children && !test->is_file) {
            results_note(failures, name, test->outcome);
        }
    }
}

static bool read_node(RunOutput *output, Failures *failures)
{
    g_autoptr(Pattern) sign = pattern_builtin(
        "(?m)^(?:#|ℹ) duration_ms \\d|^ *# Subtest: .*\\n.*\\n +---\\n +duration_ms: |"
        "^ *(?:✔|✖) .* \\(\\d+\\.\\d{3,}ms\\)$");
    if (!pattern_find(sign, output->text, 0))
        return false;

    g_autoptr(GPtrArray) tests = g_ptr_array_new_with_free_func(test_free);
    g_autoptr(GPtrArray) ended = g_ptr_array_new();
    g_autoptr(GString) loose = g_string_new(NULL);
    g_autoptr(Pattern) file = pattern_builtin("^(?:/.*|\\S*(?:/|test)\\S*)\\.[cm]?[jt]s$");
    Tree tree = { tests, ended, .loose = loose, .file = file };
    read_tree(&tree, output->text);
    add_tests(failures, &tree, output);
    failures->is_cut_short |= !tree.has_ended;
    return true;
}

/* Node takes no option after a file. */
static bool script_takes_options(const TestCommand *command)
{
    for (int at = test_command_find(command, "--"); at >= 0 && command->words[at]; at++)
        if (*command->words[at] != '-')
            return false;
    g_autofree char *script = js_command_script(command);
    g_autoptr(Pattern) bare = pattern_builtin(
        "(?:^|&& *)(?:node|tsx)(?=.* --test\\b)(?: +(?:--import|--require|-r) +\\S+| +--\\S+)* *$");
    return script && pattern_find(bare, slice_of(script), 0) &&
           !strstr(script, "--test-name-pattern");
}

static bool select_node(const GPtrArray *tests, TestCommand *command)
{
    static const char *const options[] = { "--test-name-pattern", NULL };
    g_autoptr(GString) option = g_string_new("--test-name-pattern=");
    size_t bare = option->len;
    for (unsigned i = 0; i < tests->len; i++) {
        const char *pattern = (const char *)tests->pdata[i] + 1;
        g_string_append_printf(option, "%s%s", *pattern && option->len > bare ? "|" : "", pattern);
    }
    if (option->len == bare)
        return false;

    int node = MAX(test_command_find(command, "node"), test_command_find(command, "tsx"));
    if (node >= 0 && test_command_find(command, "--run") < 0) {
        filter_remove_options(command, node, options);
        test_command_insert(command, node + 1, option->str);
    } else if (script_takes_options(command)) {
        filter_remove_options(command, 0, options);
        js_command_pass_on(command, option->str);
    } else if (*(const char *)tests->pdata[0] == ID_NEW) {
        g_string_replace(option, "\\", "\\\\", 0);
        g_string_replace(option, "\"", "\\\"", 0);
        g_string_append_c(g_string_insert_c(option, (gssize)bare, '"'), '"');
        test_command_set(command, "NODE_OPTIONS", option->str, " ");
    } else {
        return false;
    }
    return true;
}

const Runner runner_node_test = { "node --test", RANK_FRAMEWORK, "JavaScript", read_node,
                                  select_node };
