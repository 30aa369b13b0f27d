#include "app/batch.h"

#include "base/parallel.h"
#include "git/index.h"

/* In a folder of clones, one with fewer fixes is traced without an index, beside other such. */
#define LEAST_FIXES_TO_INDEX 8

#define TRACING "Tracing fixes"
#define TRACING_IN_CLONES "Tracing in repositories"

const PartialKind batch_partial = { (GDestroyNotify)g_ptr_array_unref };

typedef struct {
    App *app;
    const char *clones;
    GPtrArray *fixes;
    FixFunc work;
    void *data;
    unsigned threads;
    Job *job;
    GPtrArray *small_groups;
    GMutex lock;         /* of what is finished */
    GPtrArray *finished; /* as in batch_partial; NULL if no one watches */
} Batch;

/* The fixes of one repository. */
typedef struct {
    Batch *batch;
    GArray *places; /* of unsigned */
    Repo *repo;     /* while it is worked on */
} Group;

void batch_shard(const Request *request, GPtrArray *fixes)
{
    Shard shard;
    if (!request_has(request, OPTION_SHARD) ||
        !shard_parse(request_text(request, OPTION_SHARD), &shard))
        return;

    uint64_t count = fixes->len;
    g_ptr_array_set_size(fixes, (int)(count * shard.number / shard.count));
    g_ptr_array_remove_range(fixes, 0, (unsigned)(count * (shard.number - 1) / shard.count));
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

bool batch_has_many_repos(App *app, const Request *request, const GPtrArray *fixes)
{
    if (request_has(request, OPTION_REPOS))
        return true;

    g_autoptr(GError) cause = NULL;
    const ListedFix *first = fixes->len ? fixes->pdata[0] : NULL;
    return first && *first->repo_name && !app_repo(app, &cause) && error_is(cause, ERROR_NOT_FOUND);
}

static ListedFix *group_fix(const Group *group, size_t member)
{
    return group->batch->fixes->pdata[g_array_index(group->places, unsigned, member)];
}

static void set_error(ListedFix *fix, const GError *error)
{
    g_assert(!fix->error);
    fix->error = g_utf8_make_valid(error->message, -1);
}

/* The first @count fixes of @fixes, which may be NULL or shorter. */
static GPtrArray *copy_partial(const GPtrArray *fixes, unsigned count)
{
    GPtrArray *copy = fix_list_new();
    for (unsigned i = 0; i < count; i++)
        g_ptr_array_add(copy, fixes && i < fixes->len ? listed_fix_ref(fixes->pdata[i]) : NULL);
    return copy;
}

static void note_finished(Batch *batch, unsigned place)
{
    if (!batch->finished || job_is_cancelled(batch->job))
        return;

    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&batch->lock);
    listed_fix_unref(batch->finished->pdata[place]);
    batch->finished->pdata[place] = listed_fix_ref(batch->fixes->pdata[place]);
    if (job_wants_partial(batch->job, &batch_partial))
        job_post_partial(batch->job, copy_partial(batch->finished, batch->finished->len));
}

/* Replaces the fix at @place if a stopped job had traced the same commit. */
static bool take_earlier(Batch *batch, unsigned place)
{
    ListedFix *fix = batch->fixes->pdata[place];
    ListedFix *earlier = batch->finished ? batch->finished->pdata[place] : NULL;
    if (!earlier || !oid_equal(&earlier->commit, &fix->commit))
        return false;
    batch->fixes->pdata[place] = listed_fix_ref(earlier);
    listed_fix_unref(fix);
    return true;
}

static void work_on_member(size_t member, void *data)
{
    const Group *group = data;
    Batch *batch = group->batch;
    unsigned place = g_array_index(group->places, unsigned, member);
    ListedFix *fix = group_fix(group, member);
    g_autoptr(GError) error = NULL;
    if (listed_fix_resolve(fix, group->repo, &error) && !take_earlier(batch, place))
        batch->work(group->repo, fix, place, batch->data, batch->job, &error);
    if (error)
        set_error(fix, error);
    note_finished(batch, place);
}

static void index_and_work(Group *group)
{
    const Batch *batch = group->batch;
    g_autoptr(GArray) tips = g_array_new(false, false, sizeof(Oid));
    Oid head;
    if (repo_resolve(group->repo, "HEAD", &head, NULL))
        g_array_append_val(tips, head);
    for (size_t i = 0; i < group->places->len && !job_is_cancelled(batch->job); i++)
        if (listed_fix_resolve(group_fix(group, i), group->repo, NULL))
            g_array_append_val(tips, group_fix(group, i)->commit);
    if (!index_build(group->repo, tips, batch->threads, batch->job, NULL))
        return;

    job_hold_stage(batch->job, TRACING);
    parallel_for(group->places->len, batch->threads, work_on_member, group, TRACING, batch->job,
                 NULL);
    job_hold_stage(batch->job, NULL);
}

static void work_in_clone(Group *group)
{
    const Batch *batch = group->batch;
    g_autoptr(GError) error = NULL;
    g_autoptr(Repo) repo =
        open_clone(batch->app, batch->clones, group_fix(group, 0)->repo_name, &error);
    if (!repo) {
        for (size_t i = 0; i < group->places->len; i++)
            set_error(group_fix(group, i), error);
        return;
    }

    group->repo = repo;
    repo_notice_rewrites(repo, batch->job);
    if (group->places->len >= LEAST_FIXES_TO_INDEX)
        index_and_work(group);
    else
        for (size_t i = 0; i < group->places->len; i++)
            work_on_member(i, group);
    group->repo = NULL;
}

static void work_on_small_group(size_t index, void *batch)
{
    work_in_clone(((Batch *)batch)->small_groups->pdata[index]);
}

static void group_free(void *data)
{
    g_array_unref(((Group *)data)->places);
    g_free(data);
}

/* All together in @repo or, if that is NULL, by repo_name. No group is empty. */
static GPtrArray *group_fixes(Batch *batch, Repo *repo)
{
    GPtrArray *groups = g_ptr_array_new_with_free_func(group_free);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned place = 0; place < batch->fixes->len; place++) {
        const char *name = repo ? "" : ((const ListedFix *)batch->fixes->pdata[place])->repo_name;
        Group *group = g_hash_table_lookup(by_name, name);
        if (!group) {
            group = g_new(Group, 1);
            *group = (Group){ batch, g_array_new(false, false, sizeof(unsigned)), repo };
            g_ptr_array_add(groups, group);
            g_hash_table_insert(by_name, (char *)name, group);
        }
        g_array_append_val(group->places, place);
    }
    return groups;
}

bool batch_run(App *app, const Request *request, GPtrArray *fixes, FixFunc work, void *data,
               Job *job, GError **error)
{
    bool is_one = !batch_has_many_repos(app, request, fixes);
    Repo *repo = is_one ? app_repo(app, error) : NULL;
    if (is_one && !repo)
        return false;

    const char *clones =
        request_has(request, OPTION_REPOS) ? request_text(request, OPTION_REPOS) : ".";
    if (!g_file_test(clones, G_FILE_TEST_IS_DIR))
        return error_set(error, ERROR_NOT_FOUND,
                         "%s is not a folder; give --repos the folder that holds the clones",
                         clones);

    g_autoptr(GPtrArray) small_groups = g_ptr_array_new();
    unsigned threads = (unsigned)request_number(request, OPTION_JOBS, 0);
    Batch batch = { app, clones, fixes, work, data, threads, job, .small_groups = small_groups };
    g_mutex_init(&batch.lock);
    if (job_is_watched(job, &batch_partial))
        batch.finished = copy_partial(job_earlier_partial(job, &batch_partial), fixes->len);

    g_autoptr(GPtrArray) groups = group_fixes(&batch, repo);
    for (unsigned i = 0; i < groups->len && !job_is_cancelled(job); i++) {
        Group *group = groups->pdata[i];
        if (is_one)
            index_and_work(group);
        else if (group->places->len >= LEAST_FIXES_TO_INDEX)
            work_in_clone(group);
        else
            g_ptr_array_add(small_groups, group);
    }
    if (is_one)
        repo_notice_rewrites(repo, job);

    job_hold_stage(job, TRACING_IN_CLONES);
    bool is_whole = parallel_for(small_groups->len, threads, work_on_small_group, &batch,
                                 TRACING_IN_CLONES, job, error);
    job_hold_stage(job, NULL);
    if (batch.finished)
        job_post_partial(job, batch.finished);
    g_mutex_clear(&batch.lock);
    return is_whole;
}

char *batch_describe_failures(const GPtrArray *fixes)
{
    unsigned count = 0;
    const char *first = NULL;
    for (unsigned i = 0; i < fixes->len; i++) {
        const ListedFix *fix = fixes->pdata[i];
        if (fix->error && count++ == 0)
            first = fix->error;
    }
    if (!count)
        return NULL;
    return g_strdup_printf("%u of %u fixes could not be traced; the first: %s", count, fixes->len,
                           first);
}
