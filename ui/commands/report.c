#include "ui/commands/report.h"

#include "report/format.h"
#include "ui/commands/work.h"
#include "ui/panes/panes.h"

#include <stdio.h>

static const char *format_for(const char *path)
{
    static const struct {
        const char *ending, *format;
    } endings[] = { { ".md", "markdown" },      { ".markdown", "markdown" }, { ".sarif", "sarif" },
                    { ".sarif.json", "sarif" }, { ".json", "json" },         { ".txt", "text" } };
    g_autofree char *name = g_ascii_strdown(path, -1);
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++)
        if (g_str_has_suffix(name, endings[i].ending))
            return endings[i].format;
    return NULL;
}

static bool write_file(const char *path, const GString *text, bool overwrites, GError **error)
{
    FILE *file = fopen(path, overwrites ? "we" : "wxe");
    bool is_written = file && fwrite(text->str, 1, text->len, file) == text->len;
    return (file && fclose(file) == 0 && is_written) ||
           error_from_errno(error, "cannot write %s", path);
}

/* Gives the whole path of what it wrote. */
static void *write_report(App *app, const void *input, Job *job, GError **error)
{
    const Request *request = input;
    g_autoptr(Answer) answer = command_run(app, request, job, error);
    if (!answer)
        return NULL;

    const char *path = request_text(request, OPTION_OUTPUT);
    g_autoptr(GString) text = format_answer(format_find(request_text(request, OPTION_FORMAT)),
                                            answer->json, answer->describe, CHARSET_UTF8);
    return write_file(path, text, request_has(request, OPTION_FORCE), error)
               ? g_canonicalize_filename(path, NULL)
               : NULL;
}

static void on_written(Workbench *workbench, unsigned tab G_GNUC_UNUSED,
                       const Request *request G_GNUC_UNUSED, void *result)
{
    g_autofree char *path = result;
    ui_message(&workbench->ui, "Wrote the report to %s", path);
}

static bool start(Workbench *workbench, const Typed *typed, bool overwrites, GError **error)
{
    static const TaskOps ops = { write_report, (GDestroyNotify)request_free, g_free };
    const char *path = typed->words[1], *format = format_for(path);
    if (!format)
        return error_set(error, ERROR_USAGE,
                         "cannot tell the format of %s; end it with .md, .json, .sarif or .txt",
                         path);
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return error_set(error, ERROR_USAGE, "%s exists, and is not a file", path);
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !overwrites)
        return error_set(error, ERROR_USAGE, "%s already exists; :report! overwrites it", path);

    Request *request = verdict_request(&workbench->ui);
    request_set(request, OPTION_FORMAT, format);
    request_set(request, OPTION_OUTPUT, path);
    if (overwrites)
        request_set(request, OPTION_FORCE, "");
    return command_task_start(workbench, typed->line, &ops, request, on_written, error);
}

bool report_write_new(Workbench *workbench, const Typed *typed, GError **error)
{
    return start(workbench, typed, false, error);
}

bool report_write_over(Workbench *workbench, const Typed *typed, GError **error)
{
    return start(workbench, typed, true, error);
}
