#include "git/commit.h"

#include "base/decode.h"
#include "git/internal.h"
#include "git/mailmap.h"

static bool lacks_parents(const Repo *repo, const git_commit *object)
{
    return git_commit_parentcount(object) &&
           g_hash_table_contains(repo->shallow, git_commit_id(object));
}

typedef struct {
    Commit commit;
    Oid parents[];
} KeptCommit;

/* Tracing passes the same commits again and again, and libgit2's cache soon drops them. */
typedef struct {
    GMutex lock;
    GHashTable *by_oid; /* of KeptCommit */
} KeptCommits;

static void *kept_commits_new(Repo *repo G_GNUC_UNUSED)
{
    KeptCommits *kept = g_new(KeptCommits, 1);
    g_mutex_init(&kept->lock);
    kept->by_oid = oid_table_new(NULL, g_free);
    return kept;
}

static void kept_commits_free(void *data)
{
    KeptCommits *kept = data;
    g_hash_table_unref(kept->by_oid);
    g_mutex_clear(&kept->lock);
    g_free(kept);
}

/* The one that is kept for @oid. If there is none, that is now @fresh, which may be NULL. */
static const KeptCommit *keep(Repo *repo, const Oid *oid, KeptCommit *fresh)
{
    KeptCommits *kept = repo_part(repo, REPO_PART_COMMITS, kept_commits_new, kept_commits_free);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&kept->lock);
    const KeptCommit *known = g_hash_table_lookup(kept->by_oid, oid);
    if (known)
        g_free(fresh);
    else if (fresh)
        g_hash_table_insert(kept->by_oid, &fresh->commit.oid, fresh);
    return known ? known : fresh;
}

static KeptCommit *read_commit(Repo *repo, const Oid *oid, GError **error)
{
    g_autoptr(git_commit) object = repo_lookup(repo, oid, GIT_OBJECT_COMMIT, error);
    if (!object)
        return NULL;

    bool is_boundary = lacks_parents(repo, object);
    unsigned parent_count = is_boundary ? 0 : git_commit_parentcount(object);
    KeptCommit *fresh = g_malloc(sizeof *fresh + parent_count * sizeof(Oid));
    fresh->commit = (Commit){
        .oid = *oid,
        .tree = *from_git(git_commit_tree_id(object)),
        .time = git_commit_time(object),
        .author_time = git_commit_author(object)->when.time,
        .parent_count = parent_count,
        .is_boundary = is_boundary,
        .parents = fresh->parents,
    };
    for (unsigned i = 0; i < parent_count; i++)
        fresh->parents[i] = *from_git(git_commit_parent_id(object, i));
    return fresh;
}

bool commit_load(Repo *repo, const Oid *oid, Commit *commit, GError **error)
{
    const KeptCommit *known = keep(repo, oid, NULL);
    if (!known)
        known = keep(repo, oid, read_commit(repo, oid, error));
    if (known)
        *commit = known->commit;
    return known != NULL;
}

const Oid *commit_parent(const Commit *commit, unsigned index)
{
    g_assert(index < commit->parent_count);
    return &commit->parents[index];
}

/* The first paragraph, on one line. */
static char *subject_of(const char *message)
{
    GString *subject = g_string_new(NULL);
    Slice rest = slice_trim_start(slice_of(message));
    for (Slice line; (line = slice_trim(slice_cut(&rest, '\n'))).len;) {
        g_string_append(subject, subject->len ? " " : "");
        slice_append(subject, line);
    }
    return g_string_free(subject, false);
}

/* From the header itself, since libgit2 trims a name such as "Ann Lee Jr." of its full stop. */
static void read_author(const git_commit *object, Slice *name, Slice *email)
{
    const char *line = strstr(git_commit_raw_header(object), "\nauthor ");
    Slice rest = slice_of(line ? line + strlen("\nauthor ") : "");
    Slice author = slice_cut(&rest, '\n');
    *name = slice_trim(slice_cut(&author, '<'));
    *email = slice_cut(&author, '>');
}

CommitInfo *commit_info_load(Repo *repo, const Oid *oid, GError **error)
{
    g_autoptr(git_commit) object = repo_lookup(repo, oid, GIT_OBJECT_COMMIT, error);
    if (!object)
        return NULL;

    const char *encoding = git_commit_message_encoding(object);
    const git_signature *author = git_commit_author(object);
    Slice raw_name, raw_email;
    read_author(object, &raw_name, &raw_email);
    g_autofree char *own_name = decode_text(raw_name, encoding);
    g_autofree char *own_email = decode_text(raw_email, encoding);
    const char *name = own_name, *email = own_email;
    mailmap_resolve(repo, &name, &email);

    CommitInfo *info = g_atomic_rc_box_new0(CommitInfo);
    info->oid = *oid;
    info->time = git_commit_time(object);
    info->is_boundary = lacks_parents(repo, object);
    info->author_time = author->when.time;
    info->author = g_strdup(name);
    info->email = g_strdup(email);
    info->message = decode_text(slice_of(git_commit_message(object)), encoding);
    info->subject = subject_of(info->message);
    return info;
}

CommitInfo *commit_info_ref(CommitInfo *info)
{
    return g_atomic_rc_box_acquire(info);
}

static void commit_info_clear(void *data)
{
    CommitInfo *info = data;
    g_free(info->author);
    g_free(info->email);
    g_free(info->subject);
    g_free(info->message);
}

void commit_info_unref(CommitInfo *info)
{
    g_atomic_rc_box_release_full(info, commit_info_clear);
}

CommitBook *commit_book_new(void)
{
    return oid_table_new(NULL, (GDestroyNotify)commit_info_unref);
}

bool commit_book_add(CommitBook *book, Repo *repo, const Oid *oid, GError **error)
{
    if (g_hash_table_contains(book, oid))
        return true;
    CommitInfo *info = commit_info_load(repo, oid, error);
    return info && g_hash_table_insert(book, &info->oid, info);
}

const CommitInfo *commit_book_get(CommitBook *book, const Oid *oid)
{
    return g_hash_table_lookup(book, oid);
}

CommitInfo *commit_book_add_blank(CommitBook *book, const Oid *oid)
{
    CommitInfo *info = g_atomic_rc_box_new0(CommitInfo);
    info->oid = *oid;
    g_hash_table_replace(book, &info->oid, info);
    return info;
}

char *commit_subject(Repo *repo, const Oid *oid)
{
    if (oid_is_uncommitted(oid))
        return g_strdup("Uncommitted changes");
    g_autoptr(CommitInfo) info = commit_info_load(repo, oid, NULL);
    return g_strdup(info ? info->subject : "");
}
