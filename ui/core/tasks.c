#include "ui/core/tasks.h"

#include <glib-unix.h>

#define FIRST_BEAT_US 200000
#define BEAT_US 250000

/*
 * One pulse wakes the screen for all the tasks, so that it changes no more often when there are
 * many, and so that the time goes on in a stage that reports nothing. It sleeps when they do.
 */
typedef struct {
    GThread *thread;
    GMutex lock;
    GCond changed;
    gint64 due; /* 0 while nothing runs */
    bool has_beaten, is_ending;
} Pulse;

struct Tasks {
    App *app;
    GThreadPool *threads;
    GAsyncQueue *ended;
    GPtrArray *uncollected; /* of Task */
    Pulse pulse;
    int wake[2];
};

struct Task {
    Tasks *tasks;
    const TaskOps *ops;
    void *input;
    Job *job;
    TaskDoneFunc on_done;
    void *owner;    /* NULL once abandoned */
    char *progress; /* as of the last beat */

    void *result;
    GError *error;
};

/* If the pipe is full, the screen has plenty to wake it already. */
static void wake(const Tasks *tasks)
{
    G_GNUC_UNUSED ssize_t written = write(tasks->wake[1], "", 1);
}

static void *beat(void *data)
{
    Tasks *tasks = data;
    Pulse *pulse = &tasks->pulse;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pulse->lock);
    while (!pulse->is_ending) {
        if (!pulse->due) {
            g_cond_wait(&pulse->changed, &pulse->lock);
        } else if (g_get_monotonic_time() < pulse->due) {
            g_cond_wait_until(&pulse->changed, &pulse->lock, pulse->due);
        } else {
            pulse->due = g_get_monotonic_time() + BEAT_US;
            pulse->has_beaten = true;
            wake(tasks);
        }
    }
    return NULL;
}

static void pulse_set(Pulse *pulse, gint64 due, bool is_ending)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pulse->lock);
    pulse->due = due;
    pulse->is_ending = is_ending;
    g_cond_signal(&pulse->changed);
}

static bool pulse_take_beat(Pulse *pulse)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pulse->lock);
    bool has_beaten = pulse->has_beaten;
    pulse->has_beaten = false;
    return has_beaten;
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
    tasks->uncollected = g_ptr_array_new();
    g_mutex_init(&tasks->pulse.lock);
    g_cond_init(&tasks->pulse.changed);
    tasks->pulse.thread = g_thread_new("pulse", beat, tasks);

    /* An idle thread would wake twice a second to see whether it is wanted. */
    g_thread_pool_set_max_unused_threads(0);
    return g_steal_pointer(&tasks);
}

void tasks_free(Tasks *tasks)
{
    g_thread_pool_free(tasks->threads, false, true);
    tasks_collect(tasks);
    pulse_set(&tasks->pulse, 0, true);
    g_thread_join(tasks->pulse.thread);
    g_cond_clear(&tasks->pulse.changed);
    g_mutex_clear(&tasks->pulse.lock);
    g_ptr_array_unref(tasks->uncollected);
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
    task->job = job_new(NULL, NULL);
    job_watch(task->job, ops->partial_kind, ops->earlier ? ops->earlier(owner) : NULL);
    if (tasks_are_idle(tasks))
        pulse_set(&tasks->pulse, g_get_monotonic_time() + FIRST_BEAT_US, false);
    g_ptr_array_add(tasks->uncollected, task);
    g_thread_pool_push(tasks->threads, task, NULL);
    return task;
}

bool tasks_are_idle(const Tasks *tasks)
{
    return tasks->uncollected->len == 0;
}

static void pass_partial(Task *task)
{
    void *partial = task->owner ? job_take_partial(task->job) : NULL;
    if (partial)
        task->ops->on_partial(task->owner, partial);
}

static void look_in(Task *task)
{
    Progress progress = job_progress(task->job);
    g_free(task->progress);
    task->progress =
        progress.seconds * G_USEC_PER_SEC >= FIRST_BEAT_US ? progress_describe(&progress) : NULL;
    pass_partial(task);
}

void tasks_collect(Tasks *tasks)
{
    char bytes[256];
    while (read(tasks->wake[0], bytes, sizeof bytes) > 0)
        continue;

    for (Task *task; (task = g_async_queue_try_pop(tasks->ended)); task_free(task)) {
        g_autoptr(GPtrArray) notices = job_take_notices(task->job);
        g_ptr_array_remove(tasks->uncollected, task);
        if (tasks_are_idle(tasks))
            pulse_set(&tasks->pulse, 0, false);
        if (!task->result)
            pass_partial(task);
        if (task->owner)
            task->on_done(task->owner, g_steal_pointer(&task->result), task->error, notices);
    }
    if (pulse_take_beat(&tasks->pulse))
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
