#include "szz/assist_files.h"

#include "git/tree.h"
#include "source/test_path.h"

/* The folders of further changed files would not fit a prompt anyway. */
#define MOST_ANCHORS 32u

typedef struct {
    const char *path;
    bool is_changed, is_named, is_test;
    unsigned distance;
} Offer;

static unsigned count_folders(const char *path)
{
    unsigned count = 0;
    for (; *path; path++)
        count += *path == '/';
    return count;
}

/* The steps up and down from the folder of one file to that of another. */
static unsigned folder_distance(const char *a, const char *b)
{
    size_t shared = 0;
    while (a[shared] && a[shared] == b[shared])
        shared++;
    return count_folders(a + shared) + count_folders(b + shared);
}

static Offer offer_for(const char *path, const GArray *changes, GHashTable *changed,
                       const char *message)
{
    const char *slash = strrchr(path, '/');
    Offer offer = { .path = path,
                    .is_changed = g_hash_table_contains(changed, path),
                    .is_named = strstr(message, slash ? slash + 1 : path) != NULL,
                    .is_test = path_is_test(path),
                    .distance = UINT_MAX };
    for (unsigned i = 0; i < MIN(changes->len, MOST_ANCHORS); i++) {
        unsigned distance = folder_distance(path, change_path(&g_array_index(changes, Change, i)));
        offer.distance = MIN(offer.distance, distance);
    }
    return offer;
}

static int likeliest_first(const void *left, const void *right)
{
    const Offer *a = left, *b = right;
    int order = COMPARE(b->is_changed, a->is_changed);
    order = order ? order : COMPARE(b->is_named, a->is_named);
    order = order ? order : COMPARE(a->is_test, b->is_test);
    order = order ? order : COMPARE(a->distance, b->distance);
    return order ? order : strcmp(a->path, b->path);
}

GPtrArray *assist_list_files(Repo *repo, const Commit *fix, const char *message, Job *job,
                             GError **error)
{
    const Oid *parent = commit_parent(fix, 0);
    g_autoptr(GArray) changes = tree_changes(repo, parent, &fix->oid, job, error);
    g_autoptr(GArray) files = changes ? tree_changes(repo, NULL, parent, job, error) : NULL;
    if (!files)
        return NULL;

    g_autoptr(GHashTable) changed = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < changes->len; i++)
        g_hash_table_add(changed, (char *)change_path(&g_array_index(changes, Change, i)));

    g_autoptr(GArray) offers = g_array_new(false, false, sizeof(Offer));
    for (unsigned i = 0; i < files->len; i++) {
        Offer offer =
            offer_for(g_array_index(files, Change, i).new_path, changes, changed, message);
        g_array_append_val(offers, offer);
    }
    g_array_sort(offers, likeliest_first);

    GPtrArray *paths = g_ptr_array_sized_new(offers->len);
    for (unsigned i = 0; i < offers->len; i++)
        g_ptr_array_add(paths, (char *)g_array_index(offers, Offer, i).path);
    return paths;
}
