/* Not libgit2's mempack: writing to that touches the files of objects which are on disk too. */
#include "git/made.h"

#include "git/internal.h"

#include <git2/sys/odb_backend.h>

typedef struct {
    Oid oid;
    git_object_t type;
    size_t size;
    char content[];
} Object;

struct MadeObjects {
    GMutex lock;
    GHashTable *objects; /* a set of Object, none of which is ever changed or removed */
};

typedef struct {
    git_odb_backend base;
    MadeObjects *made;
} Backend;

MadeObjects *made_new(void)
{
    MadeObjects *made = g_new(MadeObjects, 1);
    g_mutex_init(&made->lock);
    made->objects = oid_table_new(g_free, NULL);
    return made;
}

void made_free(MadeObjects *made)
{
    g_hash_table_unref(made->objects);
    g_mutex_clear(&made->lock);
    g_free(made);
}

Oid made_add(MadeObjects *made, git_object_t type, Slice content)
{
    git_oid hash;
    git_odb_hash(&hash, content.data, content.len, type);
    Oid oid = type == GIT_OBJECT_COMMIT ? oid_as_uncommitted(from_git(&hash)) : *from_git(&hash);

    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&made->lock);
    if (!g_hash_table_contains(made->objects, &oid)) {
        Object *object = g_malloc(sizeof *object + content.len);
        *object = (Object){ oid, type, content.len };
        memcpy(object->content, content.data, content.len);
        g_hash_table_add(made->objects, object);
    }
    return oid;
}

static int read_object(void **content, size_t *size, git_object_t *type, git_odb_backend *backend,
                       const git_oid *oid)
{
    MadeObjects *made = ((Backend *)backend)->made;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&made->lock);
    const Object *object = g_hash_table_lookup(made->objects, oid);
    if (!object)
        return GIT_ENOTFOUND;

    char *copy = git_odb_backend_data_alloc(backend, object->size + 1);
    if (!copy)
        return GIT_ERROR;
    memcpy(copy, object->content, object->size);
    copy[object->size] = '\0';
    *content = copy;
    *size = object->size;
    *type = object->type;
    return GIT_OK;
}

static void backend_free(git_odb_backend *backend)
{
    g_free(backend);
}

bool made_attach(MadeObjects *made, git_odb *odb)
{
    Backend *backend = g_new(Backend, 1);
    *backend = (Backend){
        { .version = GIT_ODB_BACKEND_VERSION, .read = read_object, .free = backend_free }, made
    };
    if (git_odb_add_alternate(odb, &backend->base, 0) == 0)
        return true;
    g_free(backend);
    return false;
}
