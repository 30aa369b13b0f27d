/*
 * GLib builds its locks on futexes, where ThreadSanitizer cannot see them. Linked into a program,
 * these stand before GLib's own functions, and tell it what each one orders.
 */
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for RTLD_NEXT
#include <dlfcn.h>
#include <glib.h>

// NOLINTBEGIN(bugprone-reserved-identifier): not every compiler has the header.
void __tsan_acquire(void *address);
void __tsan_release(void *address);
const char *__tsan_default_options(void);

/* What goes on within a library, under locks of its own, is not ours to check. */
const char *__tsan_default_options(void)
{
    return "ignore_noninstrumented_modules=1 halt_on_error=1 exitcode=99";
}
// NOLINTEND(bugprone-reserved-identifier)

#define REAL(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

void g_mutex_lock(GMutex *mutex)
{
    REAL(g_mutex_lock)(mutex);
    __tsan_acquire(mutex);
}

void g_mutex_unlock(GMutex *mutex)
{
    __tsan_release(mutex);
    REAL(g_mutex_unlock)(mutex);
}

void g_cond_wait(GCond *cond, GMutex *mutex)
{
    __tsan_release(mutex);
    REAL(g_cond_wait)(cond, mutex);
    __tsan_acquire(mutex);
}

gboolean g_cond_wait_until(GCond *cond, GMutex *mutex, gint64 end_time)
{
    __tsan_release(mutex);
    gboolean was_signalled = REAL(g_cond_wait_until)(cond, mutex, end_time);
    __tsan_acquire(mutex);
    return was_signalled;
}

void g_async_queue_push(GAsyncQueue *queue, gpointer data)
{
    __tsan_release(queue);
    REAL(g_async_queue_push)(queue, data);
}

void g_async_queue_push_front(GAsyncQueue *queue, gpointer item)
{
    __tsan_release(queue);
    REAL(g_async_queue_push_front)(queue, item);
}

gpointer g_async_queue_try_pop(GAsyncQueue *queue)
{
    gpointer item = REAL(g_async_queue_try_pop)(queue);
    __tsan_acquire(queue);
    return item;
}

gboolean(g_once_init_enter)(volatile void *location)
{
    gboolean is_first = REAL(g_once_init_enter)(location);
    __tsan_acquire((void *)location);
    return is_first;
}

void(g_once_init_leave)(volatile void *location, gsize result)
{
    __tsan_release((void *)location);
    REAL(g_once_init_leave)(location, result);
}

/* The last owner of a box sees what all the others did to it. */
static _Thread_local GDestroyNotify clear_box;

static void acquire_and_clear(gpointer box)
{
    __tsan_acquire(box);
    clear_box(box);
}

void g_atomic_rc_box_release_full(gpointer mem_block, GDestroyNotify clear_func)
{
    __tsan_release(mem_block);
    clear_box = clear_func;
    REAL(g_atomic_rc_box_release_full)(mem_block, acquire_and_clear);
}

/* A pool's threads see what was pushed, and whoever frees it sees what they did. */
typedef struct {
    GFunc func;
    gpointer user_data;
} Pool;

static void run_in_pool(gpointer item, gpointer data)
{
    __tsan_acquire(item);
    Pool *pool = data;
    pool->func(item, pool->user_data);
    __tsan_release(pool);
}

GThreadPool *g_thread_pool_new(GFunc func, gpointer user_data, gint max_threads, gboolean exclusive,
                               GError **error)
{
    Pool *pool = g_memdup2(&(Pool){ func, user_data }, sizeof *pool);
    return REAL(g_thread_pool_new)(run_in_pool, pool, max_threads, exclusive, error);
}

gboolean g_thread_pool_push(GThreadPool *pool, gpointer data, GError **error)
{
    __tsan_release(data);
    return REAL(g_thread_pool_push)(pool, data, error);
}

void g_thread_pool_free(GThreadPool *pool, gboolean immediate, gboolean wait_)
{
    Pool *ours = pool->user_data;
    REAL(g_thread_pool_free)(pool, immediate, wait_);
    __tsan_acquire(ours);
}
