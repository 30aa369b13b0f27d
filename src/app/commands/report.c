#include "app/commands/commands.h"
#include "app/evidence.h"
#include "base/text.h"
#include "report/verdict_report.h"

static void append_option(GString *line, const char *option, const char *value)
{
    g_autofree char *word = text_shell_word(value);
    g_string_append_printf(line, " %s %s", option, word);
}

/* The next command is typed where this one was, which need not be where the tests ran. */
static GArray *findings_for(App *app, const Request *request, const Verdict *verdict)
{
    const Run *run = verdict->run;
    g_autofree char *here = g_get_current_dir();
    g_autofree char *there =
        g_canonicalize_filename(run && run->folder ? run->folder : ".", app_folder(app));
    g_autoptr(GString) culprit = g_string_new("culprit");
    g_autoptr(GString) git = g_string_new("git");
    bool has_moved = request_has(request, OPTION_DIRECTORY);
    if (has_moved)
        append_option(git, "-C", here);
    if (has_moved || (run && run->command && !g_str_equal(here, there)))
        append_option(culprit, "-C", there);
    if (request_has(request, OPTION_SESSION))
        append_option(culprit, "--session", app_named_session(app));
    return findings_of(verdict, &(Programs){ culprit->str, git->str });
}

bool report_check_format(const Request *request, GError **error)
{
    return !g_str_equal(request_text(request, OPTION_FORMAT), "csv") ||
           error_set(error, ERROR_USAGE,
                     "a report cannot be printed as CSV; choose text, markdown, json or sarif");
}

bool report_verdict(App *app, const Request *request, Answer *answer, Job *job, GError **error)
{
    bool has_run = answer->run->id || answer->run->evidence->len;
    answer->verdict = verdict_reach(app_project(app), investigation_session(answer->investigation),
                                    has_run ? answer->investigation : NULL, job, error);
    if (!answer->verdict)
        return false;
    answer->findings = findings_for(app, request, answer->verdict);
    answer->json = verdict_to_json(answer->verdict, answer->findings);
    return true;
}

bool command_report(App *app, const Request *request, Answer *answer, Job *job, GError **error)
{
    if (!report_check_format(request, error))
        return false;
    bool ok = request->operands->len
                  ? evidence_open_files(app, request, answer, job, error) &&
                        evidence_keep(app, request, answer, job, error)
                  : evidence_open_failure(app, request, LATEST_TO_REPORT, answer, job, error);
    return ok && report_verdict(app, request, answer, job, error);
}
