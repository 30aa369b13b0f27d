#include "runners/junit_cases.h"

#include "base/decode.h"
#include "base/limits.h"

#define HEAD_BYTES 65536

static bool is_report(Input *input)
{
    g_autoptr(Decoder) decoder = decoder_new(input, NULL);
    Slice head;
    return decoder && decoder_next(decoder, &head, NULL) &&
           junit_is_report(slice_trim_start(slice_head(head, HEAD_BYTES)));
}

GPtrArray *junit_cases_read(const RunOutput *output, const char *path, Failures *failures)
{
    g_autoptr(Input) input = run_output_open(output, path);
    if (!input || !is_report(input))
        return NULL;
    GPtrArray *cases = junit_read(input, NULL, NULL);
    failures->is_cut_short |= !cases;
    return cases;
}

void junit_cases_set_message(Failure *failure, Slice text)
{
    g_autoptr(GString) line = g_string_new(NULL);
    for (size_t i = 0; i < text.len && line->len < LIMIT_TEST_MESSAGE_BYTES; i++)
        if (!g_ascii_isspace(text.data[i]))
            g_string_append_c(line, text.data[i]);
        else if (line->len && line->str[line->len - 1] != ' ')
            g_string_append_c(line, ' ');
    failure_set(&failure->message, slice_of_string(line));
}

/* The class that @type names, without its package; NULL for such words as "REQUIRE" or "error". */
static const char *exception_class(const char *type)
{
    const char *dot = strrchr(type, '.'), *name = dot ? dot + 1 : type;
    bool is_class = dot || g_str_has_suffix(name, "Error") || g_str_has_suffix(name, "Exception");
    return is_class && g_ascii_isupper(*name) && !strpbrk(type, " :") ? name : NULL;
}

static void describe(Failure *failure, const JUnitCase *test)
{
    /* The attributes are of the outermost exception, and the trace has its root cause. */
    if (strstr(test->output, "\nCaused by: "))
        return;

    const char *class = exception_class(test->type);
    bool is_assertion = g_ascii_strncasecmp(test->message, "assert ", strlen("assert ")) == 0;
    failure->kind = g_strdup(!class && is_assertion ? "assertion" : class);
    bool says_nothing = !*test->message || !g_ascii_strcasecmp(test->message, "failed");
    if (says_nothing && failure->output)
        return;
    g_autofree char *message = class && !strstr(test->message, class)
                                   ? g_strconcat(test->type, ": ", test->message, NULL)
                                   : g_strdup(test->message);
    junit_cases_set_message(failure, slice_of(*test->message ? message : test->type));
}

Failure *junit_cases_note(const JUnitCase *test, const char *name, const RunOutput *output,
                          Failures *failures)
{
    TestOutcome earlier = failures_outcome(failures, name);
    bool is_retry = !output->status && earlier == TEST_FAILED && test->outcome == TEST_PASSED;
    if (test->outcome <= earlier && !is_retry)
        return NULL;

    if (test->outcome == TEST_PASSED)
        failures_pass(failures, slice_of(name));
    else if (test->outcome == TEST_SKIPPED)
        failures_skip(failures, slice_of(name));
    if (test->outcome != TEST_FAILED)
        return NULL;

    g_autoptr(GString) text =
        run_output_clean(slice_of(*test->output ? test->output : test->message));
    Failure *failure = failures_add(failures, slice_of(name), slice_of_string(text));
    describe(failure, test);
    return failure;
}
