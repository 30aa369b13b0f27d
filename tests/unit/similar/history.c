#include "similar/history.h"

#include "base/folder.h"
#include "tests/unit/unit.h"

#define COMMITS 6

typedef struct {
    Job *job;
    int64_t stop_at, seen;
} Looker;

static void run_in(const char *folder, const char *script)
{
    g_auto(GStrv) env = g_new0(char *, 1);
    env = g_environ_setenv(env, "PATH", g_getenv("PATH"), true);
    g_autofree char *command = g_strconcat(
        "commit() { git -c user.name=A -c user.email=a@b.invalid commit -q --allow-empty -m $1; };",
        script, NULL);
    int status;
    ck_assert(g_spawn_sync(folder, (char *[]){ "/bin/sh", "-ec", command, NULL }, env,
                           G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, NULL, NULL, &status, NULL));
    ck_assert_int_eq(status, 0);
}

static int64_t count_bugs(Corpus *corpus)
{
    g_autoptr(GArray) sources = corpus_list_sources(corpus, NULL);
    return sources->len ? g_array_index(sources, CorpusSource, 0).bugs : 0;
}

static bool always(void *looker G_GNUC_UNUSED)
{
    return true;
}

static void look(Corpus *corpus, void *data)
{
    Looker *looker = data;
    looker->seen = count_bugs(corpus);
    if (looker->seen == looker->stop_at)
        job_cancel(looker->job);
}

/* Returns how many commits the cache holds afterwards. */
static int64_t import_until(const char *folder, int64_t stop_at)
{
    g_autofree char *path = g_build_filename(folder, "cache.db", NULL);
    g_autoptr(Corpus) corpus = corpus_open(path, CORPUS_CACHE, NULL);
    g_autoptr(Repo) repo = repo_open(folder, REPO_AT, NULL, NULL);
    g_autoptr(Job) job = job_new(NULL, NULL);
    g_autoptr(GError) error = NULL;
    Looker looker = { job, stop_at };
    bool is_whole = history_import_in_parts(
        corpus, repo, &(ImportObserver){ always, look, &looker }, job, &error);
    ck_assert(is_whole == (stop_at < 0));
    return count_bugs(corpus);
}

TEST(a_stopped_import_keeps_its_commits_until_head_loses_them)
{
    g_autofree char *folder = g_dir_make_tmp("culprit-unit-XXXXXX", NULL);
    run_in(folder, "git init -q; for n in $(seq " G_STRINGIFY(COMMITS) "); do commit $n; done");

    /* The commit in hand is finished before the stop is noticed. */
    ck_assert_int_eq(import_until(folder, 1), 2);
    ck_assert_int_eq(import_until(folder, -1), COMMITS);

    run_in(folder, "rm cache.db*");
    ck_assert_int_eq(import_until(folder, 1), 2);
    run_in(folder, "git reset -q --hard HEAD~3");
    ck_assert_int_eq(import_until(folder, -1), COMMITS - 3);
    ck_assert(folder_remove(folder));
}
