/*
 * The names that a project declares, such as its libraries, and which of them a report mentions.
 *
 * Each build system spells a name its own way, so a name is kept as its telling words, in lower
 * case and between hyphens: libcurl, CURL and curl-7 are all "curl".
 */
#pragma once

#include "base/slice.h"

typedef GHashTable Declared; /* a set of strings */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Declared, g_hash_table_unref)

Declared *declared_new(void);

/* False, adding nothing, if @name has no telling word. */
bool declared_add(Declared *declared, Slice name);

/* The same for a name in which a capital starts a word, as in SearchView. */
void declared_add_identifier(Declared *declared, Slice name);

/* Those whose words all occur in @text, alone or as parts of identifiers. */
Declared *declared_mentioned(Declared *declared, Slice text);

/* The names in both, sorted; the array borrows them from @left. */
GPtrArray *declared_shared(Declared *left, Declared *right);
