#include "szz/assist.h"

#include "base/date.h"
#include "base/text.h"
#include "git/commit.h"
#include "git/hunks.h"
#include "git/line_history.h"
#include "git/tree.h"
#include "source/source.h"
#include "source/test_path.h"
#include "szz/assist_prompt.h"
#include "szz/candidates.h"

/* The files that a language model may choose from, in the order in which they are offered. */

/* The folders of further changed files would not fit a prompt anyway. */
#define MOST_ANCHORS 32u

typedef struct {
    const char *path;
    bool is_changed, is_named, is_test;
    unsigned distance;
} ListedFile;

static unsigned count_folders(const char *path)
{
    unsigned count = 0;
    for (; *path; path++)
        count += *path == '/';
    return count;
}

/* The steps up and down from the folder of one file to that of another. */
static unsigned folder_distance(const char *a, const char *b)
{
    size_t shared = 0;
    while (a[shared] && a[shared] == b[shared])
        shared++;
    return count_folders(a + shared) + count_folders(b + shared);
}

static ListedFile listed_file(const char *path, const GArray *changes, GHashTable *changed,
                              const char *message)
{
    const char *slash = strrchr(path, '/');
    ListedFile file = { .path = path,
                        .is_changed = g_hash_table_contains(changed, path),
                        .is_named = strstr(message, slash ? slash + 1 : path) != NULL,
                        .is_test = path_is_test(path),
                        .distance = UINT_MAX };
    for (unsigned i = 0; i < MIN(changes->len, MOST_ANCHORS); i++) {
        unsigned distance = folder_distance(path, change_path(&g_array_index(changes, Change, i)));
        file.distance = MIN(file.distance, distance);
    }
    return file;
}

static int likeliest_first(const void *left, const void *right)
{
    const ListedFile *a = left, *b = right;
    int order = COMPARE(b->is_changed, a->is_changed);
    order = order ? order : COMPARE(b->is_named, a->is_named);
    order = order ? order : COMPARE(a->is_test, b->is_test);
    order = order ? order : COMPARE(a->distance, b->distance);
    return order ? order : strcmp(a->path, b->path);
}

/*
 * The path of every file in the parent of @fix. Only so many fit a prompt, so those that the fix
 * changed come first, then those that @message names, then the nearest in the tree of folders.
 */
static GPtrArray *list_files(Repo *repo, const Commit *fix, const char *message, Job *job,
                             GError **error)
{
    const Oid *parent = commit_parent(fix, 0);
    g_autoptr(GArray) changes = tree_changes(repo, parent, &fix->oid, job, error);
    g_autoptr(GArray) files = changes ? tree_changes(repo, NULL, parent, job, error) : NULL;
    if (!files)
        return NULL;

    g_autoptr(GHashTable) changed = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < changes->len; i++)
        g_hash_table_add(changed, (char *)change_path(&g_array_index(changes, Change, i)));

    g_autoptr(GArray) listed = g_array_new(false, false, sizeof(ListedFile));
    for (unsigned i = 0; i < files->len; i++) {
        ListedFile file =
            listed_file(g_array_index(files, Change, i).new_path, changes, changed, message);
        g_array_append_val(listed, file);
    }
    g_array_sort(listed, likeliest_first);

    GPtrArray *paths = g_ptr_array_sized_new(listed->len);
    for (unsigned i = 0; i < listed->len; i++)
        g_ptr_array_add(paths, (char *)g_array_index(listed, ListedFile, i).path);
    return paths;
}

/* The questions to the model. */

/* The state of one consultation. Each question fills in what the next needs. */
typedef struct {
    Trace *trace;
    Repo *repo;
    Chat *chat;
    Job *job;
    Consultation *result;

    Commit fix;
    char *briefing;
    FileVersion file;
    Blob *blob;
    Source *source;
    uint32_t focus; /* the first line of the file that the fix changed, or else 1 */
} Inquiry;

static void inquiry_clear(Inquiry *inquiry)
{
    g_free(inquiry->briefing);
    g_clear_pointer(&inquiry->source, source_free);
    g_clear_pointer(&inquiry->blob, blob_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Inquiry, inquiry_clear)

void consultation_free(Consultation *consultation)
{
    g_ptr_array_unref(consultation->prompts);
    g_free(consultation->function);
    g_clear_pointer(&consultation->lines, g_array_unref);
    g_free(consultation);
}

/* Takes @prompt. With no model to ask, the reply is @stand_in. */
static char *ask(Inquiry *inquiry, char *prompt, const char *stand_in, GError **error)
{
    g_ptr_array_add(inquiry->result->prompts, prompt);
    if (!job_step(inquiry->job, "Asking the model", 0, 0, error))
        return NULL;
    return inquiry->chat ? chat_ask(inquiry->chat, prompt, inquiry->job, error)
                         : g_strdup(stand_in);
}

static const char *fix_message(const Inquiry *inquiry)
{
    return commit_book_get(inquiry->trace->commits, &inquiry->trace->fix)->message;
}

static bool brief(Inquiry *inquiry, GError **error)
{
    if (!commit_load(inquiry->repo, &inquiry->trace->fix, &inquiry->fix, error))
        return false;
    if (inquiry->fix.parent_count != 1)
        return error_set(error, ERROR_FAILED, "it can only be asked about a fix with one parent");

    g_autoptr(GArray) patch =
        patch_of_commit(inquiry->repo, &inquiry->fix.oid, inquiry->job, error);
    inquiry->briefing =
        patch ? prompt_briefing(inquiry->repo, fix_message(inquiry), patch, error) : NULL;
    return inquiry->briefing != NULL;
}

static bool choose_file(Inquiry *inquiry, GError **error)
{
    g_autoptr(GPtrArray) paths =
        list_files(inquiry->repo, &inquiry->fix, fix_message(inquiry), inquiry->job, error);
    if (!paths)
        return false;
    if (!paths->len)
        return error_set(error, ERROR_FAILED, "there was no file before the fix");

    g_autofree char *reply =
        ask(inquiry, prompt_for_file(inquiry->briefing, paths), paths->pdata[0], error);
    if (!reply)
        return false;
    inquiry->result->path = reply_choose_path(reply, paths);
    return inquiry->result->path ||
           error_set(error, ERROR_FAILED, "its reply names no file that existed before the fix");
}

static bool find_focus(Inquiry *inquiry, GError **error)
{
    Oid fixed;
    if (!tree_find(inquiry->repo, &inquiry->fix.tree, inquiry->file.path, &fixed, error))
        return false;
    const Hunks *hunks =
        hunks_between(inquiry->repo, &inquiry->file.blob, &fixed, DIFF_EXACT, error);
    inquiry->focus = hunks && hunks->count ? hunks->items[0].old_start : 1;
    return hunks != NULL;
}

static bool read_file(Inquiry *inquiry, GError **error)
{
    const char *path = inquiry->result->path;
    if (!tree_file_at(inquiry->repo, commit_parent(&inquiry->fix, 0), path, &inquiry->file, error))
        return false;
    inquiry->blob = blob_load(inquiry->repo, &inquiry->file.blob, error);
    if (!inquiry->blob)
        return false;
    if (inquiry->blob->is_binary || !inquiry->blob->line_count)
        return error_set(error, ERROR_FAILED, "%s has no lines of text to ask about", path);

    inquiry->source = source_new(path, inquiry->blob->text);
    return find_focus(inquiry, error);
}

/* A file without functions, such as a table or a makefile, goes straight to its lines. */
static bool choose_function(Inquiry *inquiry, GError **error)
{
    const GArray *functions = source_functions(inquiry->source);
    if (!functions->len)
        return true;

    g_autoptr(GPtrArray) names = g_ptr_array_new();
    unsigned focus = 0;
    for (unsigned i = 0; i < functions->len; i++) {
        const Function *function = &g_array_index(functions, Function, i);
        g_ptr_array_add(names, function->name);
        focus = function->first_line <= inquiry->focus ? i : focus;
    }

    const char *path = inquiry->file.path;
    g_autofree char *reply =
        ask(inquiry, prompt_for_function(inquiry->briefing, path, names, focus),
            names->pdata[focus], error);
    if (!reply)
        return false;
    inquiry->result->function = g_strdup(reply_choose_name(reply, names));
    return inquiry->result->function ||
           error_set(error, ERROR_FAILED, "its reply names no function of %s", path);
}

static void show_lines(GArray *shown, const GPtrArray *texts, uint32_t first, uint32_t last)
{
    /* A function may lie within another of its name. */
    if (shown->len)
        first = MAX(first, g_array_index(shown, ShownLine, shown->len - 1).number + 1);
    for (uint32_t number = first; number <= MIN(last, texts->len); number++) {
        ShownLine line = { number, texts->pdata[number - 1] };
        g_array_append_val(shown, line);
    }
}

/* The lines of every function with the chosen name, or else of the file. They borrow @texts. */
static GArray *lines_to_show(const Inquiry *inquiry, const GPtrArray *texts)
{
    GArray *shown = g_array_new(false, false, sizeof(ShownLine));
    const GArray *functions = source_functions(inquiry->source);
    for (unsigned i = 0; i < functions->len; i++) {
        const Function *function = &g_array_index(functions, Function, i);
        if (g_str_equal(function->name, inquiry->result->function))
            show_lines(shown, texts, function->first_line, function->last_line);
    }
    if (!functions->len)
        show_lines(shown, texts, 1, texts->len);
    return shown;
}

static bool choose_lines(Inquiry *inquiry, GError **error)
{
    g_autoptr(GPtrArray) texts = prompt_sendable_lines(inquiry->blob);
    g_autoptr(GArray) shown = lines_to_show(inquiry, texts);
    unsigned focus = 0;
    for (unsigned i = 0; i < shown->len; i++)
        focus = g_array_index(shown, ShownLine, i).number == inquiry->focus ? i : focus;

    const char *path = inquiry->file.path;
    g_autofree char *reply =
        ask(inquiry, prompt_for_lines(inquiry->briefing, path, shown, focus), "", error);
    if (!reply)
        return false;
    inquiry->result->lines = reply_choose_lines(reply, shown);
    return inquiry->result->lines->len || !inquiry->chat ||
           error_set(error, ERROR_FAILED,
                     "its reply names none of the lines of %s that it was shown", path);
}

/* The commits in the histories of the chosen lines. */

/* The first place that @commit has in @history, or NULL. */
static const SourceLine *find_written(const GArray *history, const Oid *commit)
{
    for (unsigned i = 0; i < history->len; i++)
        if (oid_equal(&g_array_index(history, SourceLine, i).file.commit, commit))
            return &g_array_index(history, SourceLine, i);
    return NULL;
}

/* Gives @commit a reason if it wrote chosen lines as they are or, with @is_earlier, as they were.
 */
static void credit(const Inquiry *inquiry, const GPtrArray *histories, const Oid *commit,
                   bool is_earlier)
{
    const Consultation *result = inquiry->result;
    g_autoptr(GArray) written = g_array_new(false, false, sizeof(SourceLine));
    g_autoptr(GString) numbers = g_string_new(NULL);
    for (unsigned i = 0; i < histories->len; i++) {
        const GArray *history = histories->pdata[i];
        const SourceLine *line = find_written(history, commit);
        if (!line || is_earlier == (line == &g_array_index(history, SourceLine, 0)))
            continue;
        g_string_append_printf(numbers, "%s%u", written->len ? "," : "",
                               g_array_index(result->lines, uint32_t, i));
        g_array_append_vals(written, line, 1);
    }
    if (!written->len)
        return;

    Candidate *candidate = candidates_ensure(inquiry->trace, commit);
    candidate->is_assisted = true;
    GArray *lines =
        reasons_add(candidate->reasons, "%s %s that the model chose: %s:%s%s%s",
                    is_earlier ? "changed an earlier form of" : "wrote",
                    written->len == 1 ? "a line" : "lines", result->path, numbers->str,
                    result->function ? " in " : "", result->function ? result->function : "");
    g_array_append_vals(lines, written->data, written->len);
}

/* A line_history() for each chosen line. */
static GPtrArray *follow_lines(const Inquiry *inquiry, GError **error)
{
    const GArray *lines = inquiry->result->lines;
    g_autoptr(GPtrArray) histories = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (unsigned i = 0; i < lines->len; i++) {
        SourceLine line = { inquiry->file, g_array_index(lines, uint32_t, i) };
        GArray *history = line_history(inquiry->repo, &line, inquiry->job, error);
        if (!history)
            return NULL;
        g_ptr_array_add(histories, history);
    }
    return g_steal_pointer(&histories);
}

/* Each commit of @histories once: the lines' last writers, then those before them, and so on. */
static GArray *list_writers(const GPtrArray *histories)
{
    unsigned longest = 0;
    for (unsigned i = 0; i < histories->len; i++)
        longest = MAX(longest, ((const GArray *)histories->pdata[i])->len);

    GArray *commits = g_array_new(false, false, sizeof(Oid));
    for (unsigned depth = 0; depth < longest; depth++) {
        for (unsigned i = 0; i < histories->len; i++) {
            const GArray *history = histories->pdata[i];
            if (depth < history->len)
                oids_add_once(commits, &g_array_index(history, SourceLine, depth).file.commit);
        }
    }
    return commits;
}

static bool add_candidates(const Inquiry *inquiry, GError **error)
{
    Trace *trace = inquiry->trace;
    g_autoptr(GPtrArray) histories = follow_lines(inquiry, error);
    if (!histories)
        return false;

    g_autoptr(GArray) commits = list_writers(histories);
    unsigned too_late = 0;
    for (unsigned i = 0; i < commits->len; i++) {
        const Oid *commit = &g_array_index(commits, Oid, i);
        if (!commit_book_add(trace->commits, inquiry->repo, commit, error))
            return false;
        if (commit_book_get(trace->commits, commit)->author_time > trace->options.before) {
            too_late++;
            continue;
        }
        credit(inquiry, histories, commit, false);
        credit(inquiry, histories, commit, true);
    }
    if (too_late)
        trace_add_remark(
            trace, g_strdup_printf(
                       "left out of the model's candidates: %u commit%s written after %s", too_late,
                       text_plural(too_late), date_moment(trace->options.before).text));
    return true;
}

static bool consult(Inquiry *inquiry, GError **error)
{
    return brief(inquiry, error) && choose_file(inquiry, error) && read_file(inquiry, error) &&
           choose_function(inquiry, error) && choose_lines(inquiry, error) &&
           add_candidates(inquiry, error);
}

Consultation *assist_trace(Trace *trace, Repo *repo, Chat *chat, Job *job, GError **error)
{
    g_autoptr(Consultation) result = g_new0(Consultation, 1);
    result->prompts = g_ptr_array_new_with_free_func(g_free);

    g_auto(Inquiry) inquiry = { trace, repo, chat, job, result };
    g_autoptr(GError) cause = NULL;
    if (consult(&inquiry, &cause))
        return g_steal_pointer(&result);
    if (error_is(cause, ERROR_CANCELLED)) {
        error_pass(error, &cause);
        return NULL;
    }
    trace_add_remark(trace, g_strconcat("the model did not help: ", cause->message, NULL));
    return g_steal_pointer(&result);
}
