#include "tests/fuzz/fuzz.h"

#include "base/folder.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

#define LONGEST_NAME 100

static GTree *targets;
static char *folder;

/* libgit2 1.5 leaks a few bytes when it gives up on a damaged index. */
const char *__lsan_default_suppressions(void); /* NOLINT: the name is LeakSanitizer's */
const char *__lsan_default_suppressions(void)  /* NOLINT */
{
    return "leak:libgit2.so";
}

static int compare_names(const void *one, const void *other)
{
    return strcmp(one, other);
}

void fuzz_register(const char *file, FuzzFunc func)
{
    char *name = g_path_get_basename(file);
    *strrchr(name, '.') = '\0';
    targets = targets ? targets : g_tree_new(compare_names);
    g_tree_insert(targets, name, (void *)func);
}

static void remove_folder(void)
{
    folder_remove(folder);
}

GTree *fuzz_start(void)
{
    setlocale(LC_CTYPE, "C.UTF-8");
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    folder = g_dir_make_tmp("culprit-fuzz-XXXXXX", NULL);
    g_assert(folder);
    atexit(remove_folder);
    return targets;
}

const char *fuzz_folder(void)
{
    return folder;
}

char *fuzz_file(const char *name, Slice bytes)
{
    char *path = g_build_filename(folder, name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    g_mkdir_with_parents(parent, 0700);
    remove(path);
    bool is_written = g_file_set_contents_full(path, bytes.len ? bytes.data : "", (gssize)bytes.len,
                                               G_FILE_SET_CONTENTS_NONE, 0600, NULL);
    g_assert(is_written);
    return path;
}

Input *fuzz_input(const char *name, Slice bytes)
{
    g_autofree char *path = fuzz_file(name, bytes);
    return input_open(path, NULL, NULL);
}

char *fuzz_take_name(Slice *bytes)
{
    Slice name = slice_cut(bytes, '\n');
    for (size_t i = 0; i < name.len; i++)
        if (!g_ascii_isalnum(name.data[i]) &&
            (i == 0 || !name.data[i] || !strchr("._-", name.data[i])))
            return NULL;
    return name.len && name.len <= LONGEST_NAME ? slice_dup(name) : NULL;
}
