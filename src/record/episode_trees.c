/* Episodes from the calling-context trees that the hooks keep. */
#include "record/episode_readers.h"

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
    GPtrArray *own; /* of Episode */
} TreeReader;

static Episode *episode_of(const TreeReader *reader, uint32_t node)
{
    uint32_t number = node < reader->count ? reader->placed[node].episode : 0;
    return number ? reader->own->pdata[number - 1] : NULL;
}

static void read_root(TreeReader *reader, uint32_t number)
{
    const Node *node = &reader->file->nodes[number];
    episodes_add(reader->all, reader->process, node->root.time, (Framework)node->root.mark);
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
    Visit visit = { episodes_number_call(reader->all, caller->call, function), true };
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

void episodes_read_tree(Episodes *all, const Process *process, const char *folder)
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
    TreeReader reader = { all, process, file, count, placed, episodes_of(all, process) };

    for (uint32_t number = 1; number < count; number++)
        (file->nodes[number].flags & NODE_IS_ROOT ? read_root : read_call)(&reader, number);
    read_jumps(&reader);
    if (process_has_died(process))
        read_crash(&reader);
    all->losses |= file->header.losses;
}
