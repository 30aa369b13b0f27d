#include "record/episode_readers.h"

static void episode_free(void *data)
{
    Episode *episode = data;
    g_array_unref(episode->visits);
    g_free(episode->name);
    g_free(episode);
}

GPtrArray *episodes_of(Episodes *all, const Process *process)
{
    if (!g_hash_table_contains(all->by_process, process))
        g_hash_table_insert(all->by_process, (void *)process,
                            g_ptr_array_new_with_free_func(episode_free));
    return g_hash_table_lookup(all->by_process, process);
}

Episode *episodes_add(Episodes *all, const Process *process, uint64_t began, Framework mark)
{
    Episode *episode = g_new(Episode, 1);
    *episode = (Episode){ process, began, mark, .visits = g_array_new(false, false, sizeof(Visit)),
                          .outcome = TEST_UNKNOWN };
    g_ptr_array_add(episodes_of(all, process), episode);
    return episode;
}

uint32_t episodes_number_call(Episodes *all, uint32_t caller, const Symbol *function)
{
    uint32_t known = GPOINTER_TO_UINT(g_hash_table_lookup(all->function_numbers, function));
    if (!known) {
        known = g_hash_table_size(all->function_numbers) + 1;
        g_hash_table_insert(all->function_numbers, (void *)function, GUINT_TO_POINTER(known));
    }

    uint64_t key = (uint64_t)caller << 32 | known;
    uint32_t number = idmap_get(all->call_numbers, key);
    if (number == ID_NONE) {
        number = all->calls->len;
        g_array_append_val(all->calls, ((Call){ caller, function }));
        idmap_set(all->call_numbers, key, number);
    }
    return number;
}

Episodes *episodes_read(const Journal *journal, Symbols *symbols, Job *job, GError **error)
{
    g_autoptr(Episodes) all = g_new(Episodes, 1);
    *all = (Episodes){
        .symbols = symbols,
        .calls = g_array_new(false, true, sizeof(Call)),
        .by_process = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
        .call_numbers = idmap_new(),
        .function_numbers = g_hash_table_new(NULL, NULL),
    };
    g_array_set_size(all->calls, NO_CALL + 1);

    for (unsigned i = 0; i < journal->all->len; i++) {
        const Process *process = journal->all->pdata[i];
        if (!job_step(job, "Resolving symbols of processes:", i, journal->all->len, error))
            return NULL;
        if (process->tree)
            episodes_read_tree(all, process, journal->folder);
    }
    return episodes_read_hits(all, journal, job, error) ? g_steal_pointer(&all) : NULL;
}

void episodes_free(Episodes *episodes)
{
    g_array_unref(episodes->calls);
    g_hash_table_unref(episodes->by_process);
    idmap_free(episodes->call_numbers);
    g_hash_table_unref(episodes->function_numbers);
    g_free(episodes);
}

static void gather(const Episodes *episodes, const Process *process, GPtrArray *found)
{
    const GPtrArray *own = g_hash_table_lookup(episodes->by_process, process);
    unsigned child = 0;
    for (unsigned i = 0; own && i < own->len; i++) {
        Episode *episode = own->pdata[i];
        while (child < process->children->len &&
               process_child(process, child)->started < episode->began)
            gather(episodes, process_child(process, child++), found);
        g_ptr_array_add(found, episode);
    }
    while (child < process->children->len)
        gather(episodes, process_child(process, child++), found);
}

GPtrArray *episodes_under(const Episodes *episodes, const Process *process)
{
    GPtrArray *found = g_ptr_array_new();
    gather(episodes, process, found);
    return found;
}

const Symbol *episode_find(const Episodes *episodes, const Episode *episode, const char *ending)
{
    for (unsigned i = 0; i < episode->visits->len; i++) {
        const Symbol *function = episodes_call(episodes, episode_visit(episode, i)->call)->function;
        if (g_str_has_suffix(function->name.bare, ending))
            return function;
    }
    return NULL;
}
