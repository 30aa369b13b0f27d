#include "app/commands/commands.h"
#include "base/pattern.h"
#include "git/tree.h"
#include "investigation/project.h"
#include "report/blame_report.h"

static bool parse_line_number(const char *text, uint32_t *number)
{
    guint64 value;
    bool ok = g_ascii_string_to_unsigned(text, 10, 1, G_MAXINT, &value, NULL);
    *number = ok ? (uint32_t)value : 0;
    return ok;
}

/* As git blame reads -L: "A,B", "A,+COUNT", ",B", and "A" or "A," for the rest of the file. */
static bool parse_range(const char *text, LineRange *range, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text, ",", 2);
    const char *first = parts[0] ? parts[0] : "", *last = parts[0] && parts[1] ? parts[1] : "";
    bool is_count = *last == '+';

    *range = WHOLE_FILE;
    if (!*text || (*first && !parse_line_number(first, &range->first)) ||
        (*last && !parse_line_number(last + is_count, &range->last)))
        return error_set(error, ERROR_USAGE, "-L takes line numbers, as in -L 10,20, not '%s'",
                         text);

    range->last += is_count ? range->first - 1 : 0;
    *range = (LineRange){ MIN(range->first, range->last), MAX(range->first, range->last) };
    return true;
}

/* @given, which is relative to the current folder, as a path from the repository's root. */
static char *path_in_repo(const Repo *repo, const char *given, GError **error)
{
    g_autofree char *here = repo_is_bare(repo) ? g_strdup(repo_root(repo)) : realpath(".", NULL);
    g_autofree char *absolute = g_canonicalize_filename(given, here);
    g_autofree char *root = g_build_filename(repo_root(repo), "/", NULL);
    if (!g_str_has_prefix(absolute, root)) {
        error_set(error, ERROR_FAILED, "%s is not a file in the repository at %s", given,
                  repo_root(repo));
        return NULL;
    }
    return g_strdup(absolute + strlen(root));
}

/* Compilers and editors write a place as "path:200" or "path:200:7". */
static void suggest_lines(const char *given, GError **error)
{
    g_autoptr(Pattern) place = pattern_builtin(":(\\d+)(?::\\d+)?:?$");
    if (!pattern_find(place, slice_of(given), 0))
        return;
    Slice line = pattern_group(place, 1);
    g_prefix_error(error, "give the line separately, as -L %.*s,+1: ", (int)line.len, line.data);
}

/* The numbers in the user's editor are not HEAD's once the file is edited. */
static void notice_edits(App *app, const char *path, Job *job)
{
    g_autoptr(SourceFile) source = source_file_open(app_project(app), &(Oid){ 0 }, path, NULL);
    if (source && !oid_is_set(&source->file.commit))
        job_notice(job, "%s has uncommitted changes; these lines and numbers are HEAD's", path);
}

bool command_blame(App *app, const Request *request, Answer *answer, Job *job, GError **error)
{
    LineRange range = WHOLE_FILE;
    if (request_has(request, OPTION_LINES) &&
        !parse_range(request_text(request, OPTION_LINES), &range, error))
        return false;

    const GPtrArray *operands = request->operands;
    Repo *repo = app_repo(app, error);
    Oid commit;
    const char *revision = operands->len > 1 ? operands->pdata[0] : "HEAD";
    if (!repo)
        return false;
    if (!repo_resolve(repo, revision, &commit, error)) {
        if (g_file_test(revision, G_FILE_TEST_IS_REGULAR))
            g_prefix_error(error, "the revision goes before the path: ");
        return false;
    }

    const char *given = operands->pdata[operands->len - 1];
    g_autofree char *path = path_in_repo(repo, given, error);
    FileVersion file;
    if (!path || !tree_file_at(repo, &commit, path, &file, error)) {
        suggest_lines(given, error);
        return false;
    }

    if (operands->len == 1)
        notice_edits(app, path, job);

    repo_notice_rewrites(repo, job);
    unsigned length = request_has(request, OPTION_CHAIN) ? CHAIN_WHOLE : 1;
    const SkipRules *rules =
        request_has(request, OPTION_NO_IGNORE_REVS) ? &skip_nothing : &skip_as_git_blame;
    answer->annotation = annotation_new(repo, &file, range, rules, length, job, error);
    if (answer->annotation)
        answer->json = annotation_to_json(answer->annotation);
    return answer->annotation != NULL;
}
