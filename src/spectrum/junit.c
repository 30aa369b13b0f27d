#include "spectrum/junit.h"

#include "base/limits.h"
#include "base/xml.h"

/* Each case has a copy of its suites' names, so those are cut at this length. */
#define LONGEST_SUITES 1024

typedef struct {
    GPtrArray *cases;
    GString *suites;
    GArray *suite_starts; /* of size_t: the length of @suites outside each open suite */

    JUnitCase *open;
    unsigned depth; /* of elements within it */
    GString *details, *printed;
    GString *text; /* one of those two while its element is open; else NULL */
} Report;

static void case_free(void *data)
{
    JUnitCase *test = data;
    char *strings[] = { test->suites,  test->group,  test->name, test->type,
                        test->message, test->output, test->file };
    for (size_t i = 0; i < G_N_ELEMENTS(strings); i++)
        g_free(strings[i]);
    g_free(test);
}

static Report report_new(void)
{
    return (Report){ g_ptr_array_new_with_free_func(case_free), g_string_new(NULL),
                     g_array_new(false, false, sizeof(size_t)), .details = g_string_new(NULL),
                     .printed = g_string_new(NULL) };
}

static void report_clear(Report *report)
{
    g_ptr_array_unref(report->cases);
    g_string_free(report->suites, true);
    g_array_unref(report->suite_starts);
    g_string_free(report->details, true);
    g_string_free(report->printed, true);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Report, report_clear)

static void open_suite(Report *report, const char *name)
{
    g_array_append_val(report->suite_starts, report->suites->len);
    if (*name && report->suites->len + strlen(name) < LONGEST_SUITES)
        g_string_append_printf(report->suites, "%s%s", report->suites->len ? "." : "", name);
}

static void close_suite(Report *report)
{
    g_assert(report->suite_starts->len);
    unsigned last = report->suite_starts->len - 1;
    g_string_truncate(report->suites, g_array_index(report->suite_starts, size_t, last));
    g_array_set_size(report->suite_starts, last);
}

/* CTest and GoogleTest say it in an attribute, with or without an element. */
static TestOutcome stated_outcome(const char *const *attributes)
{
    static const char *const unrun[] = { "notrun", "disabled", "skipped", NULL };
    static const char *const failed[] = { "fail", "failed", NULL };
    const char *status = xml_attribute(attributes, "status");
    if (g_strv_contains(unrun, status) ||
        g_strv_contains(unrun, xml_attribute(attributes, "result")))
        return TEST_SKIPPED;
    return g_strv_contains(failed, status) ? TEST_FAILED : TEST_PASSED;
}

static void open_case(Report *report, const char *const *attributes)
{
    const char *group = xml_attribute(attributes, "classname");
    const char *name = xml_attribute(attributes, "name");
    report->open = g_new(JUnitCase, 1);
    *report->open = (JUnitCase){
        .suites = g_strdup(report->suites->str),
        .group = g_strdup(g_str_equal(group, name) ? "" : group),
        .name = g_strdup(name),
        .outcome = stated_outcome(attributes),
        .file = g_strdup(xml_attribute(attributes, "file")),
        .line = (uint32_t)g_ascii_strtoull(xml_attribute(attributes, "line"), NULL, 10),
    };
    g_ptr_array_add(report->cases, report->open);
}

static void end_line(GString *text)
{
    if (text->len && text->str[text->len - 1] != '\n')
        g_string_append_c(text, '\n');
}

static void close_case(Report *report)
{
    JUnitCase *test = g_steal_pointer(&report->open);
    if (!test->type) {
        test->type = g_strdup("");
        test->message = g_strdup("");
    }
    test->output = test->outcome == TEST_FAILED
                       ? g_strconcat(report->details->str, report->printed->str, NULL)
                       : g_strdup("");
    g_string_truncate(report->details, 0);
    g_string_truncate(report->printed, 0);
}

/*
 * A case that is skipped and fails too was allowed to fail. Attempts that were followed by another
 * have elements of their own, such as flakyFailure and rerunError, which decide nothing.
 */
static void open_part(Report *report, const char *element, const char *const *attributes)
{
    JUnitCase *test = report->open;
    if (g_str_equal(element, "skipped")) {
        test->outcome = TEST_SKIPPED;
    } else if (g_str_equal(element, "failure") || g_str_equal(element, "error")) {
        if (test->outcome != TEST_SKIPPED)
            test->outcome = TEST_FAILED;
        if (!test->type) {
            test->type = g_strdup(xml_attribute(attributes, "type"));
            test->message = g_strdup(xml_attribute(attributes, "message"));
        }
        report->text = report->details;
    } else if (g_str_equal(element, "system-out") || g_str_equal(element, "system-err")) {
        report->text = report->printed;
    }
}

static void on_open(const char *element, const char *const *attributes, void *data)
{
    Report *report = data;
    if (report->open) {
        if (report->depth++ == 0)
            open_part(report, element, attributes);
    } else if (g_str_equal(element, "testsuite")) {
        open_suite(report, xml_attribute(attributes, "name"));
    } else if (g_str_equal(element, "testcase")) {
        open_case(report, attributes);
    }
}

static void on_close(const char *element, void *data)
{
    Report *report = data;
    if (report->depth) {
        if (--report->depth == 0 && report->text)
            end_line(g_steal_pointer(&report->text));
    } else if (report->open) {
        close_case(report);
    } else if (g_str_equal(element, "testsuite")) {
        close_suite(report);
    }
}

/* Of a very long text, the start and the end are kept. */
static void on_text(Slice piece, void *data)
{
    GString *text = ((Report *)data)->text;
    if (!text)
        return;
    slice_append(text, piece);
    size_t kept = LIMIT_TEST_OUTPUT_BYTES;
    if (text->len > 4 * kept)
        g_string_erase(text, (gssize)kept, (gssize)(text->len - 2 * kept));
}

static const XmlHandlers handlers = { on_open, on_close, on_text };

GPtrArray *junit_read(Input *input, Job *job, GError **error)
{
    g_auto(Report) report = report_new();
    return xml_read(input, &handlers, &report, job, error) ? g_ptr_array_ref(report.cases) : NULL;
}

GPtrArray *junit_read_text(Slice text)
{
    g_auto(Report) report = report_new();
    return xml_walk(text, &handlers, &report) ? g_ptr_array_ref(report.cases) : NULL;
}

bool junit_is_report(Slice head)
{
    return slice_starts(head, "<") && g_strstr_len(head.data, (gssize)head.len, "<testsuite");
}

char *junit_case_name(const JUnitCase *test)
{
    return g_strconcat(test->group, *test->group ? "." : "", test->name, NULL);
}

char *junit_case_long_name(const JUnitCase *test)
{
    g_autofree char *name = junit_case_name(test);
    if (!*test->suites || g_str_equal(test->suites, test->group))
        return g_steal_pointer(&name);
    return g_strconcat(test->suites, ".", name, NULL);
}
