#include "szz/declared.h"

#include "base/limits.h"
#include "szz/sentences.h"
#include "szz/trailers.h"

/* No bug tracker counts this high, and no word of the letters a to f is this long. */
#define UNMISTAKABLE_DIGITS 12

/* "1999090" may be a bug's number and "defaced" a word: they are hashes only if they resolve. */
static bool is_surely_hash(const char *hex)
{
    return strlen(hex) >= UNMISTAKABLE_DIGITS ||
           (strpbrk(hex, "0123456789") && strpbrk(hex, "abcdef"));
}

static bool is_listed(const GArray *unresolved, const char *hex)
{
    for (unsigned i = 0; i < unresolved->len; i++)
        if (g_str_equal(g_array_index(unresolved, Unresolved, i).reference.text, hex))
            return true;
    return false;
}

static void add_reference(Declaration *declaration, Repo *repo, Slice hash, Grounds grounds)
{
    OidText hex = { "" };
    for (size_t i = 0; i < hash.len; i++)
        hex.text[i] = g_ascii_tolower(hash.data[i]);

    Oid origin;
    PrefixMatch match = prefix_find_commit(repo, slice_of(hex.text), &origin);
    if (match == PREFIX_FOUND) {
        oids_add_once(declaration->origins, &origin);
        declaration->grounds = grounds;
    } else if ((match == PREFIX_AMBIGUOUS || is_surely_hash(hex.text)) &&
               !is_listed(declaration->unresolved, hex.text)) {
        g_array_append_vals(declaration->unresolved, &(Unresolved){ hex, match }, 1);
        declaration->grounds = MAX(declaration->grounds, grounds);
    }
}

/* Frees @hashes. */
static void add_references(Declaration *declaration, Repo *repo, GArray *hashes, Grounds grounds)
{
    for (unsigned i = 0; i < MIN(hashes->len, LIMIT_DECLARED_ORIGINS); i++)
        add_reference(declaration, repo, g_array_index(hashes, Slice, i), grounds);
    g_array_unref(hashes);
}

Declaration declaration_read(Repo *repo, const char *message)
{
    Slice text = slice_trim(slice_of(message));
    Declaration declaration = {
        .origins = g_array_new(false, false, sizeof(Oid)),
        .unresolved = g_array_new(false, false, sizeof(Unresolved)),
    };
    add_references(&declaration, repo, trailers_find_hashes(text), GROUNDS_TRAILER);
    if (!declaration.origins->len)
        add_references(&declaration, repo, sentences_find_hashes(text), GROUNDS_SENTENCE);
    if (declaration.grounds == GROUNDS_NONE && sentences_tell_of_fix(text))
        declaration.grounds = GROUNDS_WORDING;
    return declaration;
}

void declaration_clear(Declaration *declaration)
{
    g_clear_pointer(&declaration->origins, g_array_unref);
    g_clear_pointer(&declaration->unresolved, g_array_unref);
}

GArray *declared_origins(Repo *repo, const char *message)
{
    g_auto(Declaration) declaration = declaration_read(repo, message);
    return g_steal_pointer(&declaration.origins);
}
