#include "git/commit.h"

#include "base/decode.h"
#include "git/internal.h"
#include "git/mailmap.h"

static bool lacks_parents(const Repo *repo, const git_commit *object)
{
    return git_commit_parentcount(object) &&
           g_hash_table_contains(repo->shallow, git_commit_id(object));
}

bool commit_load(Repo *repo, const Oid *oid, Commit *commit, GError **error)
{
    git_commit *object = repo_lookup(repo, oid, GIT_OBJECT_COMMIT, error);
    if (!object)
        return false;

    bool is_boundary = lacks_parents(repo, object);
    *commit = (Commit){
        .oid = *oid,
        .tree = *from_git(git_commit_tree_id(object)),
        .time = git_commit_time(object),
        .author_time = git_commit_author(object)->when.time,
        .parent_count = is_boundary ? 0 : git_commit_parentcount(object),
        .is_boundary = is_boundary,
        .object = object,
    };
    return true;
}

void commit_clear(Commit *commit)
{
    g_clear_pointer(&commit->object, git_commit_free);
}

const Oid *commit_parent(const Commit *commit, unsigned index)
{
    g_assert(index < commit->parent_count);
    return from_git(git_commit_parent_id(commit->object, index));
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
