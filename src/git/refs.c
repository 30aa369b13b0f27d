#include "git/refs.h"

#include "git/internal.h"

static int add_short_name(const char *name, void *names)
{
    static const char *const folders[] = { "refs/heads/", "refs/tags/", "refs/remotes/" };
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++)
        if (g_str_has_prefix(name, folders[i]))
            g_ptr_array_add(names, g_strdup(name + strlen(folders[i])));
    return 0;
}

GPtrArray *refs_list(Repo *repo)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&repo->lock);
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    git_reference_foreach_name(repo->handle, add_short_name, names);
    return names;
}
