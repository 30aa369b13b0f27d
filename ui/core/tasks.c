#include "ui/core/tasks.h"

#include <sys/eventfd.h>
#include <unistd.h>

/*
 * One beat wakes the screen for all the tasks, so that it changes no more often when there are
 * many, and so that the time goes on in a stage that reports nothing.
 */
#define FIRST_BEAT_US 200000
#define BEAT_US 250000

struct Tasks {
    App *app;
    GThreadPool *threads;
    GAsyncQueue *ended;
    GPtrArray *uncollected; /* of Task */
    gint64 next_beat;
    int wake;
};

struct Task {
    Tasks *tasks;
    const TaskOps *ops;
    void *input;
    Job *job;
    TaskDoneFunc on_done;
    void *owner;       /* NULL once abandoned */
    char *progress;    /* as of the last beat */
    GAsyncQueue *news; /* of strings */

    void *result;
    GError *error;
};

static void run(void *item, void *data)
{
    Task *task = item;
    Tasks *tasks = data;
    task->result = task->ops->work(tasks->app, task->input, task->job, &task->error);
    g_async_queue_push(tasks->ended, task);
    eventfd_write(tasks->wake, 1);
}

static void queue_news(const char *line, void *task)
{
    g_async_queue_push(((Task *)task)->news, g_strdup(line));
}

static void task_free(Task *task)
{
    if (task->result)
        task->ops->free_result(task->result);
    task->ops->free_input(task->input);
    job_free(task->job);
    g_clear_error(&task->error);
    g_async_queue_unref(task->news);
    g_free(task->progress);
    g_free(task);
}

Tasks *tasks_new(App *app, GError **error)
{
    g_autofree Tasks *tasks = g_new0(Tasks, 1);
    tasks->wake = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (tasks->wake < 0) {
        error_from_errno(error, "cannot wait for tasks");
        return NULL;
    }

    tasks->app = app;
    tasks->threads = g_thread_pool_new(run, tasks, -1, false, NULL);
    tasks->ended = g_async_queue_new();
    tasks->uncollected = g_ptr_array_new();

    /* An idle thread would wake twice a second to see whether it is wanted. */
    g_thread_pool_set_max_unused_threads(0);
    return g_steal_pointer(&tasks);
}

void tasks_free(Tasks *tasks)
{
    g_thread_pool_free(tasks->threads, false, true);
    tasks_collect(tasks);
    g_assert(tasks_are_idle(tasks));
    g_ptr_array_unref(tasks->uncollected);
    g_async_queue_unref(tasks->ended);
    close(tasks->wake);
    g_free(tasks);
}

int tasks_descriptor(const Tasks *tasks)
{
    return tasks->wake;
}

Task *tasks_start(Tasks *tasks, const TaskOps *ops, void *input, TaskDoneFunc on_done, void *owner)
{
    Task *task = g_new(Task, 1);
    *task =
        (Task){ .tasks = tasks, .ops = ops, .input = input, .on_done = on_done, .owner = owner };
    task->job = job_new(NULL, task);
    task->news = g_async_queue_new_full(g_free);
    if (ops->on_news)
        job_listen(task->job, queue_news);
    job_watch(task->job, ops->partial_kind, ops->earlier ? ops->earlier(owner) : NULL);
    if (tasks_are_idle(tasks))
        tasks->next_beat = g_get_monotonic_time() + FIRST_BEAT_US;
    g_ptr_array_add(tasks->uncollected, task);
    g_thread_pool_push(tasks->threads, task, NULL);
    return task;
}

bool tasks_are_idle(const Tasks *tasks)
{
    return tasks->uncollected->len == 0;
}

int tasks_timeout(const Tasks *tasks)
{
    gint64 left = MAX(tasks->next_beat - g_get_monotonic_time(), 0);
    return tasks_are_idle(tasks) ? -1 : (int)((left + 999) / 1000);
}

static void pass_partial(Task *task)
{
    void *partial = task->owner ? job_take_partial(task->job) : NULL;
    if (partial)
        task->ops->on_partial(task->owner, partial);
}

static void pass_news(Task *task)
{
    for (char *line; task->owner && (line = g_async_queue_try_pop(task->news)); g_free(line))
        task->ops->on_news(task->owner, line);
}

static void look_in(Task *task)
{
    Progress progress = job_progress(task->job);
    g_free(task->progress);
    task->progress =
        progress.seconds * G_USEC_PER_SEC >= FIRST_BEAT_US ? progress_describe(&progress) : NULL;
    pass_news(task);
    pass_partial(task);
}

void tasks_collect(Tasks *tasks)
{
    eventfd_t count;
    eventfd_read(tasks->wake, &count);

    for (Task *task; (task = g_async_queue_try_pop(tasks->ended)); task_free(task)) {
        g_autoptr(GPtrArray) notices = job_take_notices(task->job);
        g_ptr_array_remove(tasks->uncollected, task);
        pass_news(task);
        if (!task->result)
            pass_partial(task);
        if (task->owner)
            task->on_done(task->owner, g_steal_pointer(&task->result), task->error, notices);
    }
    if (tasks_timeout(tasks) != 0)
        return;
    tasks->next_beat = g_get_monotonic_time() + BEAT_US;
    for (unsigned i = 0; i < tasks->uncollected->len; i++)
        look_in(tasks->uncollected->pdata[i]);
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
    return g_strdup(task->progress);
}
