#include "eval/retrieval.h"

#include "base/json.h"
#include "base/limits.h"
#include "base/reader.h"
#include "git/oid.h"

/* A relevant bug that ranks lower counts as not found. */
#define DEPTH 100

#define EXAMPLE "{\"title\": \"...\", \"body\": \"...\", \"relevant\": [\"URL or HASH\"]}"

static void known_query_free(void *data)
{
    KnownQuery *query = data;
    g_free(query->title);
    g_free(query->body);
    g_free(query->url);
    g_ptr_array_unref(query->relevant);
    g_free(query);
}

/* As a match would have it; NULL for what no match could have. */
static char *name_of(const json_t *relevant)
{
    Slice name = slice_trim(slice_of(json_string_value(relevant)));
    Oid fix;
    if (slice_starts(name, "https://") || slice_starts(name, "http://"))
        return slice_dup(name);
    return oid_parse(name, &fix) ? g_strdup(oid_hex(&fix).text) : NULL;
}

/* What is wrong with @json as a query, or NULL. */
static const char *find_problem(const json_t *json)
{
    const json_t *relevant = json_object_get(json, "relevant");
    if (!json_is_object(json))
        return "is not a JSON object";
    if (!*json_get_text(json, "title") && !*json_get_text(json, "body"))
        return "has neither title nor body";
    for (size_t i = 0; i < json_array_size(relevant); i++) {
        if (!json_is_string(json_array_get(relevant, i)))
            return "names a relevant bug by something other than a string";
        g_autofree char *name = name_of(json_array_get(relevant, i));
        if (!name)
            return "names a relevant bug by neither a web address nor a whole hash";
    }
    return json_array_size(relevant) ? NULL : "names no relevant bug";
}

static bool add_query(GPtrArray *queries, const char *name, const Line *line, GError **error)
{
    json_error_t cause;
    g_autoptr(json_t) json = json_read(line->text, JSON_ALLOW_NUL, &cause);
    g_autofree char *unread = json ? NULL : g_strdup_printf("cannot be read (%s)", cause.text);
    const char *problem = unread ? unread : find_problem(json);
    if (line->is_cut)
        problem = "is longer than 16 MB";
    if (problem)
        return error_set(error, ERROR_FAILED, "%s:%zu %s; write " EXAMPLE, name, line->number,
                         problem);

    KnownQuery query = { line->number, g_strdup(json_get_text(json, "title")),
                         g_strdup(json_get_text(json, "body")),
                         g_strstrip(g_strdup(json_get_text(json, "html_url"))),
                         .relevant = g_ptr_array_new_with_free_func(g_free) };
    const json_t *relevant = json_object_get(json, "relevant");
    for (size_t i = 0; i < json_array_size(relevant); i++)
        g_ptr_array_add(query.relevant, name_of(json_array_get(relevant, i)));
    g_ptr_array_add(queries, g_memdup2(&query, sizeof query));
    return true;
}

GPtrArray *known_queries_read(Input *input, GError **error)
{
    g_autoptr(Reader) reader = reader_new(input, LIMIT_RECORD_BYTES, error);
    if (!reader)
        return NULL;

    g_autoptr(GPtrArray) queries = g_ptr_array_new_with_free_func(known_query_free);
    for (Line line; reader_next(reader, &line);)
        if ((line.is_cut || slice_trim(line.text).len) &&
            !add_query(queries, input->name, &line, error))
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

const unsigned retrieval_cutoffs[RETRIEVAL_CUTOFFS] = { 1, 3, 5, 10 };

/* Removes the names of @bug from @wanted, and returns how many there were. */
static unsigned take_names(GHashTable *wanted, const Bug *bug)
{
    unsigned count = bug->url && g_hash_table_remove(wanted, bug->url);
    return count + (bug->fix_commit && g_hash_table_remove(wanted, bug->fix_commit));
}

Retrieval retrieval_judge(const GPtrArray *matches, const GPtrArray *relevant)
{
    g_autoptr(GHashTable) wanted = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < relevant->len; i++)
        g_hash_table_add(wanted, relevant->pdata[i]);
    double total = g_hash_table_size(wanted);

    /* An issue and the commit that fixed it are one find, and count once. */
    Retrieval result = { 0 };
    for (unsigned rank = 1; rank <= matches->len; rank++) {
        unsigned found = take_names(wanted, ((const Match *)matches->pdata[rank - 1])->bug);
        if (found && !result.first)
            result.first = rank;
        for (size_t i = 0; found && i < RETRIEVAL_CUTOFFS; i++) {
            if (rank <= retrieval_cutoffs[i]) {
                result.precision[i] += 1.0 / retrieval_cutoffs[i];
                result.recall[i] += found / total;
            }
        }
    }
    return result;
}

bool retrieval_evaluate(GPtrArray *queries, const char *path, SearchFunc search, void *data,
                        Job *job, GError **error)
{
    for (unsigned i = 0; i < queries->len; i++) {
        KnownQuery *query = queries->pdata[i];
        if (!job_step(job, "Asking queries", i, queries->len, error))
            return false;
        g_autoptr(Similar) similar = search(query, data, job, error);
        if (!similar) {
            g_prefix_error(error, "%s:%zu: ", path, query->line);
            return false;
        }
        matches_drop(similar->matches, query->url);
        g_ptr_array_set_size(similar->matches, (int)MIN(similar->matches->len, DEPTH));
        query->retrieval = retrieval_judge(similar->matches, query->relevant);
    }
    return true;
}

RetrievalSummary retrieval_summarize(const GPtrArray *queries)
{
    g_assert(queries->len > 0);
    RetrievalSummary mean = { 0 };
    for (unsigned i = 0; i < queries->len; i++) {
        const Retrieval *retrieval = &((const KnownQuery *)queries->pdata[i])->retrieval;
        mean.reciprocal_rank += retrieval->first ? 1.0 / (double)retrieval->first : 0;
        for (size_t k = 0; k < RETRIEVAL_CUTOFFS; k++) {
            mean.precision[k] += retrieval->precision[k];
            mean.recall[k] += retrieval->recall[k];
            mean.hits[k] += retrieval->recall[k] > 0;
        }
    }

    mean.reciprocal_rank /= queries->len;
    for (size_t k = 0; k < RETRIEVAL_CUTOFFS; k++) {
        mean.precision[k] /= queries->len;
        mean.recall[k] /= queries->len;
        mean.hits[k] /= queries->len;
    }
    return mean;
}
