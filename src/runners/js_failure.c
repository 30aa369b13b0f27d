#include "runners/js_failure.h"

#include "base/pattern.h"
#include "runners/results.h"
#include "source/test_path.h"

struct JsReader {
    const RunOutput *output;
    bool trusts_names;
    Pattern *heading, *message_end, *frame, *timeout;
};

JsReader *js_reader_new(const RunOutput *output, bool trusts_names)
{
    JsReader *reader = g_new(JsReader, 1);
    *reader = (JsReader){
        output,
        trusts_names,
        pattern_builtin("(?m)^ *(?:Uncaught )?((?=[A-Z])\\w*(?:Error|Exception))(?: \\[\\w+\\])?:"),
        pattern_builtin(
            "(?m)^ *(?:at .*(?:\\)|\\d)(?: \\{)?$|❯ |>? *\\d+ ?\\||\\+ expected - actual$|"
            "- Expected$|Require stack:$)"),
        pattern_builtin("(?m)^ *(?|at (?:async )?(?:(.+?) \\()?(.+?)|❯ (?:(\\S+) )?(.+?))"
                        ":(\\d+):\\d+\\)?(?: \\{)?$"),
        pattern_builtin("^(?:Error: |thrown: \"|')?(?:Exceeded timeout of|Timeout of \\d+ms|"
                        "(?:[Tt]est|Hook) timed out)"),
    };
    return reader;
}

void js_reader_free(JsReader *reader)
{
    pattern_free(reader->heading);
    pattern_free(reader->message_end);
    pattern_free(reader->frame);
    pattern_free(reader->timeout);
    g_free(reader);
}

/* The innermost frame that is not of Node or of a dependency. */
static void take_place(JsReader *reader, Failure *failure, Slice error)
{
    for (size_t from = 0; pattern_find(reader->frame, error, from);) {
        from = (size_t)(pattern_group(reader->frame, 3).data - error.data);
        g_autofree char *named = slice_dup(pattern_group(reader->frame, 2));
        if (g_str_has_prefix(named, "node:") || g_str_has_prefix(named, "internal/") ||
            strstr(named, "node_modules/"))
            continue;

        g_free(failure->path);
        failure->path = run_output_project_path(reader->output, reader->output->folder, named);
        failure->line = (uint32_t)g_ascii_strtoull(error.data + from, NULL, 10);
        Slice function = pattern_group(reader->frame, 1);
        bool is_named =
            reader->trusts_names && function.len && !memchr(function.data, '<', function.len);
        if (!path_is_test(failure->path))
            failure->site = is_named ? slice_dup(function) : g_path_get_basename(named);
        return;
    }
}

void js_reader_describe(JsReader *reader, Failure *failure, Slice error)
{
    Slice message = slice_trim(error), kind = slice_of("Error");
    if (slice_starts(message, "expect(")) {
        kind = slice_of("assertion");
    } else if (pattern_find(reader->heading, message, 0)) {
        kind = pattern_capture(reader->heading);
        message = slice_skip(message, (size_t)(kind.data - message.data));
    }
    if (pattern_find(reader->message_end, message, 0))
        message.len = (size_t)(pattern_group(reader->message_end, 0).data - message.data);
    if (pattern_find(reader->timeout, message, 0)) {
        kind = slice_of("timeout");
        message = slice_cut(&(Slice){ message.data, message.len }, '\n');
    }
    results_set_message(failure, message);
    failure_set(&failure->kind, kind);
    take_place(reader, failure, error);
}
