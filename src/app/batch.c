#include "app/batch.h"

#include "app/batch_partial.h"
#include "base/date.h"
#include "base/parallel.h"
#include "git/index_build.h"
#include "report/trace_report.h"
#include "szz/fix_list.h"

/* In a folder of clones, one with fewer fixes is traced without an index, beside other such. */
#define LEAST_FIXES_TO_INDEX 8

#define TRACING "Tracing fixes"
#define TRACING_IN_CLONES "Tracing in repositories"

static void free_partial(void *entries)
{
    json_decref(entries);
}

const PartialKind batch_partial = { free_partial };

/* Copies of the entries that are done, for a watcher. */
typedef struct {
    GMutex lock;
    json_t *entries; /* NULL if no one watches */
} Finished;

/* The entries of one repository. */
typedef struct {
    const char *name;
    GArray *places; /* of size_t */
} Group;

typedef struct {
    App *app;
    const char *clones;
    json_t *entries;
    EntryFunc answer;
    void *data;
    unsigned threads;
    Job *job;
    GPtrArray *small_groups;
    Finished *finished;
} Batch;

typedef struct {
    const Batch *batch;
    const Group *group;
    Repo *repo;
} Work;

void batch_shard(const Request *request, json_t *entries)
{
    Shard shard;
    if (!request_has(request, OPTION_SHARD) ||
        !shard_parse(request_text(request, OPTION_SHARD), &shard))
        return;

    uint64_t count = json_array_size(entries);
    g_autoptr(json_t) kept = json_array();
    for (uint64_t i = count * (shard.number - 1) / shard.count;
         i < count * shard.number / shard.count; i++)
        json_array_append(kept, json_array_get(entries, (size_t)i));
    json_array_clear(entries);
    json_array_extend(entries, kept);
}

static Repo *open_clone(App *app, const char *clones, const char *name, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(name, "/", -1);
    if (!*name || g_strv_contains((const char *const *)parts, "..")) {
        error_set(error, ERROR_FAILED, "the entry's repo_name is '%s'; write owner/name", name);
        return NULL;
    }

    const char *const layouts[] = { name, parts[g_strv_length(parts) - 1] };
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(layouts); i++) {
        g_autofree char *path = g_strconcat(clones, "/", layouts[i / 2], i % 2 ? ".git" : "", NULL);
        if (*layouts[i / 2] && g_file_test(path, G_FILE_TEST_IS_DIR))
            return repo_open(path, REPO_AT, app_cache_folder(app), error);
    }
    error_set(error, ERROR_NOT_FOUND, "there is no clone at %s/%s; clone it there", clones, name);
    return NULL;
}

bool batch_has_many_repos(App *app, const Request *request, const json_t *entries)
{
    g_autoptr(GError) cause = NULL;
    return request_has(request, OPTION_REPOS) ||
           (*json_get_text(json_array_get(entries, 0), "repo_name") && !app_repo(app, &cause) &&
            error_is(cause, ERROR_NOT_FOUND));
}

bool batch_pin(Repo *repo, json_t *entry, Oid *fix, GError **error)
{
    const char *revision = json_get_text(entry, FIX_KEY);
    if (trace_is_uncommitted(entry))
        return error_set(error, ERROR_FAILED,
                         "a batch takes only commits; trace this one with --uncommitted");
    if (!*revision)
        return error_set(error, ERROR_FAILED, "the entry has no string under " FIX_KEY);
    if (!repo_resolve(repo, revision, fix, error))
        return false;
    json_object_set_new(entry, FIX_KEY, json_string(oid_hex(fix).text));
    return true;
}

bool batch_date_limit(const Request *request, const json_t *entry, int64_t *before, GError **error)
{
    static const char *const keys[] = { "earliest_issue_date", "best_scenario_issue_date" };
    *before = NO_DATE_LIMIT;
    if (request_has(request, OPTION_BEFORE))
        return date_parse(request_text(request, OPTION_BEFORE), before, error);

    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        const json_t *date = json_object_get(entry, keys[i]);
        if (json_string_length(date))
            return date_parse(json_string_value(date), before, error);
        if (date && !json_is_string(date) && !json_is_null(date))
            return error_set(error, ERROR_FAILED, "%s is no string; write \"2024-03-09\"", keys[i]);
    }
    return true;
}

static json_t *entry_of(const Batch *batch, const Group *group, size_t member)
{
    return json_array_get(batch->entries, g_array_index(group->places, size_t, member));
}

static void set_error(json_t *entry, const GError *error)
{
    json_object_set_new(entry, "error", json_text(error->message));
}

static void finished_init(Finished *finished, size_t count, const Job *job)
{
    const json_t *earlier = job_earlier_partial(job, &batch_partial);
    g_mutex_init(&finished->lock);
    finished->entries = job_is_watched(job, &batch_partial) ? json_array() : NULL;
    for (size_t i = 0; finished->entries && i < count; i++)
        json_array_append(finished->entries, json_array_size(earlier) == count
                                                 ? json_array_get(earlier, i)
                                                 : json_null());
}

static void finished_clear(Finished *finished)
{
    json_decref(finished->entries);
    g_mutex_clear(&finished->lock);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Finished, finished_clear)

static void note_finished(const Batch *batch, size_t place)
{
    Finished *finished = batch->finished;
    if (!finished->entries || job_is_cancelled(batch->job))
        return;

    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&finished->lock);
    json_array_set_new(finished->entries, place,
                       json_deep_copy(json_array_get(batch->entries, place)));
    if (job_wants_partial(batch->job, &batch_partial))
        job_post_partial(batch->job, json_copy(finished->entries));
}

/* Fills in @entry if a stopped job had traced the same commit. */
static bool take_earlier(const Batch *batch, json_t *entry, size_t place)
{
    const json_t *earlier = json_array_get(job_earlier_partial(batch->job, &batch_partial), place);
    return g_str_equal(json_get_text(earlier, FIX_KEY), json_get_text(entry, FIX_KEY)) &&
           json_object_update_new(entry, json_deep_copy(earlier)) == 0;
}

static void answer_member(size_t member, void *data)
{
    const Work *work = data;
    const Batch *batch = work->batch;
    json_t *entry = entry_of(batch, work->group, member);
    size_t place = g_array_index(work->group->places, size_t, member);
    g_autoptr(GError) error = NULL;
    Oid fix;
    if (!batch_pin(work->repo, entry, &fix, &error) ||
        (!take_earlier(batch, entry, place) &&
         !batch->answer(work->repo, &fix, entry, place, batch->data, batch->job, &error)))
        set_error(entry, error);
    note_finished(batch, place);
}

static void index_and_answer(const Batch *batch, const Group *group, Repo *repo)
{
    g_autoptr(GArray) tips = g_array_new(false, false, sizeof(Oid));
    Oid tip;
    if (group->places->len && repo_resolve(repo, "HEAD", &tip, NULL))
        g_array_append_val(tips, tip);
    for (size_t i = 0; i < group->places->len && !job_is_cancelled(batch->job); i++)
        if (batch_pin(repo, entry_of(batch, group, i), &tip, NULL))
            g_array_append_val(tips, tip);

    Work work = { batch, group, repo };
    if (!index_build(repo, tips, batch->threads, batch->job, NULL))
        return;

    job_hold_stage(batch->job, TRACING);
    parallel_for(group->places->len, batch->threads, answer_member, &work, TRACING, batch->job,
                 NULL);
    job_hold_stage(batch->job, NULL);
}

static void answer_in_clone(const Batch *batch, const Group *group)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Repo) repo = open_clone(batch->app, batch->clones, group->name, &error);
    Work work = { batch, group, repo };
    if (repo)
        repo_notice_rewrites(repo, batch->job);
    if (repo && group->places->len >= LEAST_FIXES_TO_INDEX) {
        index_and_answer(batch, group, repo);
        return;
    }

    for (size_t i = 0; i < group->places->len; i++) {
        if (repo)
            answer_member(i, &work);
        else
            set_error(entry_of(batch, group, i), error);
    }
}

static void answer_small_group(size_t index, void *data)
{
    const Batch *batch = data;
    answer_in_clone(batch, batch->small_groups->pdata[index]);
}

static void group_free(void *data)
{
    g_array_unref(((Group *)data)->places);
    g_free(data);
}

/* By repo_name or, with @is_one, all together. */
static GPtrArray *group_entries(const json_t *entries, bool is_one)
{
    GPtrArray *groups = g_ptr_array_new_with_free_func(group_free);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t place = 0; place < json_array_size(entries); place++) {
        const char *name = is_one ? "" : json_get_text(json_array_get(entries, place), "repo_name");
        Group *group = g_hash_table_lookup(by_name, name);
        if (!group) {
            group = g_new(Group, 1);
            *group = (Group){ name, g_array_new(false, false, sizeof(size_t)) };
            g_ptr_array_add(groups, group);
            g_hash_table_insert(by_name, (char *)name, group);
        }
        g_array_append_val(group->places, place);
    }
    return groups;
}

bool batch_run(App *app, const Request *request, json_t *entries, EntryFunc answer, void *data,
               Job *job, GError **error)
{
    bool is_one = !batch_has_many_repos(app, request, entries);
    Repo *repo = is_one ? app_repo(app, error) : NULL;
    if (is_one && !repo)
        return false;

    const char *clones =
        request_has(request, OPTION_REPOS) ? request_text(request, OPTION_REPOS) : ".";
    if (!g_file_test(clones, G_FILE_TEST_IS_DIR))
        return error_set(error, ERROR_NOT_FOUND, "%s is no folder; --repos names one of clones",
                         clones);

    g_autoptr(GPtrArray) groups = group_entries(entries, is_one);
    g_autoptr(GPtrArray) small_groups = g_ptr_array_new();
    unsigned threads = (unsigned)request_number(request, OPTION_JOBS, 0);
    g_auto(Finished) finished = { 0 };
    finished_init(&finished, json_array_size(entries), job);
    Batch batch = { app, clones, entries, answer, data, threads, job, small_groups, &finished };
    for (unsigned i = 0; i < groups->len && !job_is_cancelled(job); i++) {
        Group *group = groups->pdata[i];
        if (is_one)
            index_and_answer(&batch, group, repo);
        else if (group->places->len >= LEAST_FIXES_TO_INDEX)
            answer_in_clone(&batch, group);
        else
            g_ptr_array_add(small_groups, group);
    }
    if (is_one)
        repo_notice_rewrites(repo, job);

    job_hold_stage(job, TRACING_IN_CLONES);
    bool is_whole = parallel_for(small_groups->len, threads, answer_small_group, &batch,
                                 TRACING_IN_CLONES, job, error);
    job_hold_stage(job, NULL);
    if (finished.entries)
        job_post_partial(job, json_copy(finished.entries));
    return is_whole;
}

char *batch_describe_failures(const json_t *entries)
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
