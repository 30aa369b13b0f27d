/* One version of a file with its tokens and functions. It is reference counted, on one thread. */
#pragma once

#include "base/idmap.h"
#include "git/blob.h"
#include "source/source.h"

typedef struct {
    const char *path; /* interned */
    Oid oid;
    Blob *blob;
    Source *source;
    bool is_opaque; /* it is binary or huge, so its source has no lines */

    /* Private: each is filled when it is first needed. */
    char **names;
    IdMap *lines;
} ParsedFile;

/* An @oid that is not set gives an empty file. */
ParsedFile *parsed_file_load(Repo *repo, const char *path, const Oid *oid, GError **error);

/* NULL if @commit has no such file, or if it cannot be read. */
ParsedFile *parsed_file_at(Repo *repo, const Oid *commit, const char *path);

ParsedFile *parsed_file_ref(ParsedFile *file);
void parsed_file_free(ParsedFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ParsedFile, parsed_file_free)

/* Lends the name of @function with what holds it, as its language writes it: "Reader.next". */
const char *parsed_file_name_of(ParsedFile *file, const Function *function);

/* The first function that has that @name, or NULL. */
const Function *parsed_file_find(ParsedFile *file, const char *name);

/* Whether a formatter may add or drop @token: a comma, a semicolon or a parenthesis. */
bool token_is_style(const Token *token);

/* A hash of @token, which is the same for a string in either kind of quotes. */
uint64_t token_print(const Token *token);

/* A hash of the code on @line, whatever its style; 0 if it has too little to be known by. */
uint64_t parsed_file_line_print(const ParsedFile *file, uint32_t line);

/* The first line that has @print, or 0. */
uint32_t parsed_file_line_with(ParsedFile *file, uint64_t print);
