#include "investigation/parsed_file.h"

#include "git/tree.h"
#include "source/definition.h"

#define MOST_PARSED_BYTES (2 << 20)

/* A line with fewer bytes of code, such as "else {", is found all over a file. */
#define LEAST_TELLING_BYTES 7

ParsedFile *parsed_file_load(Repo *repo, const char *path, const Oid *oid, GError **error)
{
    Blob *blob = blob_load(repo, oid, error);
    if (!blob)
        return NULL;
    ParsedFile *file = g_rc_box_new(ParsedFile);
    bool is_opaque = blob->is_binary || blob->text.len > MOST_PARSED_BYTES;
    *file = (ParsedFile){ g_intern_string(path), *oid, blob,
                          source_new(path, is_opaque ? slice_of("") : blob->text), is_opaque };
    return file;
}

ParsedFile *parsed_file_at(Repo *repo, const Oid *commit, const char *path)
{
    FileVersion version;
    if (!tree_file_at(repo, commit, path, &version, NULL))
        return NULL;
    return parsed_file_load(repo, path, &version.blob, NULL);
}

ParsedFile *parsed_file_ref(ParsedFile *file)
{
    return g_rc_box_acquire(file);
}

static void parsed_file_clear(void *data)
{
    ParsedFile *file = data;
    for (unsigned i = 0; file->names && i < source_functions(file->source)->len; i++)
        g_free(file->names[i]);
    g_free(file->names);
    g_clear_pointer(&file->lines, idmap_free);
    source_free(file->source);
    blob_free(file->blob);
}

void parsed_file_free(ParsedFile *file)
{
    if (file)
        g_rc_box_release_full(file, parsed_file_clear);
}

const char *parsed_file_name_of(ParsedFile *file, const Function *function)
{
    const GArray *functions = source_functions(file->source);
    if (!file->names)
        file->names = g_new0(char *, functions->len);

    char **name = &file->names[function - &g_array_index(functions, Function, 0)];
    if (*name)
        return *name;
    g_autofree char *scoped = definition_name(file->source, function);
    GString *written = g_string_new(scoped);
    if (!g_strv_contains((const char *const[]){ "C", "C++", "Rust", NULL },
                         source_language(file->source)))
        g_string_replace(written, "::", ".", 0);
    return *name = g_string_free(written, false);
}

const Function *parsed_file_find(ParsedFile *file, const char *name)
{
    const GArray *functions = source_functions(file->source);
    for (unsigned i = 0; i < functions->len; i++) {
        const Function *function = &g_array_index(functions, Function, i);
        bool may_match = g_str_has_suffix(name, function->name) || strchr(function->name, ' ');
        if (may_match && g_str_equal(parsed_file_name_of(file, function), name))
            return function;
    }
    return NULL;
}

bool token_is_style(const Token *token)
{
    return token->kind == TOKEN_PUNCTUATION && token->text.data[0] &&
           strchr(",;()\\", token->text.data[0]);
}

uint64_t token_print(const Token *token)
{
    if (token->kind != TOKEN_STRING)
        return hash_slice(token->text);

    uint64_t print = TOKEN_STRING;
    for (size_t i = 0; i < token->text.len; i++)
        if (token->text.data[i] != '"' && token->text.data[i] != '\'')
            print = hash_mix(print, (unsigned char)token->text.data[i]);
    return print;
}

uint64_t parsed_file_line_print(const ParsedFile *file, uint32_t line)
{
    Tokens tokens = source_tokens(file->source, line, line);
    uint64_t print = 1;
    size_t bytes = 0;
    for (const Token *token = tokens.items; token < tokens.items + tokens.count; token++) {
        if (token->kind == TOKEN_COMMENT || token_is_style(token))
            continue;
        print = hash_mix(print, token_print(token));
        bytes += token->text.len;
    }
    return bytes < LEAST_TELLING_BYTES ? 0 : print;
}

uint32_t parsed_file_line_with(ParsedFile *file, uint64_t print)
{
    if (!file->lines) {
        file->lines = idmap_new();
        for (uint32_t line = file->blob->line_count; line > 0; line--)
            idmap_set(file->lines, parsed_file_line_print(file, line), line);
    }
    uint32_t line = print ? idmap_get(file->lines, print) : ID_NONE;
    return line == ID_NONE ? 0 : line;
}
