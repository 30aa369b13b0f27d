#include "investigation/project.h"

#include "base/decode.h"
#include "base/folder.h"
#include "git/tree.h"

/* A file that git does not know is looked for among so many, the least deep first. */
#define MOST_FILES_SEARCHED 20000

static bool open_committed(const Project *project, const Oid *commit, const char *path,
                           SourceFile *source, GError **error)
{
    if (project->repo && tree_file_at(project->repo, commit, path, &source->file, error))
        source->blob = blob_load(project->repo, &source->file.blob, error);
    return source->blob != NULL;
}

static GString *read_work_tree(const Project *project, const char *path, GError **error)
{
    g_autofree char *root = realpath(project->root, NULL);
    g_autofree char *named = g_canonicalize_filename(path, root);
    g_autofree char *real = realpath(named, NULL);
    g_autofree char *inside = g_build_filename(root ? root : "", "/", NULL);
    if (!root || !real || !g_str_has_prefix(real, inside) ||
        !g_file_test(real, G_FILE_TEST_IS_REGULAR)) {
        error_set(error, ERROR_NOT_FOUND,
                  "%s is not in %s; run culprit in its project, or use -C DIR", path,
                  project->root);
        return NULL;
    }

    g_autoptr(Input) input = input_open(real, NULL, error);
    return input ? decode_all(input, error) : NULL;
}

static SourceFile *open_exactly(const Project *project, const Oid *commit, const char *path,
                                GError **error)
{
    g_autoptr(SourceFile) source = g_new0(SourceFile, 1);
    g_autoptr(GError) cause = NULL;
    if (oid_is_set(commit) && open_committed(project, commit, path, source, &cause))
        return g_steal_pointer(&source);
    if (cause && !error_is(cause, ERROR_NOT_FOUND)) {
        error_pass(error, &cause);
        return NULL;
    }

    /* A file that HEAD has just so can be blamed, and in a bare repository there is no other. */
    Oid head;
    Repo *repo = project->repo;
    bool is_in_head = repo && repo_resolve(repo, "HEAD", &head, NULL) &&
                      open_committed(project, &head, path, source, NULL);
    g_autoptr(GString) text = read_work_tree(project, path, is_in_head ? NULL : error);
    if (is_in_head && (!text || slice_equal(slice_of_string(text), source->blob->text)))
        return g_steal_pointer(&source);
    if (!text)
        return NULL;

    g_clear_pointer(&source->blob, blob_free);
    source->file = (FileVersion){ .path = g_intern_string(path) };
    source->blob = blob_from_text(g_steal_pointer(&text));
    return g_steal_pointer(&source);
}

/* How many names at the end of two paths are the same. */
static unsigned shared_ending(const char *a, const char *b)
{
    unsigned names = 0;
    const char *in_a = a + strlen(a), *in_b = b + strlen(b);
    while (in_a > a && in_b > b && in_a[-1] == in_b[-1]) {
        in_a--;
        in_b--;
        names += (in_a == a || in_a[-1] == '/') && (in_b == b || in_b[-1] == '/');
    }
    return names;
}

/* The file of HEAD whose path ends most like @path, or NULL. */
static const char *closest_in_head(const Project *project, const char *path)
{
    Repo *repo = project->repo;
    Oid head;
    g_autoptr(GArray) files = repo && repo_resolve(repo, "HEAD", &head, NULL)
                                  ? tree_changes(repo, NULL, &head, NULL, NULL)
                                  : NULL;

    const char *closest = NULL;
    unsigned most = 0;
    for (unsigned i = 0; files && i < files->len; i++) {
        const char *candidate = g_array_index(files, Change, i).new_path;
        if (shared_ending(candidate, path) > most) {
            most = shared_ending(candidate, path);
            closest = candidate;
        }
    }
    return closest;
}

/* The same for the files on disk. Hidden folders and links are not entered. */
static const char *closest_on_disk(const Project *project, const char *path)
{
    g_autoptr(GPtrArray) paths = folder_list(project->root, "", NULL);
    const char *closest = NULL;
    unsigned most = 0;
    for (unsigned i = 0; paths && i < MIN(paths->len, MOST_FILES_SEARCHED); i++) {
        const char *candidate = paths->pdata[i];
        if (strrchr(candidate, '/')[1] == '.' || g_file_test(candidate, G_FILE_TEST_IS_SYMLINK))
            continue;

        GPtrArray *inside = folder_list(candidate, "", NULL);
        if (inside) {
            g_ptr_array_extend_and_steal(paths, inside);
        } else if (shared_ending(candidate, path) > most) {
            most = shared_ending(candidate, path);
            closest = candidate + strlen(project->root);
        }
    }
    return closest ? g_intern_string(closest + strspn(closest, "/")) : NULL;
}

SourceFile *source_file_open(const Project *project, const Oid *commit, const char *path,
                             GError **error)
{
    g_autofree char *inside = g_build_filename(project->root, "/", NULL);
    g_autofree char *whole = g_canonicalize_filename(path, project->root);
    if (g_path_is_absolute(path) && g_str_has_prefix(whole, inside))
        path = whole + strlen(inside);

    g_autoptr(GError) cause = NULL;
    SourceFile *source = open_exactly(project, commit, path, &cause);
    const char *closest = NULL;
    if (error_is(cause, ERROR_NOT_FOUND) && !(closest = closest_in_head(project, path)))
        closest = closest_on_disk(project, path);
    if (closest)
        return open_exactly(project, commit, closest, error);
    if (!source)
        error_pass(error, &cause);
    return source;
}

void source_file_free(SourceFile *source)
{
    g_clear_pointer(&source->blob, blob_free);
    g_free(source);
}

bool project_check_repo(const Project *project, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(Repo) again =
        project->repo ? NULL : repo_open(project->root, REPO_AROUND, NULL, &cause);
    return project->repo || again || error_is(cause, ERROR_NOT_FOUND) || error_pass(error, &cause);
}

BugSearch *project_open_bugs(const Project *project, const char *corpus, const char *ranking,
                             GError **error)
{
    g_autoptr(GError) cause = NULL;
    const char *path = corpus ? corpus : project->corpus;
    Corpus *opened = path ? corpus_open_existing(path, &cause) : NULL;
    if (cause && (corpus || !error_is(cause, ERROR_NOT_FOUND))) {
        error_pass(error, &cause);
        return NULL;
    }
    return bug_search_new(opened, project->repo, project->cache_folder,
                          ranking ? similar_ranking_find(ranking) : similar_ranking_at(0));
}
