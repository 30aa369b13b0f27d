#include "runners/cxx.h"

#include "runners/results.h"

#include <elf.h>
#include <signal.h>

void cxx_describe(Failure *failure, Slice lines, Slice path, Slice line)
{
    results_set_message(failure, lines);
    failure_set(&failure->path, path);
    failure->line = line.len ? (uint32_t)g_ascii_strtoull(line.data, NULL, 10) : 0;
}

Failure *cxx_add_unfinished(Failures *failures, Slice name, Slice text, const RunOutput *output)
{
    /* With no shell around the program, only the status tells of a signal. */
    g_autoptr(GString) own = g_string_new(NULL);
    slice_append(own, text);
    if (output->status > 128 && output->status < 128 + NSIG)
        g_string_append_printf(own, "%s\n", g_strsignal(output->status - 128));
    failures->is_cut_short = true;
    return failures_add(failures, name, slice_of_string(own));
}

unsigned cxx_count(Slice summary, const char *word)
{
    while (summary.len) {
        Slice part = slice_trim(slice_cut(&summary, '|'));
        Slice number = slice_cut(&part, ' ');
        if (slice_is(part, word))
            return (unsigned)g_ascii_strtoull(number.data, NULL, 10);
    }
    return 0;
}

int cxx_find_program(const TestCommand *command, const char *mark)
{
    for (int i = 0; command->folder && command->words[i]; i++) {
        g_autofree char *path = g_canonicalize_filename(command->words[i], command->folder);
        if (!strchr(command->words[i], '/') || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
            continue;
        g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
        Slice bytes = { 0 };
        if (file)
            bytes = (Slice){ g_mapped_file_get_contents(file), g_mapped_file_get_length(file) };
        if (slice_starts(bytes, ELFMAG) && memmem(bytes.data, bytes.len, mark, strlen(mark)))
            return i;
    }
    return -1;
}
