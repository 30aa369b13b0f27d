#include "runners/output.h"

#include "base/limits.h"
#include "base/pattern.h"
#include "base/reader.h"
#include "logs/clean.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

#define LINES_PER_CHECK 65536

/* A file's time comes from a coarser clock than ours, and may lag by one of its ticks. */
#define CLOCK_TICK_US 20000

static const char *const read_endings[] = { ".trs", ".xml", ".json", ".log" };
static const char *const passed_folders[] = { "node_modules", "site-packages", "__pycache__",
                                              NULL };

static void append_line(GString *text, Slice raw, Pattern *stamp, GString *scratch)
{
    Slice line = clean_line(raw, scratch);
    if (stamp && pattern_find(stamp, line, 0))
        line = slice_skip(line, pattern_group(stamp, 0).len);
    slice_append(text, line);
    g_string_append_c(text, '\n');
}

/* Drops a quarter of the limit from the middle of @text, in whole lines. */
static void drop_middle(GString *text)
{
    const char *from = strchr(text->str + LIMIT_RUN_OUTPUT_BYTES / 4, '\n');
    const char *to = strchr(text->str + LIMIT_RUN_OUTPUT_BYTES / 2, '\n');
    g_string_erase(text, from - text->str, to - from);
}

/* A JUnit report is often one line, and is of no use if that is cut. */
static size_t longest_line(Input *log)
{
    g_autoptr(Reader) reader = reader_new(log, LIMIT_LOG_LINE_BYTES, NULL);
    Line first;
    bool is_xml = reader && reader_next(reader, &first) &&
                  (slice_starts(first.text, "<?xml") || slice_starts(first.text, "<testsuite"));
    return is_xml ? LIMIT_RUN_OUTPUT_BYTES / 4 : LIMIT_LOG_LINE_BYTES;
}

static bool read_text(Input *log, Pattern *stamp, GString *text, Job *job, GError **error)
{
    g_autoptr(Reader) reader = reader_new(log, longest_line(log), error);
    g_autoptr(GString) scratch = g_string_new(NULL);
    for (Line line; reader && reader_next(reader, &line);) {
        if (line.number % LINES_PER_CHECK == 0 && !job_check(job, error))
            return false;
        append_line(text, line.text, stamp, scratch);
        if (text->len > LIMIT_RUN_OUTPUT_BYTES)
            drop_middle(text);
    }
    return reader && reader_finish(reader, error);
}

bool run_output_read(RunOutput *output, Input *log, bool is_saved, Job *job, GError **error)
{
    g_autoptr(Pattern) stamp =
        is_saved
            ? pattern_builtin("^(?:[^\\t]*\\t[^\\t]*\\t)?\\[?\\d{4}-\\d\\d-\\d\\dT[\\d:.]+Z\\]?"
                              "(?: [0-9a-f]{2}[OE][+ ]| |$)")
            : NULL;
    if (!output->buffer)
        output->buffer = g_string_new(NULL);
    bool ok = read_text(log, stamp, output->buffer, job, error);
    output->text = slice_of_string(output->buffer);
    return ok;
}

void run_output_clear(RunOutput *output)
{
    if (output->buffer)
        g_string_free(output->buffer, true);
    g_clear_pointer(&output->written, g_ptr_array_unref);
}

GString *run_output_clean(Slice bytes)
{
    GString *text = g_string_sized_new(bytes.len);
    g_autoptr(GString) scratch = g_string_new(NULL);
    while (bytes.len)
        append_line(text, slice_cut(&bytes, '\n'), NULL, scratch);
    return text;
}

/* What follows @folder in @path: "" or with a leading slash; NULL if it lies outside. */
static const char *below(const char *folder, const char *path)
{
    const char *rest = g_str_has_prefix(path, folder) ? path + strlen(folder) : NULL;
    return rest && (!*rest || *rest == '/') ? rest : NULL;
}

/* Where we find what the command knew by the absolute @path. */
char *run_output_our_path(const RunOutput *output, const char *path)
{
    /* Through a namespace's root we also reach a build folder that lies outside the project. */
    if (output->stored_at && *path == '/' && g_str_has_prefix(output->stored_at, "/proc/") &&
        g_str_has_suffix(output->stored_at, output->root))
        return g_strdup_printf("%.*s%s", (int)(strlen(output->stored_at) - strlen(output->root)),
                               output->stored_at, path);
    const char *rest = output->stored_at ? below(output->root, path) : NULL;
    return rest ? g_strconcat(output->stored_at, rest, NULL) : g_strdup(path);
}

static bool is_from_this_run(const RunOutput *output, const struct stat *status)
{
    int64_t changed = status->st_ctim.tv_sec * G_USEC_PER_SEC + status->st_ctim.tv_nsec / 1000;
    return S_ISREG(status->st_mode) && changed + CLOCK_TICK_US >= output->began;
}

static bool is_read(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(read_endings); i++)
        if (g_str_has_suffix(name, read_endings[i]))
            return true;
    return false;
}

/* Takes the descriptor @fd of the folder that the command knew as @path. */
static void walk(RunOutput *output, int fd, GString *path)
{
    DIR *folder = fd < 0 ? NULL : fdopendir(fd);
    size_t length = path->len;
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        const char *name = entry->d_name;
        struct stat status;
        g_string_append(g_string_append_c(g_string_truncate(path, length), '/'), name);
        if (entry->d_type != DT_DIR && is_read(name) && fstatat(fd, name, &status, 0) == 0 &&
            is_from_this_run(output, &status))
            g_ptr_array_add(output->written, g_strdup(path->str));
        else if ((entry->d_type == DT_DIR || entry->d_type == DT_UNKNOWN) && *name != '.' &&
                 !g_strv_contains(passed_folders, name))
            walk(output, openat(fd, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC), path);
    }
    if (folder)
        closedir(folder);
}

static void walk_from(RunOutput *output, const char *top)
{
    g_autofree char *ours = run_output_our_path(output, top);
    g_autoptr(GString) path = g_string_new(top);
    walk(output, open(ours, O_RDONLY | O_DIRECTORY | O_CLOEXEC), path);
}

static int by_path(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

GPtrArray *run_output_written(RunOutput *output, const char *ending)
{
    g_assert(is_read(ending));
    if (!output->written) {
        output->written = g_ptr_array_new_with_free_func(g_free);

        if (output->folder && output->root[1])
            walk_from(output, output->root);
        if (output->folder && output->folder[1] && !below(output->root, output->folder))
            walk_from(output, output->folder);
        g_ptr_array_sort(output->written, by_path);
    }

    GPtrArray *paths = g_ptr_array_new();
    for (unsigned i = 0; i < output->written->len; i++)
        if (g_str_has_suffix(output->written->pdata[i], ending))
            g_ptr_array_add(paths, output->written->pdata[i]);
    return paths;
}

Input *run_output_open(const RunOutput *output, const char *path)
{
    g_autofree char *whole = output->folder ? g_canonicalize_filename(path, output->folder) : NULL;
    g_autofree char *ours = whole ? run_output_our_path(output, whole) : NULL;
    struct stat status;
    return ours && stat(ours, &status) == 0 && is_from_this_run(output, &status)
               ? input_open(ours, NULL, NULL)
               : NULL;
}

GString *run_output_read_file(const RunOutput *output, const char *path)
{
    g_autoptr(Input) input = run_output_open(output, path);
    GString *text = input ? g_string_new(NULL) : NULL;
    if (text)
        read_text(input, NULL, text, NULL, NULL);
    return text;
}

char *run_output_project_path(const RunOutput *output, const char *folder, const char *path)
{
    if (g_str_has_prefix(path, "file://"))
        path += strlen("file://");
    g_autofree char *whole = g_path_is_absolute(path) || folder
                                 ? g_canonicalize_filename(path, folder ? folder : "/")
                                 : NULL;
    const char *rest = whole && output->root ? below(output->root, whole) : NULL;
    g_autofree char *ours = rest && *rest ? run_output_our_path(output, whole) : NULL;
    bool is_there = ours && (g_path_is_absolute(path) || g_file_test(ours, G_FILE_TEST_EXISTS));
    return g_strdup(is_there ? rest + 1 : path);
}
