/*
 * The little of CPython's interface that the tracer uses. It is declared here, so that one build
 * needs no Python headers and loads into every version from 3.7 on that has the global lock.
 */
#pragma once

#include <sys/types.h>

typedef struct PyObject PyObject;

enum {
    PY_TRACE_CALL = 0,
    PY_TRACE_RETURN = 3,
    PY_METH_VARARGS = 1,
    PY_STABLE_ABI = 3
};

typedef struct {
    const char *name;
    PyObject *(*call)(PyObject *module, PyObject *args);
    int flags;
    const char *doc;
} PyMethodDef;

typedef struct {
    ssize_t references;
    void *type, *init;
    ssize_t index;
    void *copy;
    const char *name, *doc;
    ssize_t state_size;
    const PyMethodDef *methods;
    void *slots, *traverse, *clear, *free;
} PyModuleDef;

typedef int PyProfileFunction(PyObject *data, PyObject *frame, int event, PyObject *arg);

int PyArg_ParseTuple(PyObject *args, const char *format, ...);
char *PyBytes_AsString(PyObject *bytes);
void PyEval_SetProfile(PyProfileFunction *function, PyObject *data);
PyObject *PyFrame_GetCode(PyObject *frame) __attribute__((weak)); /* from 3.9 on */
PyObject *PyModule_Create2(PyModuleDef *definition, int version);
PyObject *PyObject_CallFunctionObjArgs(PyObject *function, ...);
PyObject *PyObject_GetAttr(PyObject *object, PyObject *name);
PyObject *PyUnicode_InternFromString(const char *text);
PyObject *Py_BuildValue(const char *format, ...);
void Py_DecRef(PyObject *object);
int Py_GetRecursionLimit(void);
void Py_IncRef(PyObject *object);
void Py_SetRecursionLimit(int limit);

PyObject *PyInit_culprit_tracer(void) __attribute__((visibility("default")));
