#include "record/crash_notes.h"

#include "base/folder.h"
#include "binary/elf_file.h"
#include "binary/function_name.h"
#include "binary/project_path.h"
#include "record/crash_note.h"

#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

static void process_free(void *data)
{
    CrashProcess *process = data;
    g_strfreev(process->words);
    g_free(process->errors);
    g_free(process);
}

static void crash_free(void *data)
{
    NotedCrash *crash = data;
    g_free(crash->program);
    g_ptr_array_unref(crash->processes);
    g_free(crash->function);
    g_free(crash->path);
    g_clear_pointer(&crash->functions, g_hash_table_unref);
    g_bytes_unref(crash->note);
    g_free(crash->file);
    g_free(crash);
}

static Slice texts_of(GBytes *note)
{
    return slice_skip((Slice){ g_bytes_get_data(note, NULL), g_bytes_get_size(note) },
                      sizeof(CrashNote));
}

static NotedCrash *read_note(const char *file)
{
    char *bytes = NULL;
    size_t size = 0;
    if (!g_file_get_contents(file, &bytes, &size, NULL))
        return NULL;
    g_autoptr(GBytes) whole = g_bytes_new_take(bytes, size);
    const CrashNote *note = g_bytes_get_data(whole, NULL);
    if (size < sizeof *note || !note->signal || note->depth > CRASH_MOST_FRAMES)
        return NULL;

    Slice texts = texts_of(whole);
    NotedCrash *crash = g_new(NotedCrash, 1);
    *crash = (NotedCrash){ .signal = note->signal,
                           .is_forked = note->is_forked,
                           .program = slice_dup(slice_cut(&texts, '\0')),
                           .processes = g_ptr_array_new_with_free_func(process_free),
                           .note = g_steal_pointer(&whole),
                           .file = g_strdup(file) };
    slice_cut(&texts, '\0');

    while (texts.len) {
        CrashProcess *process = g_new(CrashProcess, 1);
        process->errors = slice_dup(slice_cut(&texts, '\0'));
        g_autofree char *words = slice_dup(slice_trim(slice_cut(&texts, '\0')));
        process->words = g_strsplit(words, "\n", -1);
        g_ptr_array_add(crash->processes, process);
    }
    return crash;
}

GPtrArray *crash_notes_read(const char *folder)
{
    GPtrArray *crashes = g_ptr_array_new_with_free_func(crash_free);
    g_autoptr(GPtrArray) files = folder_list(folder, CRASH_SUFFIX, NULL);
    for (unsigned i = 0; files && i < files->len; i++) {
        NotedCrash *crash = read_note(files->pdata[i]);
        if (crash)
            g_ptr_array_add(crashes, crash);
    }
    return crashes;
}

void crash_notes_remove(const char *folder)
{
    const char *suffixes[] = { CRASH_SUFFIX, CRASH_COPY_SUFFIX };
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++) {
        g_autoptr(GPtrArray) files = folder_list(folder, suffixes[i], NULL);
        for (unsigned k = 0; files && k < files->len; k++)
            unlink(files->pdata[k]);
    }
}

/* From addresses to functions. */

typedef struct {
    char *function, *path;
    uint32_t line;
} Frame;

static void frame_clear(void *data)
{
    g_free(((Frame *)data)->function);
    g_free(((Frame *)data)->path);
}

static void file_free(void *file)
{
    if (file)
        elf_file_close(file);
}

/* The file that was mapped at *@address, which becomes an offset in it; or NULL. */
static char *module_at(Slice maps, uint64_t *address)
{
    while (maps.len) {
        g_autofree char *line = slice_dup(slice_cut(&maps, '\n'));
        char *at = line;
        uint64_t start = g_ascii_strtoull(at, &at, 16);
        uint64_t end = *at ? g_ascii_strtoull(at + 1, &at, 16) : 0;
        if (*address < start || *address >= end || !strchr(at, '/'))
            continue;
        *address += g_ascii_strtoull(at + strlen(" r-xp"), NULL, 16) - start;
        return g_strdup(strchr(at, '/'));
    }
    return NULL;
}

static bool is_in_root(const RunOutput *output, const char *path)
{
    return g_str_has_prefix(path, output->root) && path[strlen(output->root)] == '/';
}

/* What is neither the project's nor the system's may have been built from it in another folder. */
static bool is_of_system(const RunOutput *output, const char *path)
{
    static const char *const folders[] = { "/usr/", "/lib", "/bin/", "/opt/", "/nix/" };
    for (size_t i = 0; i < G_N_ELEMENTS(folders) && !is_in_root(output, path); i++)
        if (g_str_has_prefix(path, folders[i]))
            return true;
    return strstr(path, "/libculprit-") != NULL;
}

/* NULL if it has been built again since the crash, when its addresses mean something else. */
static ElfFile *open_module(const NotedCrash *crash, const char *module, const RunOutput *output)
{
    const CrashNote *note = g_bytes_get_data(crash->note, NULL);
    if (note->copy && g_str_equal(module, crash->program)) {
        g_autofree char *folder = g_path_get_dirname(crash->file);
        g_autofree char *copy =
            g_strdup_printf("%s/%020" PRIu64 CRASH_COPY_SUFFIX, folder, note->copy);
        return elf_file_open(copy);
    }

    g_autofree char *path = run_output_our_path(output, module);
    struct stat built, noted;
    if (stat(path, &built) != 0 || stat(crash->file, &noted) != 0)
        return NULL;
    int order = COMPARE(built.st_ctim.tv_sec, noted.st_mtim.tv_sec);
    bool is_newer = order ? order > 0 : built.st_ctim.tv_nsec > noted.st_mtim.tv_nsec;
    return is_newer ? NULL : elf_file_open(path);
}

static char *source_of(const ElfFunction *function, const char *module, const RunOutput *output)
{
    g_autofree char *named = g_path_is_absolute(function->file) || !function->compiled_in
                                 ? g_strdup(function->file)
                                 : g_build_filename(function->compiled_in, function->file, NULL);
    const char *stored = output->stored_at ? output->stored_at : output->root;
    if (!g_path_is_absolute(named))
        return project_path(stored, NULL, named);

    /* Links are resolved from the root as the command saw it: a copy's own path may be one. */
    char *path = project_path(output->root, NULL, named);

    /* A tree that was copied after it was built names its sources where they were. */
    if (!path && is_in_root(output, module) && !is_of_system(output, named))
        return project_path(stored, NULL, named + 1);
    return path;
}

static void add_frames(GArray *frames, ElfFile *file, uint64_t offset, const char *module,
                       const RunOutput *output)
{
    g_autoptr(GArray) functions = elf_file_functions_at(file, offset);
    for (unsigned i = 0; i < functions->len; i++) {
        const ElfFunction *function = &g_array_index(functions, ElfFunction, i);
        g_autofree char *path = function->file ? source_of(function, module, output) : NULL;
        if (!function->symbol || (function->file && !path) ||
            g_str_equal(function->symbol, "_start"))
            continue;

        /* An optimiser's "parse.cold" and "parse.constprop.0" are parse. */
        g_autofree char *symbol = g_strndup(function->symbol, strcspn(function->symbol, "."));
        FunctionName name = function_name_of(symbol);
        Frame frame = { g_strdup(name.bare), g_steal_pointer(&path), (uint32_t)function->line };
        g_array_append_val(frames, frame);
        function_name_clear(&name);
    }
}

static void repeat_frames(GArray *frames, unsigned from, unsigned to)
{
    for (unsigned i = from; i < to; i++) {
        const Frame *old = &g_array_index(frames, Frame, i);
        Frame frame = { g_strdup(old->function), g_strdup(old->path), old->line };
        g_array_append_val(frames, frame);
    }
}

/* Of Frame: the project's, innermost first. */
static GArray *frames_of(const NotedCrash *crash, const RunOutput *output)
{
    const CrashNote *note = g_bytes_get_data(crash->note, NULL);
    Slice texts = texts_of(crash->note);
    slice_cut(&texts, '\0');
    Slice maps = slice_cut(&texts, '\0');

    GArray *frames = g_array_new(false, false, sizeof(Frame));
    g_array_set_clear_func(frames, frame_clear);
    g_autoptr(GHashTable) files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, file_free);
    unsigned starts[CRASH_MOST_FRAMES];
    for (uint32_t i = 0; i < note->depth; i++) {
        /* A recursion has few addresses, and each look-up reads a whole unit. */
        uint32_t first = 0;
        while (note->frames[first] != note->frames[i])
            first++;
        starts[i] = frames->len;
        if (first < i) {
            repeat_frames(frames, starts[first], starts[first + 1]);
            continue;
        }

        uint64_t offset = note->frames[i];
        g_autofree char *module = module_at(maps, &offset);
        if (!module || is_of_system(output, module))
            continue;
        if (!g_hash_table_contains(files, module))
            g_hash_table_insert(files, g_strdup(module), open_module(crash, module, output));
        ElfFile *file = g_hash_table_lookup(files, module);
        if (file)
            add_frames(frames, file, offset, module, output);
    }
    return frames;
}

/*
 * Which call of an endless recursion runs out of stack is chance, and a signature must not be. The
 * outer half of the frames has only the functions that recur, of which the first by name is taken.
 */
static const Frame *recurring_frame(const GArray *frames)
{
    const Frame *first = &g_array_index(frames, Frame, frames->len - 1);
    for (unsigned i = frames->len / 2; i < frames->len; i++) {
        const Frame *frame = &g_array_index(frames, Frame, i);
        int order = strcmp(frame->function, first->function);
        if (order < 0 || (order == 0 && frame->line < first->line))
            first = frame;
    }
    return first;
}

void noted_crash_locate(NotedCrash *crash, const RunOutput *output)
{
    if (crash->functions)
        return;
    g_autoptr(GArray) frames = frames_of(crash, output);
    crash->functions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = 0; i < frames->len; i++)
        g_hash_table_add(crash->functions, g_strdup(g_array_index(frames, Frame, i).function));
    if (!frames->len)
        return;

    const CrashNote *note = g_bytes_get_data(crash->note, NULL);
    const Frame *frame = note->is_overflow && note->depth == CRASH_MOST_FRAMES
                             ? recurring_frame(frames)
                             : &g_array_index(frames, Frame, 0);
    crash->function = g_strdup(frame->function);
    crash->path = g_strdup(frame->path);
    crash->line = frame->line;
}
