#include "git/ignore_revs.h"

#include "base/decode.h"
#include "git/config.h"
#include "git/internal.h"

#define USUAL_FILE ".git-blame-ignore-revs"
#define OPTIONAL ":(optional)"

/* Two sets of Oid. */
typedef struct {
    GHashTable *configured, *usual;
} IgnoreRevs;

/* People edit these lists, so they come in any encoding. Returns whether there is one. */
static bool append_list(Input *input, GString *text)
{
    g_autoptr(GString) list = input ? decode_all(input, NULL) : NULL;
    if (list)
        g_string_append_printf(text, "%s\n", list->str);
    return list && list->len;
}

static bool append_file(const Repo *repo, const char *name, GString *text)
{
    g_autofree char *path = g_canonicalize_filename(name, repo->root);
    g_autoptr(Input) input =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? input_open(path, NULL, NULL) : NULL;
    return append_list(input, text);
}

static void append_configured(Repo *repo, GString *text)
{
    g_autoptr(GPtrArray) names = config_list(repo->handle, "blame.ignorerevsfile");
    for (unsigned i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        g_autofree char *path =
            config_expand_path(g_str_has_prefix(name, OPTIONAL) ? name + strlen(OPTIONAL) : name);
        if (path)
            append_file(repo, path, text);
    }
}

/* A bare repository has the file only in HEAD. */
static void append_usual(Repo *repo, GString *text)
{
    g_autoptr(git_object) blob = NULL;
    if (append_file(repo, USUAL_FILE, text) ||
        git_revparse_single(&blob, repo->handle, "HEAD:" USUAL_FILE) < 0 ||
        git_object_type(blob) != GIT_OBJECT_BLOB)
        return;

    g_autoptr(Input) copy = input_new_scratch(USUAL_FILE, NULL);
    if (copy && input_append(copy, bytes_of_blob((git_blob *)blob), NULL))
        append_list(copy, text);
}

/* The hash of a tag stands for its commit. */
static GHashTable *read_commits(Repo *repo, void (*append)(Repo *repo, GString *text))
{
    g_autoptr(GString) text = g_string_new(NULL);
    append(repo, text);
    GHashTable *commits = layout_parse_commits(text->str);
    g_autoptr(GList) listed = g_hash_table_get_keys(commits);
    for (const GList *at = listed; at; at = at->next) {
        g_autoptr(git_object) tag = NULL;
        g_autoptr(git_object) commit = NULL;
        if (git_object_lookup(&tag, repo->handle, at->data, GIT_OBJECT_TAG) == 0 &&
            git_object_peel(&commit, tag, GIT_OBJECT_COMMIT) == 0 &&
            !g_hash_table_contains(commits, git_object_id(commit)))
            g_hash_table_add(commits, g_memdup2(git_object_id(commit), sizeof(Oid)));
    }
    return commits;
}

static void *ignore_revs_load(Repo *repo)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&repo->lock);
    IgnoreRevs revs = { read_commits(repo, append_configured), read_commits(repo, append_usual) };
    return g_memdup2(&revs, sizeof revs);
}

static void ignore_revs_free(void *data)
{
    IgnoreRevs *revs = data;
    g_hash_table_unref(revs->configured);
    g_hash_table_unref(revs->usual);
    g_free(revs);
}

static const IgnoreRevs *ignore_revs_of(Repo *repo)
{
    return repo_part(repo, REPO_PART_IGNORE_REVS, ignore_revs_load, ignore_revs_free);
}

bool ignore_revs_configured(Repo *repo, const Oid *commit)
{
    return g_hash_table_contains(ignore_revs_of(repo)->configured, commit);
}

bool ignore_revs_listed(Repo *repo, const Oid *commit)
{
    return ignore_revs_configured(repo, commit) ||
           g_hash_table_contains(ignore_revs_of(repo)->usual, commit);
}
