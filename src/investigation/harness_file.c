#include "investigation/harness_file.h"

#include "source/test_path.h"

#define NAME_JOINTS "/.:# (["

void harness_note_test(IdMap *names, const char *test)
{
    for (const char *at = test; *at; at += strspn(at, NAME_JOINTS)) {
        size_t length = strcspn(at, NAME_JOINTS);
        idmap_set(names, hash_slice((Slice){ at, length }), 0);
        at += length;
    }
}

static bool is_test_name(const IdMap *names, Slice name)
{
    return idmap_get(names, hash_slice(name)) != ID_NONE;
}

bool file_is_harness(const ParsedFile *file, const IdMap *names)
{
    /* Rust keeps its tests in the product's own files. */
    if (g_strcmp0(source_language(file->source), "Rust") == 0)
        return false;

    const char *slash = strrchr(file->path, '/');
    Slice file_name = slice_of(slash ? slash + 1 : file->path);
    bool is_test_program = is_test_name(names, slice_cut(&file_name, '.'));

    const GArray *functions = source_functions(file->source);
    size_t all_lines = 0, test_lines = 0;
    bool has_test = false;
    for (unsigned i = 0; i < functions->len; i++) {
        const Function *function = &g_array_index(functions, Function, i);
        bool is_main = g_str_equal(function->name, "main");
        bool is_test = name_is_test(function->name) || (is_main && is_test_program);
        uint32_t lines = function->last_line - function->first_line + 1;
        has_test |= is_test;
        all_lines += lines;
        test_lines +=
            is_test || is_main || is_test_name(names, slice_of(function->name)) ? lines : 0;
    }
    return has_test && 2 * test_lines > all_lines;
}
