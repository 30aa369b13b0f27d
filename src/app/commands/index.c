#include "app/commands/commands.h"
#include "app/github.h"
#include "base/text.h"
#include "dumps/dump.h"
#include "report/index_report.h"
#include "similar/history.h"

/* Whatever came through a pipe is one source, since /dev/fd/63 names nothing later. */
#define PIPED "standard input"

typedef struct {
    App *app;
    const Request *request;
    Corpus *corpus;
    Job *job;
} Indexer;

static bool import_history(const Indexer *indexer, const char *operand, SourceResult *result,
                           GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(Repo) repo = repo_open(operand, REPO_AT, NULL, &cause);
    if (error_is(cause, ERROR_NOT_FOUND))
        return error_set(
            error, ERROR_NOT_FOUND,
            "%s is not the top of a git repository; name one, or a file of exported issues",
            operand);
    if (!repo)
        return error_pass(error, &cause);

    *result = (SourceResult){ g_strdup(repo_root(repo)), .kind = "git" };
    return history_import(indexer->corpus, repo, &result->counts, indexer->job, error);
}

static bool import_dump(const Indexer *indexer, const char *operand, SourceResult *result,
                        GError **error)
{
    g_autoptr(Input) input = input_open(operand, indexer->job, error);
    g_autoptr(Dump) dump = input ? dump_open(input, indexer->job, error) : NULL;
    if (!dump)
        return false;

    *result =
        (SourceResult){ g_strdup(input->path ? input->path : PIPED), .kind = dump_kind(dump) };
    corpus_begin_import(indexer->corpus, result->source, result->kind);
    bool is_good = dump_read(dump, corpus_add, indexer->corpus, indexer->job, error);
    result->skipped = dump_skipped(dump);
    return corpus_end_import(indexer->corpus, is_good, &result->counts, error) && is_good;
}

static bool is_on_github(const Indexer *indexer, const char *operand)
{
    return request_has(indexer->request, OPTION_GITHUB) || github_is_address(operand);
}

/* A source is named as --list shows it, or as it was when it was indexed. It may be gone. */
static bool remove_source(const Indexer *indexer, const char *operand, SourceResult *result,
                          GError **error)
{
    g_autoptr(Repo) repo = repo_open(operand, REPO_AT, NULL, NULL);
    if (g_str_equal(operand, "-"))
        result->source = g_strdup(PIPED);
    else if (is_on_github(indexer, operand))
        result->source = github_source_name(operand, NULL);
    if (!result->source)
        result->source = g_canonicalize_filename(repo ? repo_root(repo) : operand, NULL);

    g_autoptr(GError) cause = NULL;
    if (corpus_remove_source(indexer->corpus, result->source, &result->removed, &cause))
        return true;
    if (!error_is(cause, ERROR_NOT_FOUND))
        return error_pass(error, &cause);
    g_free(result->source);
    result->source = g_strdup(operand);
    return corpus_remove_source(indexer->corpus, operand, &result->removed, error);
}

static bool index_source(const Indexer *indexer, const char *operand, SourceResult *result,
                         GError **error)
{
    if (request_has(indexer->request, OPTION_REMOVE))
        return remove_source(indexer, operand, result, error);
    if (is_on_github(indexer, operand))
        return github_index(indexer->app, indexer->request, operand, indexer->corpus, result,
                            indexer->job, error);
    if (g_file_test(operand, G_FILE_TEST_IS_DIR))
        return import_history(indexer, operand, result, error);
    return import_dump(indexer, operand, result, error);
}

static void source_result_clear(void *result)
{
    g_free(((SourceResult *)result)->source);
    g_free(((SourceResult *)result)->error);
}

/* A GArray of SourceResult. As in a batch, one source's error does not stop the others. */
static GArray *index_sources(const Indexer *indexer, GError **error)
{
    const GPtrArray *operands = indexer->request->operands;
    g_autoptr(GArray) results = g_array_new(false, true, sizeof(SourceResult));
    g_array_set_clear_func(results, source_result_clear);
    g_array_set_size(results, operands->len);
    for (unsigned i = 0; i < operands->len; i++) {
        SourceResult *result = &g_array_index(results, SourceResult, i);
        g_autoptr(GError) cause = NULL;
        if (index_source(indexer, operands->pdata[i], result, &cause))
            continue;
        if (operands->len == 1 || error_is(cause, ERROR_CANCELLED)) {
            error_pass(error, &cause);
            return NULL;
        }
        job_notice(indexer->job, "%s", cause->message);
        source_result_clear(result);
        *result = (SourceResult){ g_strdup(operands->pdata[i]), .error = g_strdup(cause->message) };
    }
    return g_steal_pointer(&results);
}

static char *describe_failures(const GArray *results)
{
    size_t failed = 0, skipped = 0;
    bool can_be_mended = false;
    for (unsigned i = 0; i < results->len; i++) {
        const SourceResult *result = &g_array_index(results, SourceResult, i);
        failed += result->error != NULL;
        skipped += result->skipped;
        can_be_mended |= result->skipped && !github_is_address(result->source);
    }
    if (failed)
        return g_strdup_printf("%zu of %u sources failed", failed, results->len);
    if (skipped)
        return g_strdup_printf("skipped %zu broken record%s and indexed the rest%s", skipped,
                               text_plural(skipped),
                               can_be_mended ? "; fix the file and index it again" : "");
    return NULL;
}

/* The one that --corpus names, or else the user's. */
static Corpus *open_corpus(App *app, const Request *request, bool creates, GError **error)
{
    const char *named = request_text(request, OPTION_CORPUS);
    const char *path = named ? named : app_project(app)->corpus;
    if (!path) {
        error_set(error, ERROR_NOT_FOUND,
                  "there is no home folder for the corpus; set HOME or XDG_DATA_HOME");
        return NULL;
    }
    if (!creates)
        return corpus_open_existing(path, error);

    g_autofree char *folder = g_path_get_dirname(path);
    if (!named && g_mkdir_with_parents(folder, 0700) < 0) {
        error_from_errno(error, "cannot make %s (set XDG_DATA_HOME to use another folder)", folder);
        return NULL;
    }
    return corpus_open(path, CORPUS_KEPT, error);
}

bool command_index(App *app, const Request *request, Answer *answer, Job *job, GError **error)
{
    bool removes = request_has(request, OPTION_REMOVE), lists = request_has(request, OPTION_LIST);
    bool has_sources = request->operands->len > 0;
    if (!has_sources && removes)
        return error_set(error, ERROR_USAGE,
                         "--remove needs a source; culprit index --list shows them");
    if (!has_sources && !lists)
        return error_set(error, ERROR_USAGE,
                         "index needs a git repository or a file of exported issues, or --list");

    g_autoptr(GError) cause = NULL;
    g_autoptr(Corpus) corpus = open_corpus(app, request, has_sources && !removes, &cause);
    bool is_yet_to_be = !has_sources && !request_has(request, OPTION_CORPUS);
    if (cause && !(is_yet_to_be && error_is(cause, ERROR_NOT_FOUND)))
        return error_pass(error, &cause);

    g_autoptr(GArray) results = index_sources(&(Indexer){ app, request, corpus, job }, error);
    if (!results)
        return false;
    g_autoptr(GArray) sources = lists && corpus ? corpus_list_sources(corpus, error) : NULL;
    if (lists && corpus && !sources)
        return false;

    answer->json = index_to_json(results, removes, lists, sources);
    answer->failure = describe_failures(results);
    return true;
}
