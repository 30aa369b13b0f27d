#include "szz/declared.h"

#include "base/pattern.h"

GArray *declared_origins(Repo *repo, const char *message)
{
    GArray *origins = g_array_new(false, false, sizeof(Oid));
    g_autoptr(Pattern) trailer =
        pattern_builtin("(?im)^[ \\t]*fixes:[ \\t]*(?:commit[ \\t]+)?([0-9a-f]{7,40})\\b");

    for (size_t from = 0; pattern_find(trailer, slice_of(message), from);) {
        Slice hash = pattern_group(trailer, 1);
        g_autofree char *revision = slice_dup(hash);
        Oid origin;
        if (repo_resolve(repo, revision, &origin, NULL))
            oids_add_once(origins, &origin);
        from = (size_t)(hash.data - message);
    }
    return origins;
}
