/*
 * The Python module culprit_tracer, whose functions are described in culprit_tracer.pyi.
 *
 * A profile function written in Python would be several times slower, would use up a level of the
 * recursion limit, and would be dropped by the interpreter at the first exception inside it.
 */
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>

#include "probes/python/calls.h"
#include "probes/python/pending.h"
#include "probes/python/python_api.h"
#include "probes/python/table.h"

/* Programs that compile code as they run must not fill the memory with what we keep alive. */
#define MAX_CODES 32768
#define NAMING_DEPTH 50

static struct {
    PyObject *namer;
    PyObject *f_code;
    Table names; /* from a code object, which it keeps alive, to its name */
    bool saw_call;
    timer_t timers[2];
    size_t timer_count;
} tracer;

static PyObject *none(void)
{
    return Py_BuildValue("");
}

static void forget_names(void)
{
    Table names = tracer.names;
    tracer.names = (Table){ 0 };
    for (size_t i = 0; i < names.size; i++)
        Py_DecRef(names.slots[i].key);
    free(names.slots);
}

/* The test may be at its recursion limit. NULL if one of its signal handlers raised. */
static char *ask_name(PyObject *code)
{
    int extra = Py_GetRecursionLimit() < INT_MAX / 2 ? NAMING_DEPTH : 0;
    Py_SetRecursionLimit(Py_GetRecursionLimit() + extra);
    PyObject *bytes = PyObject_CallFunctionObjArgs(tracer.namer, code, NULL);
    if (Py_GetRecursionLimit() > extra)
        Py_SetRecursionLimit(Py_GetRecursionLimit() - extra);

    char *name = bytes ? PyBytes_AsString(bytes) : NULL;
    Py_DecRef(bytes);
    return name;
}

static const char *name_of(PyObject *code)
{
    char *name = table_get(&tracer.names, code, NULL);
    if (name)
        return name;

    if (tracer.names.used >= MAX_CODES)
        forget_names();
    name = ask_name(code);
    /* Another thread may have asked meanwhile. */
    if (name && !table_get(&tracer.names, code, NULL) &&
        table_add(&tracer.names, (Slot){ code, NULL, name }))
        Py_IncRef(code);
    return name;
}

static bool enter(PyObject *frame)
{
    PyObject *code =
        PyFrame_GetCode ? PyFrame_GetCode(frame) : PyObject_GetAttr(frame, tracer.f_code);
    const char *name = code ? name_of(code) : NULL;
    Py_DecRef(code);
    if (name)
        calls_enter(frame, name);
    tracer.saw_call = true;
    return name != NULL;
}

static int on_event(PyObject *data, PyObject *frame, int event, PyObject *arg)
{
    (void)data, (void)arg;
    if (event != PY_TRACE_CALL && event != PY_TRACE_RETURN)
        return 0;

    int saved_errno = errno;
    bool ok = true;
    if (event == PY_TRACE_CALL)
        ok = enter(frame);
    else
        calls_leave(frame);
    errno = saved_errno;
    return ok ? 0 : -1;
}

static void on_fork(void)
{
    pending_disown();
    tracer.timer_count = 0; /* timers are not inherited */
}

static void start_timer(int signal_number, double seconds)
{
    struct sigevent event = { .sigev_notify = SIGEV_SIGNAL, .sigev_signo = signal_number };
    struct timespec period = { .tv_sec = (time_t)seconds };
    period.tv_nsec = (long)((seconds - (double)period.tv_sec) * 1e9);
    timer_t *timer = &tracer.timers[tracer.timer_count];
    if (signal_number && timer_create(CLOCK_MONOTONIC, &event, timer) == 0) {
        timer_settime(*timer, 0, &(struct itimerspec){ period, period }, NULL);
        tracer.timer_count++;
    }
}

static PyObject *tracer_set_namer(PyObject *module, PyObject *args)
{
    (void)module;
    if (!PyArg_ParseTuple(args, "O", &tracer.namer))
        return NULL;
    Py_IncRef(tracer.namer);
    return none();
}

static PyObject *tracer_attach(PyObject *module, PyObject *args)
{
    (void)module;
    PyObject *frame = NULL, *event, *arg;
    if (!PyArg_ParseTuple(args, "|OOO", &frame, &event, &arg))
        return NULL;
    calls_forget_thread();
    PyEval_SetProfile(on_event, NULL);
    return !frame || enter(frame) ? none() : NULL;
}

static PyObject *tracer_saw_call(PyObject *module, PyObject *args)
{
    (void)module, (void)args;
    bool saw_call = tracer.saw_call;
    tracer.saw_call = false;
    return Py_BuildValue("i", saw_call);
}

static PyObject *tracer_begin(PyObject *module, PyObject *args)
{
    (void)module;
    const char *path, *heading = NULL;
    if (!PyArg_ParseTuple(args, "y|y", &path, &heading))
        return NULL;

    bool ok = true;
    if (heading)
        ok = pending_create(path, heading);
    else
        pending_join(path);
    calls_restart();
    return Py_BuildValue("i", ok);
}

static PyObject *tracer_end(PyObject *module, PyObject *args)
{
    (void)module, (void)args;
    pending_close();
    return none();
}

static PyObject *tracer_count(PyObject *module, PyObject *args)
{
    (void)module;
    int is_counting;
    if (!PyArg_ParseTuple(args, "p", &is_counting))
        return NULL;
    calls_set_counting(is_counting);
    return none();
}

static PyObject *tracer_set_timers(PyObject *module, PyObject *args)
{
    (void)module;
    int signal_number = 0;
    double period = 0, limit = 0;
    if (!PyArg_ParseTuple(args, "|idd", &signal_number, &period, &limit))
        return NULL;

    while (tracer.timer_count)
        timer_delete(tracer.timers[--tracer.timer_count]);
    if (period > 0) {
        start_timer(signal_number, period);
        start_timer(SIGKILL, limit);
    }
    return none();
}

static PyObject *tracer_real_path(PyObject *module, PyObject *args)
{
    (void)module;
    const char *path;
    if (!PyArg_ParseTuple(args, "y", &path))
        return NULL;
    char real[PATH_MAX];
    return Py_BuildValue("y", realpath(path, real) ? real : "");
}

PyObject *PyInit_culprit_tracer(void)
{
    static const PyMethodDef methods[] = {
        { "attach", tracer_attach, PY_METH_VARARGS },
        { "begin", tracer_begin, PY_METH_VARARGS },
        { "count", tracer_count, PY_METH_VARARGS },
        { "end", tracer_end, PY_METH_VARARGS },
        { "real_path", tracer_real_path, PY_METH_VARARGS },
        { "saw_call", tracer_saw_call, PY_METH_VARARGS },
        { "set_namer", tracer_set_namer, PY_METH_VARARGS },
        { "set_timers", tracer_set_timers, PY_METH_VARARGS },
        { NULL },
    };
    static PyModuleDef definition = {
        .references = 1, .name = "culprit_tracer", .state_size = -1, .methods = methods
    };

    tracer.f_code = PyUnicode_InternFromString("f_code");
    if (!tracer.f_code || !calls_init() || pthread_atfork(NULL, NULL, on_fork) != 0)
        return NULL;
    return PyModule_Create2(&definition, PY_STABLE_ABI);
}
