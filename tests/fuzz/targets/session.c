/*
 * A damaged session, which is opened and then salvaged. A whole one is too large to be an input, so
 * each line tells how a sound one is damaged. What follows the lines is its journal, in which
 * HEADER stands for the first bytes of the sound file.
 *
 *   PAGE OFFSET BYTES   writes the bytes there      wipe PAGE      cut BYTES, from the end
 */
#include "session/session.h"

#include "base/folder.h"
#include "session/runs.h"
#include "tests/fuzz/parts.h"

#define PAGE 4096
#define HEADER_BYTES 100

/* A table that is broken costs a tenth of a second. */
#define MOST_DAMAGES 3
#define MOST_CUT_BYTES ((size_t)5 * PAGE)

/* So many that their table has pages below a branch. */
#define FAILURES 40
#define OUTPUT_BYTES 300

static GBytes *make_sound_file(void)
{
    g_autofree char *path = g_build_filename(fuzz_folder(), "sound.culprit", NULL);
    g_autofree char *output = g_strnfill(OUTPUT_BYTES, 'x');
    g_autoptr(Run) run = run_new();
    run->title = g_strdup("run make");
    run->command = g_strdup("make");
    run->outcome = RUN_RED;
    run->failures = failures_new();
    for (unsigned i = 0; i < FAILURES; i++) {
        g_autofree char *name = g_strdup_printf("test_%u", i);
        failures_add(run->failures, slice_of(name), slice_of(output));
    }
    run_add_evidence(run, EVIDENCE_FAILED_LOG, fuzz_input("red.log", slice_of("error: no file\n")));

    Session *session = session_open(path, fuzz_folder(), NULL);
    g_assert_true(session_add_recording(session, run, NULL, NULL));
    session_close(session);
    char *bytes;
    size_t size;
    g_assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    return g_bytes_new_take(bytes, size);
}

static size_t number_of(Slice word)
{
    g_autofree char *digits = slice_dup(word);
    return g_ascii_strtoull(digits, NULL, 10);
}

static void damage(GString *file, Slice line)
{
    Slice verb = slice_cut(&line, ' ');
    size_t number = number_of(slice_cut(&line, ' ')), pages = file->len / PAGE;
    if (slice_is(verb, "cut")) {
        g_string_truncate(file, file->len - number % MOST_CUT_BYTES);
    } else if (slice_is(verb, "wipe")) {
        memset(file->str + number % pages * PAGE, 0, PAGE);
    } else {
        size_t at = number_of(verb) % pages * PAGE + number % PAGE;
        memcpy(file->str + at, line.data, MIN(line.len, file->len - at));
    }
}

static void write_journal(Slice text, Slice sound)
{
    const char *mark = memmem(text.data, text.len, "HEADER", strlen("HEADER"));
    g_autoptr(GString) journal = g_string_new_len(text.data, (gssize)text.len);
    if (mark)
        g_string_overwrite_len(journal, (size_t)(mark - text.data), sound.data, HEADER_BYTES);
    g_free(fuzz_file("session/damaged-journal", slice_of_string(journal)));
}

static void read_session(Session *session)
{
    g_autoptr(GPtrArray) runs = session_list_runs(session, NULL);
    for (unsigned i = 0; runs && i < runs->len; i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(Run) run =
            session_load_run(session, ((const Run *)runs->pdata[i])->id, NULL, &error);
        g_assert(!run != !error);
    }
}

static void open_damaged(const char *path)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Session) session = session_open_unchanged(path, &error);
    g_assert(!session != !error);
    if (session)
        read_session(session);
}

/* Whatever is salvaged is sound. */
static void salvage(const char *path)
{
    g_autofree char *to = g_strconcat(path, ".new", NULL);
    g_autoptr(GPtrArray) losses = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) error = NULL;
    g_autoptr(Session) session = session_salvage(path, to, losses, &error);
    g_assert(!session != !error);
    if (!session)
        return;
    session_check(session, &error);
    g_assert_no_error(error);
    read_session(session);
}

FUZZ(bytes)
{
    static GBytes *kept;
    kept = kept ? kept : make_sound_file();
    Slice sound = { g_bytes_get_data(kept, NULL), g_bytes_get_size(kept) };
    g_autoptr(GString) file = g_string_new_len(sound.data, (gssize)sound.len);
    Slice lines = fuzz_take_part(&bytes);
    for (unsigned count = 0; lines.len && count < MOST_DAMAGES; count++)
        damage(file, slice_cut(&lines, '\n'));

    g_autofree char *path = fuzz_file("session/damaged", slice_of_string(file));
    slice_cut(&bytes, '\n');
    if (bytes.len)
        write_journal(bytes, sound);
    open_damaged(path);
    if (!bytes.len)
        salvage(path);
    g_autofree char *folder = g_path_get_dirname(path);
    folder_remove(folder);
}
