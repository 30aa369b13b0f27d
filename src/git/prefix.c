#include "git/prefix.h"

#include "git/internal.h"

static PrefixMatch find(git_odb *odb, Slice hex, Oid *commit);

/* libgit2 gives up when a commit shares its prefix with a mere file, so try each next digit. */
static PrefixMatch find_among_several(git_odb *odb, Slice hex, Oid *commit)
{
    char longer[OID_HEX_SIZE];
    memcpy(longer, hex.data, hex.len);

    PrefixMatch best = PREFIX_NO_COMMIT;
    for (const char *digit = "0123456789abcdef"; *digit; digit++) {
        longer[hex.len] = *digit;
        PrefixMatch match = find(odb, (Slice){ longer, hex.len + 1 }, commit);
        if (match == PREFIX_AMBIGUOUS || (match == PREFIX_FOUND && best == PREFIX_FOUND))
            return PREFIX_AMBIGUOUS;
        if (match == PREFIX_FOUND)
            best = match;
    }
    return best;
}

static PrefixMatch find(git_odb *odb, Slice hex, Oid *commit)
{
    git_oid prefix, whole;
    if (git_oid_fromstrn(&prefix, hex.data, hex.len) < 0)
        return PREFIX_ABSENT;

    int status = git_odb_exists_prefix(&whole, odb, &prefix, hex.len);
    if (status == GIT_EAMBIGUOUS && hex.len < OID_HEX_SIZE)
        return find_among_several(odb, hex, commit);

    size_t size;
    git_object_t type;
    if (status < 0 || git_odb_read_header(&size, &type, odb, &whole) < 0)
        return PREFIX_ABSENT;
    if (type != GIT_OBJECT_COMMIT)
        return PREFIX_NO_COMMIT;
    *commit = *from_git(&whole);
    return PREFIX_FOUND;
}

PrefixMatch prefix_find_commit(Repo *repo, Slice hex, Oid *commit)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&repo->lock);
    g_autoptr(git_odb) odb = NULL;
    return git_repository_odb(&odb, repo->handle) < 0 ? PREFIX_ABSENT : find(odb, hex, commit);
}

OidText prefix_unique(Repo *repo, const Oid *oid, size_t least)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&repo->lock);
    g_autoptr(git_odb) odb = NULL;
    OidText hex = oid_hex(oid);
    if (git_repository_odb(&odb, repo->handle) < 0)
        return hex;

    size_t digits = least;
    while (digits < OID_HEX_SIZE &&
           git_odb_exists_prefix(NULL, odb, to_git(oid), digits) == GIT_EAMBIGUOUS)
        digits++;
    hex.text[digits] = '\0';
    return hex;
}
