/*
 * What a test command leaves, from its output to the command that runs only its failures. The first
 * line is the command, which ran in /project. Its output follows, and then the files that it wrote.
 * A line "crash SIGNAL FORKED TEXT|TEXT..." of the output stands for a note of the tracer, and a
 * last line "saved" or "green" says what kind of run it was.
 */
#include "base/folder.h"
#include "record/crash_note.h"
#include "record/crash_watch.h"
#include "runners/groups.h"
#include "runners/runner.h"
#include "runners/shell_line.h"
#include "tests/fuzz/parts.h"

#define ROOT "/project"
#define MOST_NOTES 8

static int take_number(Slice *line)
{
    g_autofree char *word = slice_dup(slice_cut(line, ' '));
    return (int)g_ascii_strtoll(word, NULL, 10);
}

/* In a text, a tab stands for a line feed. */
static void write_note(const char *folder, unsigned number, Slice line)
{
    CrashNote note = { .signal = take_number(&line), .depth = 3, .frames = { 0x10, 0x20, 0x10 } };
    note.is_forked = (uint32_t)take_number(&line);
    g_autoptr(GString) bytes = g_string_new_len((const char *)&note, sizeof note);
    g_autofree char *texts = g_strdelimit(slice_dup(line), "\t", '\n');
    for (const char *at = texts; *at; at++)
        g_string_append_c(bytes, *at == '|' ? '\0' : *at);
    g_autofree char *path = g_strdup_printf("%s/%u" CRASH_SUFFIX, folder, number);
    g_file_set_contents_full(path, bytes->str, (gssize)bytes->len, G_FILE_SET_CONTENTS_NONE, 0600,
                             NULL);
}

static void take_crashes(Slice text, Failures *failures, const RunOutput *output)
{
    g_autoptr(CrashWatch) watch = NULL;
    for (unsigned count = 0; text.len && count < MOST_NOTES;) {
        Slice line = slice_cut(&text, '\n');
        if (!slice_is(slice_cut(&line, ' '), "crash"))
            continue;
        watch = watch ? watch : crash_watch_new(NULL);
        write_note(crash_watch_folder(watch), count++, line);
    }
    if (watch)
        crash_watch_take(watch, failures, output);
}

static void check_failures(const Failures *failures, const RunOutput *output)
{
    g_assert(failures->all->len || !output->status);
    for (unsigned i = 0; i < failures->all->len; i++) {
        const Failure *failure = failures_at(failures, i);
        g_assert(failures_find(failures, failure->name) == failure);
        g_assert(failure->group >= 1 && failure->group <= failures->all->len);
        g_assert(!failure->runner || runner_find(failure->runner));
        g_assert(!failure->message || !strchr(failure->message, '\n'));
        const char *texts[] = { failure->name, failure->id,   failure->message, failure->path,
                                failure->kind, failure->site, failure->output };
        for (size_t at = 0; at < G_N_ELEMENTS(texts); at++)
            g_assert(!texts[at] || g_utf8_validate(texts[at], -1, NULL));
    }
}

/* A script with its own words put back has the same words. */
static void check_script(GStrv command)
{
    int at = shell_line_find(command);
    g_autoptr(ShellLine) line = at < 0 ? NULL : shell_line_parse(command[at], ROOT);
    if (!line)
        return;
    g_auto(GStrv) words = shell_line_words(line);
    g_autofree char *script = shell_line_replace(line, words);
    g_autoptr(ShellLine) again = shell_line_parse(script, ROOT);
    g_auto(GStrv) same = shell_line_words(again);
    g_assert_cmpstrv(words, same);
}

FUZZ(bytes)
{
    g_autofree char *folder = g_build_filename(fuzz_folder(), "project", NULL);
    g_auto(GStrv) words = fuzz_take_words(&bytes);
    Slice text = fuzz_take_part(&bytes);
    g_autofree char *ending = slice_dup(slice_skip(text, text.len - MIN(text.len, 6)));
    g_auto(RunOutput) output = { .words = words,
                                 .status = !g_str_equal(ending, "green\n"),
                                 .root = ROOT,
                                 .folder = ROOT,
                                 .began = g_get_real_time(),
                                 .stored_at = folder };
    fuzz_write_parts(folder, bytes);

    g_autoptr(Job) job = job_new(NULL, NULL);
    g_autoptr(Input) log = input_new_scratch("log", NULL);
    input_append(log, text, NULL);
    run_output_read(&output, log, g_str_equal(ending, "saved\n"), job, NULL);
    g_autoptr(Failures) failures = runners_read(&output, job);
    take_crashes(text, failures, &output);
    groups_number(failures, NULL);
    check_failures(failures, &output);

    char variable[] = "MAKEFLAGS=-k", *environment[] = { variable, NULL };
    g_free(runners_select_line(failures->all, &(TestCommand){ words, environment, folder }));
    check_script(words);
    folder_remove(folder);
}
