#include "record/episode.h"

/* Where a node of the file that is being read has gone. */
typedef struct {
    uint32_t episode; /* counted from 1; 0 for a node that is no good */
    uint32_t call;
    uint32_t visit;
    uint32_t depth;
} Placed;

typedef struct {
    Episodes *all;
    const Process *process;
    const TreeFile *file;
    size_t count;
    Placed *placed;
    GArray *own; /* of Episode */
} TreeReader;

static void episode_clear(void *data)
{
    g_array_unref(((Episode *)data)->visits);
}

static uint32_t number_call(Episodes *all, uint32_t caller, const Symbol *function)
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

static Episode *episode_of(const TreeReader *reader, uint32_t node)
{
    uint32_t number = node < reader->count ? reader->placed[node].episode : 0;
    return number ? &g_array_index(reader->own, Episode, number - 1) : NULL;
}

static void read_root(TreeReader *reader, uint32_t number)
{
    const Node *node = &reader->file->nodes[number];
    Episode episode = { reader->process, node->root.time, (Framework)node->root.mark,
                        .visits = g_array_new(false, false, sizeof(Visit)) };
    g_array_append_val(reader->own, episode);
    reader->placed[number] = (Placed){ reader->own->len, NO_CALL };
}

/* A test may have scribbled on its tree, or died as it wrote a node. */
static void read_call(TreeReader *reader, uint32_t number)
{
    const Node *node = &reader->file->nodes[number];
    Episode *episode = node->caller < number ? episode_of(reader, node->caller) : NULL;
    if (!episode || reader->placed[node->caller].depth > TREE_MOST_DEPTH)
        return;

    const Placed *caller = &reader->placed[node->caller];
    if (caller->call != NO_CALL && !(reader->file->nodes[node->caller].flags & NODE_IS_DEEPEST))
        g_array_index(episode->visits, Visit, caller->visit).is_deepest = false;

    const Symbol *function =
        symbols_function(reader->all->symbols, node->call.module, node->call.offset);
    Visit visit = { number_call(reader->all, caller->call, function), true };
    reader->placed[number] =
        (Placed){ caller->episode, visit.call, episode->visits->len, caller->depth + 1 };
    g_array_append_val(episode->visits, visit);
    if (node->flags & NODE_IS_MARK && episode->mark != FRAMEWORK_NONE && episode->marked == NO_CALL)
        episode->marked = visit.call;
}

static void read_jumps(TreeReader *reader)
{
    for (uint32_t number = 1; number < reader->count; number++) {
        const Node *node = &reader->file->nodes[number];
        if (node->flags & NODE_IS_ROOT && episode_of(reader, node->root.jumped_from))
            episode_of(reader, number)->jumped_from = reader->placed[node->root.jumped_from].call;
    }
}

static void read_crash(TreeReader *reader)
{
    const TreeHeader *header = &reader->file->header;
    for (size_t i = 0; i < TREE_THREADS; i++) {
        uint32_t node = header->threads[(header->active_thread + i) % TREE_THREADS].innermost;
        if (episode_of(reader, node) && reader->placed[node].call != NO_CALL) {
            episode_of(reader, node)->crash = reader->placed[node].call;
            return;
        }
    }
}

static void read_tree(Episodes *all, const Process *process, const char *folder)
{
    /* A copy, since a process that the command left behind may still be writing. */
    g_autofree char *path = g_build_filename(folder, process->tree, NULL);
    g_autofree char *bytes = NULL;
    size_t size = 0;
    if (!g_file_get_contents(path, &bytes, &size, NULL) || size < sizeof(TreeFile))
        return;

    const TreeFile *file = (const void *)bytes;
    size_t count = MIN(file->header.count, (size - sizeof *file) / sizeof(Node));
    g_autofree Placed *placed = g_new0(Placed, count);
    TreeReader reader = { all,   process, file,
                          count, placed,  g_array_new(false, false, sizeof(Episode)) };
    g_array_set_clear_func(reader.own, episode_clear);

    for (uint32_t number = 1; number < count; number++)
        (file->nodes[number].flags & NODE_IS_ROOT ? read_root : read_call)(&reader, number);
    read_jumps(&reader);
    if (process_has_died(process))
        read_crash(&reader);
    all->losses |= file->header.losses;
    g_hash_table_insert(all->by_process, (void *)process, reader.own);
}

Episodes *episodes_read(const Journal *journal, Symbols *symbols, Job *job, GError **error)
{
    g_autoptr(Episodes) all = g_new(Episodes, 1);
    *all = (Episodes){
        .symbols = symbols,
        .calls = g_array_new(false, true, sizeof(Call)),
        .by_process = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
        .call_numbers = idmap_new(),
        .function_numbers = g_hash_table_new(NULL, NULL),
    };
    g_array_set_size(all->calls, NO_CALL + 1);

    for (unsigned i = 0; i < journal->all->len; i++) {
        const Process *process = journal->all->pdata[i];
        if (!job_step(job, "Naming the calls of processes:", i, journal->all->len, error))
            return NULL;
        if (process->tree)
            read_tree(all, process, journal->folder);
    }
    return g_steal_pointer(&all);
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
    GArray *own = g_hash_table_lookup(episodes->by_process, process);
    unsigned child = 0;
    for (unsigned i = 0; own && i < own->len; i++) {
        Episode *episode = &g_array_index(own, Episode, i);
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
