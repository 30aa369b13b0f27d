/* Each line of a file of queries is a report, with the bugs that are known to be like it. */
#include "app/commands/commands.h"
#include "app/similar.h"
#include "eval/known_queries.h"
#include "report/retrieval_report.h"

/* A relevant bug that ranks lower counts as not found. */
#define DEPTH 100

static bool measure(Library *library, const KnownQuery *query, Retrieval *out, Job *job,
                    GError **error)
{
    g_autoptr(Report) report = report_new(query->title, query->body);
    SimilarQuestion question = { .report = report, .origin = query->title };
    g_autoptr(Similar) similar = similar_ask(library, &question, job, error);
    if (!similar)
        return false;

    matches_drop(similar->matches, query->url);
    g_ptr_array_set_size(similar->matches, (int)MIN(similar->matches->len, DEPTH));
    *out = retrieval_judge(similar->matches, query->relevant);
    return true;
}

bool eval_similar(App *app, const Request *request, Answer *answer, Job *job, GError **error)
{
    if (request->operands->len != 2)
        return error_set(error, ERROR_USAGE, "eval similar takes one file of queries");
    const char *path = request->operands->pdata[1];

    /* All are read first, so that a broken one is found before the long work. */
    g_autoptr(Input) input = input_open(path, job, error);
    g_autoptr(GPtrArray) queries = input ? known_queries_read(input, error) : NULL;
    g_autoptr(Library) library = queries ? library_open(app, request, job, error) : NULL;
    if (!library)
        return false;

    g_autoptr(GArray) retrievals = g_array_new(false, false, sizeof(Retrieval));
    g_autoptr(json_t) rows = json_array();
    for (unsigned i = 0; i < queries->len; i++) {
        const KnownQuery *query = queries->pdata[i];
        Retrieval retrieval;
        if (!job_step(job, "Asking queries", i, queries->len, error))
            return false;
        if (!measure(library, query, &retrieval, job, error)) {
            g_prefix_error(error, "%s:%zu: ", path, query->line);
            return false;
        }
        g_array_append_val(retrievals, retrieval);
        json_array_append_new(rows, retrieval_to_json(query->line, query->title, &retrieval));
    }

    answer->json =
        similar_evaluation_to_json(request_text(request, OPTION_RANKING), retrievals, rows);
    answer->describe = similar_evaluation_describe;
    return true;
}
