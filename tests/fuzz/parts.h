/* For targets whose input is several files. Each starts with a line "=== NAME". */
#pragma once

#include "tests/fuzz/fuzz.h"

#define PART_MARK "\n=== "
#define MOST_PARTS 24
#define LONGEST_PATH 200

/* Cuts off what precedes the next file; *@rest then starts at that file's name. */
static inline Slice fuzz_take_part(Slice *rest)
{
    const char *mark = memmem(rest->data, rest->len, PART_MARK, strlen(PART_MARK));
    Slice part = slice_head(*rest, mark ? (size_t)(mark - rest->data) + 1 : rest->len);
    *rest = slice_skip(*rest, part.len + strlen(PART_MARK) - 1);
    return part;
}

/* Whether @path leads nowhere but down from a folder. */
static inline bool fuzz_is_path(const char *path)
{
    size_t length = strspn(path, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "/._-");
    return length && !path[length] && length <= LONGEST_PATH && !strstr(path, "..");
}

/* Writes the files in @rest beneath @folder, as programs. One that cannot be made is left out. */
static inline void fuzz_write_parts(const char *folder, Slice rest)
{
    g_mkdir_with_parents(folder, 0700);
    for (unsigned count = 0; rest.len && count < MOST_PARTS; count++) {
        g_autofree char *name = slice_dup(slice_cut(&rest, '\n'));
        Slice text = fuzz_take_part(&rest);
        if (!fuzz_is_path(name))
            continue;
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *parent = g_path_get_dirname(path);
        g_mkdir_with_parents(parent, 0700);
        g_file_set_contents_full(path, text.data, (gssize)text.len, G_FILE_SET_CONTENTS_NONE, 0700,
                                 NULL);
    }
}

/* Cuts off a line of words, which are quoted as for a shell. There is at least one. */
static inline GStrv fuzz_take_words(Slice *rest)
{
    g_autofree char *line = slice_dup(slice_cut(rest, '\n'));
    GStrv words = NULL;
    return g_shell_parse_argv(line, NULL, &words, NULL) ? words : g_strsplit("./check", " ", 0);
}
