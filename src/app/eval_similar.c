/* Each line of a file of queries is a report, with the bugs that are known to be like it. */
#include "app/commands.h"
#include "app/similar.h"
#include "base/reader.h"
#include "report/retrieval_report.h"

#define MOST_QUERY_BYTES ((size_t)16 << 20)

/* A relevant bug that ranks lower counts as not found. */
#define DEPTH 100

#define EXAMPLE "{\"title\": \"...\", \"body\": \"...\", \"relevant\": [\"URL or HASH\"]}"

typedef struct {
    size_t line;
    char *title, *body;
    char *url; /* its own, or "" */
    GPtrArray *relevant;
} KnownQuery;

static void known_query_free(void *data)
{
    KnownQuery *query = data;
    g_free(query->title);
    g_free(query->body);
    g_free(query->url);
    g_ptr_array_unref(query->relevant);
    g_free(query);
}

/* What is wrong with @json as a query, or NULL. */
static const char *find_fault(const json_t *json)
{
    const json_t *relevant = json_object_get(json, "relevant");
    if (!json_is_object(json))
        return "is not a JSON object";
    if (!*json_get_text(json, "title") && !*json_get_text(json, "body"))
        return "has neither title nor body";
    for (size_t i = 0; i < json_array_size(relevant); i++)
        if (!json_is_string(json_array_get(relevant, i)))
            return "names a relevant bug by something other than a string";
    return json_array_size(relevant) ? NULL : "names no relevant bug";
}

static bool add_query(GPtrArray *queries, const char *name, const Line *line, GError **error)
{
    g_autoptr(json_t) json = json_loadb(line->text.data, line->text.len, JSON_ALLOW_NUL, NULL);
    const char *fault = line->is_cut ? "is too long" : find_fault(json);
    if (fault)
        return error_set(error, ERROR_FAILED, "%s:%zu %s; write " EXAMPLE, name, line->number,
                         fault);

    KnownQuery query = { line->number, g_strdup(json_get_text(json, "title")),
                         g_strdup(json_get_text(json, "body")),
                         g_strdup(json_get_text(json, "html_url")),
                         g_ptr_array_new_with_free_func(g_free) };
    const json_t *relevant = json_object_get(json, "relevant");
    for (size_t i = 0; i < json_array_size(relevant); i++)
        g_ptr_array_add(query.relevant, g_strdup(json_string_value(json_array_get(relevant, i))));
    g_ptr_array_add(queries, g_memdup2(&query, sizeof query));
    return true;
}

/* All are read first, so that a broken one is found before the long work. */
static GPtrArray *read_queries(const char *path, Job *job, GError **error)
{
    g_autoptr(Input) input = input_open(path, job, error);
    g_autoptr(Reader) reader = input ? reader_new(input, MOST_QUERY_BYTES, error) : NULL;
    if (!reader)
        return NULL;

    g_autoptr(GPtrArray) queries = g_ptr_array_new_with_free_func(known_query_free);
    for (Line line; reader_next(reader, &line);)
        if (slice_trim(line.text).len && !add_query(queries, input->name, &line, error))
            return NULL;
    if (!reader_finish(reader, error))
        return NULL;
    if (!queries->len) {
        error_set(error, ERROR_FAILED, "%s holds no query; write " EXAMPLE " on each line",
                  input->name);
        return NULL;
    }
    return g_steal_pointer(&queries);
}

/* A report that is in the corpus would find itself. */
static void drop_own(GPtrArray *matches, const char *url)
{
    for (unsigned i = matches->len; i-- > 0;)
        if (g_strcmp0(((const Match *)matches->pdata[i])->bug->url, url) == 0)
            g_ptr_array_remove_index(matches, i);
}

static bool measure(Library *library, const KnownQuery *query, Retrieval *out, Job *job,
                    GError **error)
{
    g_autoptr(Report) report = report_new(query->title, query->body);
    SimilarQuestion question = { .report = report, .origin = query->title };
    g_autoptr(Similar) similar = similar_ask(library, &question, job, error);
    if (!similar)
        return false;

    drop_own(similar->matches, query->url);
    g_ptr_array_set_size(similar->matches, (int)MIN(similar->matches->len, DEPTH));
    *out = retrieval_judge(similar->matches, query->relevant);
    return true;
}

bool eval_similar(App *app, const Request *request, Answer *answer, Job *job, GError **error)
{
    if (request->operands->len != 2)
        return error_set(error, ERROR_USAGE, "eval similar takes one file of queries");
    const char *path = request->operands->pdata[1];
    g_autoptr(GPtrArray) queries = read_queries(path, job, error);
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
