#include "app/commands/commands.h"
#include "app/corpus.h"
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

/* Does the work for one operand, and returns its row of the answer. */
typedef json_t *(*SourceFunc)(const Indexer *indexer, const char *operand, GError **error);

static bool is_folder(const Indexer *indexer G_GNUC_UNUSED, const char *operand)
{
    return g_file_test(operand, G_FILE_TEST_IS_DIR);
}

static json_t *import_history(const Indexer *indexer, const char *operand, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(Repo) repo = repo_open(operand, REPO_AT, NULL, &cause);
    if (error_is(cause, ERROR_NOT_FOUND))
        error_set(error, ERROR_NOT_FOUND,
                  "%s is not the top of a git repository; name one, or the dumps in the folder",
                  operand);
    else if (cause)
        error_pass(error, &cause);

    ImportCounts counts;
    if (!repo || !history_import(indexer->corpus, repo, &counts, indexer->job, error))
        return NULL;
    return import_to_json(repo_root(repo), "git", &counts, 0);
}

static json_t *import_dump(const Indexer *indexer, const char *operand, GError **error)
{
    g_autoptr(Input) input = input_open(operand, indexer->job, error);
    g_autoptr(Dump) dump = input ? dump_open(input, indexer->job, error) : NULL;
    if (!dump)
        return NULL;

    const char *source = input->path ? input->path : PIPED;
    ImportCounts counts;
    corpus_begin_import(indexer->corpus, source, dump_kind(dump));
    bool is_good = dump_read(dump, corpus_add, indexer->corpus, indexer->job, error);
    if (!corpus_end_import(indexer->corpus, is_good, &counts, error) || !is_good)
        return NULL;
    return import_to_json(source, dump_kind(dump), &counts, dump_skipped(dump));
}

static bool is_on_github(const Indexer *indexer, const char *operand)
{
    return request_has(indexer->request, OPTION_GITHUB) || github_is_address(operand);
}

static json_t *import_github(const Indexer *indexer, const char *operand, GError **error)
{
    return github_index(indexer->app, indexer->request, operand, indexer->corpus, indexer->job,
                        error);
}

/* The first row that claims an operand imports it. Any other operand is a dump. */
static const struct {
    bool (*claims)(const Indexer *indexer, const char *operand);
    SourceFunc import;
} importers[] = {
    { is_on_github, import_github },
    { is_folder, import_history },
};

static json_t *import_source(const Indexer *indexer, const char *operand, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(importers); i++)
        if (importers[i].claims(indexer, operand))
            return importers[i].import(indexer, operand, error);
    return import_dump(indexer, operand, error);
}

/* A source is named as --list shows it, or as it was when it was indexed. It may be gone. */
static json_t *remove_source(const Indexer *indexer, const char *operand, GError **error)
{
    g_autoptr(Repo) repo = repo_open(operand, REPO_AT, NULL, NULL);
    g_autofree char *path = g_canonicalize_filename(repo ? repo_root(repo) : operand, NULL);
    g_autofree char *address =
        is_on_github(indexer, operand) ? github_source_name(operand, NULL) : NULL;
    const char *source = g_str_equal(operand, "-") ? PIPED : address ? address : path;

    size_t count;
    g_autoptr(GError) cause = NULL;
    if (!corpus_remove_source(indexer->corpus, source, &count, &cause) &&
        error_is(cause, ERROR_NOT_FOUND)) {
        g_clear_error(&cause);
        source = operand;
        corpus_remove_source(indexer->corpus, source, &count, &cause);
    }
    if (cause) {
        error_pass(error, &cause);
        return NULL;
    }
    return json_pack("{s:o, s:I}", "source", json_text(source), "bugs", (json_int_t)count);
}

/* As in a batch, one source's error does not stop the others. */
static bool for_each_source(const Indexer *indexer, SourceFunc work, json_t *rows, GError **error)
{
    const GPtrArray *operands = indexer->request->operands;
    for (unsigned i = 0; i < operands->len; i++) {
        g_autoptr(GError) cause = NULL;
        json_t *row = work(indexer, operands->pdata[i], &cause);
        if (cause && (operands->len == 1 || error_is(cause, ERROR_CANCELLED)))
            return error_pass(error, &cause);
        if (cause) {
            job_notice(indexer->job, "%s", cause->message);
            row = json_pack("{s:o, s:o}", "source", json_text(operands->pdata[i]), "error",
                            json_text(cause->message));
        }
        json_array_append_new(rows, row);
    }
    return true;
}

static char *describe_failures(const json_t *rows)
{
    size_t failed = 0, skipped = 0;
    bool can_be_mended = false;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        size_t broken = (size_t)json_get_integer(row, "skipped");
        failed += json_object_get(row, "error") != NULL;
        skipped += broken;
        can_be_mended |= broken && !github_is_address(json_get_text(row, "source"));
    }
    if (failed)
        return g_strdup_printf("%zu of %zu sources failed", failed, json_array_size(rows));
    if (skipped)
        return g_strdup_printf("skipped %zu broken record%s and indexed the rest%s", skipped,
                               text_plural(skipped),
                               can_be_mended ? "; mend the dump and index it again" : "");
    return NULL;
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
                         "index needs a git repository or a dump of issues, or --list");

    g_autoptr(GError) cause = NULL;
    g_autoptr(Corpus) corpus = app_open_corpus(request, has_sources && !removes, &cause);
    bool is_yet_to_be = !has_sources && !request_has(request, OPTION_CORPUS);
    if (cause && !(is_yet_to_be && error_is(cause, ERROR_NOT_FOUND)))
        return error_pass(error, &cause);

    answer->json = json_object();
    if (has_sources) {
        Indexer indexer = { app, request, corpus, job };
        json_t *rows = json_array();
        json_object_set_new(answer->json, removes ? "removed" : "imports", rows);
        if (!for_each_source(&indexer, removes ? remove_source : import_source, rows, error))
            return false;
        answer->failure = describe_failures(rows);
    }
    if (!lists)
        return true;
    json_t *sources = corpus ? corpus_list_sources(corpus, error) : json_array();
    return sources && json_object_set_new(answer->json, "sources", sources) == 0;
}
