/*
 * The functions and inlined copies of a Go program, from its own table. It borrows what it is made
 * from, lends what it returns, and belongs to one thread.
 */
#pragma once

#include "binary/go_table.h"
#include "binary/image.h"

typedef struct GoScopes GoScopes;

GoScopes *go_scopes_new(const GoTable *table, const char *root);
void go_scopes_free(GoScopes *scopes);

/* Whether some of the code is from the project's sources. */
bool go_scopes_have_project(GoScopes *scopes);

/* Appends a Site for each copy of the project's functions, each address once. */
void go_scopes_add_sites(GoScopes *scopes, GArray *sites);

/* The innermost scope at @address, or NULL if that is not Go's code. */
const Scope *go_scopes_at(GoScopes *scopes, uint64_t address);
