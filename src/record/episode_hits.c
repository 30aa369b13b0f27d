/* Episodes from the stacks that the tracer writes into the journal. */
#include "record/episode_readers.h"

#include <string.h>

/* A function of the journal. It is named at its first use, when its program is known. */
typedef struct {
    const Entry *entry;
    const Symbol *symbol;
} Listed;

typedef struct {
    Episodes *all;
    GArray *functions;   /* of Listed */
    GPtrArray *episodes; /* lent; NULL for one whose process is unknown */
    GHashTable *units;   /* the text for each key */
    IdMap *visited;      /* each pair of an episode's number and a call */
} HitReader;

static char *take_text(Slice *body)
{
    Slice text = slice_cut(body, '\0');
    return text.len ? slice_dup(text) : NULL;
}

static const char *program_of(const Process *process)
{
    while (!process->words && process->parent)
        process = process->parent;
    return process->words ? process->words[0] : "";
}

static const Symbol *describe(const HitReader *reader, const Entry *entry, const Process *process)
{
    Slice body = entry->body;
    g_autofree char *symbol = slice_dup(slice_cut(&body, '\0'));
    g_autofree char *name = take_text(&body);
    g_autofree char *path = take_text(&body);
    g_autofree char *source = take_text(&body);
    Function function = { symbol,
                          name,
                          path,
                          source,
                          entry->event.value,
                          .is_wanted = entry->event.kind == EVENT_FUNCTION,
                          .units = g_hash_table_lookup(reader->units,
                                                       GINT_TO_POINTER(entry->event.pid)) };
    return symbols_described_in(reader->all->symbols, &function, program_of(process));
}

static const Symbol *function_at(HitReader *reader, uint32_t number, const Process *process)
{
    if (!number || number > reader->functions->len)
        return NULL;
    Listed *listed = &g_array_index(reader->functions, Listed, number - 1);
    if (!listed->symbol)
        listed->symbol = describe(reader, listed->entry, process);
    return listed->symbol;
}

static Episode *episode_at(const HitReader *reader, int32_t number)
{
    bool is_known = number > 0 && (unsigned)number <= reader->episodes->len;
    return is_known ? reader->episodes->pdata[number - 1] : NULL;
}

static void visit(HitReader *reader, int32_t number, uint32_t call)
{
    uint64_t key = (uint64_t)number << 32 | call;
    if (idmap_get(reader->visited, key) != ID_NONE)
        return;
    idmap_set(reader->visited, key, call);
    g_array_append_val(episode_at(reader, number)->visits, ((Visit){ call }));
}

static void read_stack(HitReader *reader, const Entry *entry)
{
    uint32_t words[1 + TREE_MOST_DEPTH];
    Episode *episode = episode_at(reader, entry->event.value);
    if (!episode || entry->body.len < sizeof *words || entry->body.len > sizeof words)
        return;
    memcpy(words, entry->body.data, entry->body.len);

    StackRole role = (StackRole)words[0];
    uint32_t call = NO_CALL;
    for (size_t i = 1; i < entry->body.len / sizeof *words; i++) {
        const Symbol *function = function_at(reader, words[i], episode->process);
        if (!function)
            return;
        call = episodes_number_call(reader->all, call, function);
        visit(reader, entry->event.value, call);
    }

    if (role == STACK_AT_MARK)
        episode->marked = call;
    else if (role == STACK_AT_JUMP)
        episode->jumped_from = call;
    else if (role == STACK_AT_CRASH)
        episode->crash = call;
    else if (role == STACK_AT_EXIT)
        episode->exit = call;
}

static void name_episode(Episode *episode, Slice body)
{
    g_free(episode->name);
    episode->name = take_text(&body);
}

static void read_episode(HitReader *reader, const Entry *entry)
{
    Episode *episode = NULL;
    if (entry->process) {
        episode = episodes_add(reader->all, entry->process, entry->event.time,
                               (Framework)entry->event.value);
        name_episode(episode, entry->body);
    }
    g_ptr_array_add(reader->episodes, episode);
    reader->all->are_first_hits = true;
}

static void read_entry(HitReader *reader, const Entry *entry)
{
    const Event *event = &entry->event;
    Episode *episode = episode_at(reader, event->pid);
    if (event->kind == EVENT_FUNCTION || event->kind == EVENT_OTHER_FUNCTION)
        g_array_append_val(reader->functions, ((Listed){ entry }));
    else if (event->kind == EVENT_UNITS)
        g_hash_table_insert(reader->units, GINT_TO_POINTER(event->value), slice_dup(entry->body));
    else if (event->kind == EVENT_EPISODE)
        read_episode(reader, entry);
    else if (event->kind == EVENT_STACK)
        read_stack(reader, entry);
    else if (event->kind == EVENT_NAME && episode)
        name_episode(episode, entry->body);
    else if (event->kind == EVENT_OUTCOME && episode)
        episode->outcome = (TestOutcome)event->value;
}

bool episodes_read_hits(Episodes *all, const Journal *journal, Job *job, GError **error)
{
    g_autoptr(GArray) functions = g_array_new(false, false, sizeof(Listed));
    g_autoptr(GPtrArray) episodes = g_ptr_array_new();
    g_autoptr(IdMap) visited = idmap_new();
    g_autoptr(GHashTable) units = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    HitReader reader = { all, functions, episodes, units, visited };
    for (unsigned i = 0; i < journal->traced->len; i++) {
        if (!job_step(job, "Resolving symbols of stacks:", i, journal->traced->len, error))
            return false;
        read_entry(&reader, &g_array_index(journal->traced, Entry, i));
    }
    return true;
}
