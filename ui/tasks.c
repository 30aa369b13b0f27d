#include "ui/tasks.h"

#include <glib-unix.h>

struct Tasks {
    App *app;
    GThreadPool *threads;
    GAsyncQueue *ended;
    unsigned uncollected;
    int wake[2];
};

struct Task {
    Tasks *tasks;
    const TaskOps *ops;
    void *input;
    Job *job;
    TaskDoneFunc on_done;
    void *owner; /* NULL once abandoned */

    GMutex lock; /* guards the progress */
    char *progress;

    void *result;
    GError *error;
};

/* If the pipe is full, the screen has plenty to wake it already. */
static void wake(const Tasks *tasks)
{
    G_GNUC_UNUSED ssize_t written = write(tasks->wake[1], "", 1);
}

static void on_progress(const Progress *progress, void *data)
{
    Task *task = data;
    g_mutex_lock(&task->lock);
    g_free(task->progress);
    task->progress = progress_describe(progress);
    g_mutex_unlock(&task->lock);
    wake(task->tasks);
}

static void run(void *item, void *data)
{
    Task *task = item;
    Tasks *tasks = data;
    task->result = task->ops->work(tasks->app, task->input, task->job, &task->error);
    g_async_queue_push(tasks->ended, task);
    wake(tasks);
}

static void task_free(Task *task)
{
    if (task->result)
        task->ops->free_result(task->result);
    task->ops->free_input(task->input);
    job_free(task->job);
    g_mutex_clear(&task->lock);
    g_clear_error(&task->error);
    g_free(task->progress);
    g_free(task);
}

Tasks *tasks_new(App *app, GError **error)
{
    g_autofree Tasks *tasks = g_new0(Tasks, 1);
    if (!g_unix_open_pipe(tasks->wake, FD_CLOEXEC, error))
        return NULL;

    g_unix_set_fd_nonblocking(tasks->wake[0], true, NULL);
    g_unix_set_fd_nonblocking(tasks->wake[1], true, NULL);
    tasks->app = app;
    tasks->threads = g_thread_pool_new(run, tasks, -1, false, NULL);
    tasks->ended = g_async_queue_new();

    /* An idle thread would wake twice a second to see whether it is wanted. */
    g_thread_pool_set_max_unused_threads(0);
    return g_steal_pointer(&tasks);
}

void tasks_free(Tasks *tasks)
{
    g_thread_pool_free(tasks->threads, false, true);
    tasks_collect(tasks);
    g_async_queue_unref(tasks->ended);
    close(tasks->wake[0]);
    close(tasks->wake[1]);
    g_free(tasks);
}

int tasks_descriptor(const Tasks *tasks)
{
    return tasks->wake[0];
}

Task *tasks_start(Tasks *tasks, const TaskOps *ops, void *input, TaskDoneFunc on_done, void *owner)
{
    Task *task = g_new(Task, 1);
    *task =
        (Task){ .tasks = tasks, .ops = ops, .input = input, .on_done = on_done, .owner = owner };
    task->job = job_new(on_progress, task);
    g_mutex_init(&task->lock);
    tasks->uncollected++;
    g_thread_pool_push(tasks->threads, task, NULL);
    return task;
}

bool tasks_are_idle(const Tasks *tasks)
{
    return tasks->uncollected == 0;
}

void tasks_collect(Tasks *tasks)
{
    char bytes[256];
    while (read(tasks->wake[0], bytes, sizeof bytes) > 0)
        continue;

    for (Task *task; (task = g_async_queue_try_pop(tasks->ended)); task_free(task)) {
        g_autoptr(GPtrArray) notices = job_take_notices(task->job);
        tasks->uncollected--;
        if (task->owner)
            task->on_done(task->owner, g_steal_pointer(&task->result), task->error, notices);
    }
}

void task_stop(Task *task)
{
    job_cancel(task->job);
}

void task_abandon(Task *task)
{
    task->owner = NULL;
    task_stop(task);
}

void *task_offered(Task *task, unsigned index)
{
    return job_offered(task->job, index);
}

char *task_progress(Task *task)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&task->lock);
    return g_strdup(task->progress);
}
