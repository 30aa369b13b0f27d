#include "app/commands.h"
#include "app/evidence.h"
#include "base/parallel.h"
#include "report/trace_report.h"
#include "szz/fix_list.h"

typedef struct {
    Repo *repo;
    TraceOptions options;
    size_t top;
    json_t *entries; /* each is only touched by the thread that traces it */
    Job *job;
} Batch;

static bool read_options(const Request *request, TraceOptions *options, GError **error)
{
    options->depth = request_number(request, OPTION_DEPTH, 0);
    bool implies_tc = options->depth && !request_has(request, OPTION_ALGORITHM);
    options->algorithm =
        algorithm_find(implies_tc ? "tc" : request_text(request, OPTION_ALGORITHM));
    return !options->depth || options->algorithm->follows_chains ||
           error_set(error, ERROR_USAGE, "--depth goes with --algorithm tc, not %s",
                     options->algorithm->name);
}

static bool add_listed(json_t *entries, const Run *run, GError **error)
{
    for (unsigned i = 0; i < run->evidence->len; i++) {
        if (run_evidence(run, i)->kind != EVIDENCE_FIXES)
            continue;
        g_autoptr(json_t) listed = fix_list_read(run_evidence(run, i)->input, error);
        if (!listed)
            return false;
        json_array_extend(entries, listed);
    }
    return true;
}

/* The fixes named as operands, then those in files; or else those of an earlier run. */
static json_t *gather_entries(App *app, const Request *request, Answer *answer, Job *job,
                              GError **error)
{
    g_autoptr(json_t) entries = json_array();
    for (unsigned i = 0; i < request->operands->len; i++)
        json_array_append_new(entries,
                              json_pack("{s:o}", FIX_KEY, json_text(request->operands->pdata[i])));

    const GPtrArray *files = request->values[OPTION_FIXES];
    answer->run = request->operands->len && !files->len
                      ? run_new()
                      : evidence_gather(app, request, files, EVIDENCE_FIXES, job, error);
    if (!answer->run || !add_listed(entries, answer->run, error))
        return NULL;
    return g_steal_pointer(&entries);
}

/* Resolves the entry's revision, and writes the whole hash back. */
static bool pin_entry(Repo *repo, json_t *entry, Oid *fix, GError **error)
{
    const char *revision = json_get_text(entry, FIX_KEY);
    if (!*revision)
        return error_set(error, ERROR_FAILED, "the entry has no string under " FIX_KEY);
    if (!repo_resolve(repo, revision, fix, error))
        return false;
    json_object_set_new(entry, FIX_KEY, json_string(oid_hex(fix).text));
    return true;
}

/* Makes the list, with its hashes whole, the run's evidence: HEAD moves on, and the run must not.
 */
static bool pin_evidence(Repo *repo, json_t *entries, Run *run, GError **error)
{
    Oid fix;
    for (size_t i = 0; i < json_array_size(entries); i++)
        pin_entry(repo, json_array_get(entries, i), &fix, NULL);

    g_autofree char *text = json_to_line(entries);
    g_autoptr(Input) list = input_new_scratch("the list of fixes", error);
    if (!list || !input_append(list, slice_of(text), error))
        return false;
    g_array_set_size(run->evidence, 0);
    run_add_evidence(run, EVIDENCE_FIXES, g_steal_pointer(&list));
    return true;
}

static Trace *trace_entry(const Batch *batch, size_t index, GError **error)
{
    json_t *entry = json_array_get(batch->entries, index);
    Oid fix;
    if (!pin_entry(batch->repo, entry, &fix, error))
        return NULL;

    Trace *trace = trace_fix(batch->repo, &fix, &batch->options, batch->job, error);
    if (trace)
        trace_add_to_json(trace, batch->top, entry);
    return trace;
}

static void trace_item(size_t index, void *data)
{
    const Batch *batch = data;
    g_autoptr(GError) error = NULL;
    g_autoptr(Trace) trace = trace_entry(batch, index, &error);
    if (!trace)
        trace_add_error_to_json(error->message, json_array_get(batch->entries, index));
}

static char *describe_failures(const json_t *entries)
{
    size_t count = 0;
    const char *first = NULL;
    for (size_t i = json_array_size(entries); i-- > 0;) {
        const char *message = json_get_text(json_array_get(entries, i), "error");
        count += *message != '\0';
        first = *message ? message : first;
    }
    return count ? g_strdup_printf("%zu of %zu fixes could not be traced; the first: %s", count,
                                   json_array_size(entries), first)
                 : NULL;
}

bool command_trace(App *app, const Request *request, Answer *answer, Job *job, GError **error)
{
    Batch batch = { .top = evidence_rows(app, request), .job = job };
    if (!read_options(request, &batch.options, error))
        return false;
    batch.repo = app_repo(app, error);
    if (!batch.repo)
        return false;
    batch.entries = answer->json = gather_entries(app, request, answer, job, error);
    if (!batch.entries)
        return false;
    if (!answer->run->id && app_keeps_session(app) &&
        !pin_evidence(batch.repo, batch.entries, answer->run, error))
        return false;

    size_t count = json_array_size(batch.entries);
    if (count == 1 && !request_has(request, OPTION_FIXES)) {
        answer->trace = trace_entry(&batch, 0, error);
        if (!answer->trace)
            return false;
    } else if (!parallel_for(count, (unsigned)request_number(request, OPTION_JOBS, 0), trace_item,
                             &batch, "Tracing fixes", job, error)) {
        return false;
    }

    answer->failure = describe_failures(batch.entries);
    return evidence_keep(app, request, answer, job, error);
}
