#include "record/journal.h"

#include "base/limits.h"

#include <string.h>
#include <sys/wait.h>

typedef struct {
    Journal *journal;
    GHashTable *by_pid; /* the newest Process with each number that has not been reaped */
} Replay;

static void process_free(void *data)
{
    Process *process = data;
    g_ptr_array_unref(process->children);
    g_strfreev(process->words);
    g_free(process->folder);
    g_free(process->output);
    g_free(process->tree);
    g_free(process);
}

static void module_file_free(void *data)
{
    ModuleFile *module = data;
    g_free(module->path);
    g_free(module->stamp);
    g_free(module);
}

static Process *process_new(Process *parent, int pid, uint64_t started)
{
    /* The walks over the tree recur, and a script may exec() itself without end. */
    if (parent && parent->depth == LIMIT_PROCESS_DEPTH)
        parent = parent->parent;

    Process *process = g_new(Process, 1);
    *process = (Process){ pid, started, parent, g_ptr_array_new(), .status = STATUS_UNKNOWN };
    if (parent) {
        process->depth = parent->depth + 1;
        g_ptr_array_add(parent->children, process);
    }
    return process;
}

static Process *living(const Replay *replay, int pid)
{
    return g_hash_table_lookup(replay->by_pid, GINT_TO_POINTER(pid));
}

static void replay_start(Replay *replay, const Event *event, GStrv texts)
{
    Process *former = event->kind == EVENT_EXEC ? living(replay, event->pid) : NULL;
    if (former && !former->has_exited)
        former->is_replaced = true;
    Process *parent = former && former->is_replaced ? former : living(replay, event->value);

    Process *process = process_new(parent ? parent : replay->journal->top, event->pid, event->time);
    bool is_described = g_strv_length(texts) > 2;
    process->folder =
        g_strdup(is_described && g_path_is_absolute(texts[0]) ? texts[0] : process->parent->folder);
    process->output = g_strdup(is_described ? texts[1] : process->parent->output);
    process->words = is_described ? g_strdupv(texts + 2) : NULL;
    g_ptr_array_add(replay->journal->all, process);
    g_hash_table_insert(replay->by_pid, GINT_TO_POINTER(event->pid), process);
}

/* Every program that the process has been ends with it. */
static void set_status(Process *process, int status)
{
    for (int pid = process ? process->pid : 0; process && process->pid == pid;) {
        process->status = status;
        process = process->parent;
    }
}

static void replay_event(Replay *replay, const Event *event, GStrv texts)
{
    Process *process = living(replay, event->pid);
    if (event->kind == EVENT_EXEC || event->kind == EVENT_FORK) {
        replay_start(replay, event, texts);
    } else if (event->kind == EVENT_EXIT && process) {
        process->has_exited = true;
        set_status(process, W_EXITCODE(event->value & 0xff, 0));
    } else if (event->kind == EVENT_REAP) {
        set_status(process, event->value);
        g_hash_table_remove(replay->by_pid, GINT_TO_POINTER(event->pid));
    } else if (event->kind == EVENT_TREE && process && !process->tree && texts[0]) {
        process->tree = g_strdup(path_name(texts[0]));
        process->has_calls = true;
    } else if (event->kind == EVENT_MODULE && g_strv_length(texts) == 2) {
        ModuleFile *module = g_new(ModuleFile, 1);
        *module = (ModuleFile){ g_strdup(texts[0]), g_strdup(texts[1]) };
        g_hash_table_insert(replay->journal->modules, GUINT_TO_POINTER((uint32_t)event->value),
                            module);
    } else if (event->kind == EVENT_COMPILE) {
        replay->journal->compiled++;
    }
}

static void keep_entry(Replay *replay, const Event *event, Slice body)
{
    Process *process = living(replay, event->pid);
    if (event->kind == EVENT_EPISODE && process)
        process->has_calls = true;
    g_array_append_val(replay->journal->traced, ((Entry){ *event, process, body }));
}

static GStrv texts_of(const char *at, const char *end)
{
    GPtrArray *texts = g_ptr_array_new();
    for (size_t length = 0; at < end; at += length + 1) {
        length = strnlen(at, (size_t)(end - at));
        g_ptr_array_add(texts, g_strndup(at, length));
    }
    g_ptr_array_add(texts, NULL);
    return (GStrv)g_ptr_array_free(texts, false);
}

Journal *journal_read(const char *folder, int pid, int status, GError **error)
{
    g_autofree char *path = g_build_filename(folder, JOURNAL_NAME, NULL);
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, error);
    if (!file)
        return NULL;

    Journal *journal = g_new(Journal, 1);
    *journal = (Journal){ g_strdup(folder),
                          process_new(NULL, 0, 0),
                          g_ptr_array_new_with_free_func(process_free),
                          g_hash_table_new_full(NULL, NULL, NULL, module_file_free),
                          .traced = g_array_new(false, false, sizeof(Entry)),
                          .file = g_mapped_file_ref(file) };
    journal->top->folder = g_strdup("/");
    g_autoptr(GHashTable) by_pid = g_hash_table_new(NULL, NULL);
    Replay replay = { journal, by_pid };

    /* On a full disk the last event may be cut. */
    const char *bytes = g_mapped_file_get_contents(file);
    Event event;
    for (size_t at = 0, size = g_mapped_file_get_length(file); size - at >= sizeof event;) {
        memcpy(&event, bytes + at, sizeof event);
        if (event.size < sizeof event || event.size > size - at)
            break;
        Slice body = { bytes + at + sizeof event, event.size - sizeof event };
        at += event.size;
        if (event.kind >= EVENT_FUNCTION) {
            keep_entry(&replay, &event, body);
        } else {
            g_auto(GStrv) texts = texts_of(body.data, body.data + body.len);
            replay_event(&replay, &event, texts);
        }
    }
    set_status(living(&replay, pid), status);
    return journal;
}

void journal_free(Journal *journal)
{
    g_free(journal->folder);
    process_free(journal->top);
    g_ptr_array_unref(journal->all);
    g_hash_table_unref(journal->modules);
    g_array_unref(journal->traced);
    g_mapped_file_unref(journal->file);
    g_free(journal);
}

static const Entry *gap_at(const Journal *journal, unsigned index, Gap gap)
{
    const Entry *entry = &g_array_index(journal->traced, Entry, index);
    return entry->event.kind == EVENT_GAP && entry->event.value == (int32_t)gap ? entry : NULL;
}

const Entry *journal_find_gap(const Journal *journal, Gap gap)
{
    const Entry *found = NULL;
    for (unsigned i = 0; !found && i < journal->traced->len; i++)
        found = gap_at(journal, i, gap);
    return found;
}

unsigned journal_count_gaps(const Journal *journal, Gap gap)
{
    unsigned count = 0;
    for (unsigned i = 0; i < journal->traced->len; i++)
        count += gap_at(journal, i, gap) != NULL;
    return count;
}

const Process *journal_find_program(const Journal *journal, const char *name)
{
    for (unsigned i = 0; i < journal->all->len; i++)
        if (process_runs(journal->all->pdata[i], name))
            return journal->all->pdata[i];
    return NULL;
}
