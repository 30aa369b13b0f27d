#include "app/commands/commands.h"
#include "app/evidence.h"
#include "report/commits_report.h"
#include "spectrum/load.h"

/* A file that no reader of spectra knows is taken for a log. */
static bool open_files(App *app, const Request *request, Answer *answer, Job *job, GError **error)
{
    const char *path = request->operands->pdata[0];
    bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
    g_autoptr(Input) first = is_folder ? NULL : input_open(path, job, error);
    if (!is_folder && !first)
        return false;
    if (first && g_str_equal(path, "-"))
        app_keep_piped(app, first);

    EvidenceKind kind = !first || spectrum_knows(first) ? EVIDENCE_STACKS : EVIDENCE_FAILED_LOG;
    return evidence_open(app, request, kind, answer, job, error);
}

bool commits_rank_as_asked(App *app, const Request *request, Answer *answer, Job *job,
                           GError **error)
{
    CommitOptions options = { request_text(request, OPTION_GOOD), request_text(request, OPTION_BAD),
                              request->values[OPTION_CANDIDATE],
                              request_has(request, OPTION_MARKS) };
    if (options.uses_marks && !app_session(app, SESSION_EXISTING, error))
        return false;
    answer->commits = investigation_rank_commits(answer->investigation, &options, job, error);
    return answer->commits != NULL;
}

bool command_commits(App *app, const Request *request, Answer *answer, Job *job, GError **error)
{
    if (!app_repo(app, error) ||
        !(request->operands->len
              ? open_files(app, request, answer, job, error)
              : evidence_open_failure(app, request, LATEST_FAILURE, answer, job, error)) ||
        !commits_rank_as_asked(app, request, answer, job, error))
        return false;

    answer->json = suspect_commits_to_json(answer->commits, evidence_rows(app, request));
    bool has_run = answer->run->id || request->operands->len;
    return !has_run || evidence_keep(app, request, answer, job, error);
}
