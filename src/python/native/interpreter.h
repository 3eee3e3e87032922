/* The little of CPython's stable ABI that is used here. Declaring it spares users Python's headers,
 * and lets one build serve every version. The interpreter supplies the symbols at load time. */
#ifndef CSVJET_PYTHON_INTERPRETER_H
#define CSVJET_PYTHON_INTERPRETER_H

#include <sys/types.h>

typedef struct python_object PyObject;

extern PyObject *PyExc_KeyboardInterrupt, *PyExc_MemoryError, *PyExc_ValueError;

int Py_IsInitialized(void);
int Py_AddPendingCall(int (*function)(void *), void *argument);
int PyGILState_Ensure(void);
void PyGILState_Release(int state);
void *PyEval_SaveThread(void);
void PyEval_RestoreThread(void *thread);

void Py_IncRef(PyObject *object);
void Py_DecRef(PyObject *object);
PyObject *PyObject_CallFunctionObjArgs(PyObject *callable, ...);
PyObject *PyObject_Str(PyObject *object);
int PyObject_IsTrue(PyObject *object);
PyObject *PyLong_FromSize_t(size_t value);
PyObject *PyLong_FromVoidPtr(void *pointer);
PyObject *PyUnicode_AsUTF8String(PyObject *text);
PyObject *PyUnicode_DecodeUTF8(const char *text, ssize_t size, const char *errors);
PyObject *PyBytes_FromStringAndSize(const char *bytes, ssize_t size);
char *PyBytes_AsString(PyObject *bytes);
PyObject *PyList_New(ssize_t size);
int PyList_SetItem(PyObject *list, ssize_t index, PyObject *item);

PyObject *PyCapsule_New(void *pointer, const char *name, void (*destructor)(PyObject *));
void *PyCapsule_GetPointer(PyObject *capsule, const char *name);
int PyCapsule_IsValid(PyObject *capsule, const char *name);

PyObject *PyErr_NoMemory(void);
int PyErr_ExceptionMatches(PyObject *type);
void PyErr_Fetch(PyObject **type, PyObject **value, PyObject **traceback);
void PyErr_NormalizeException(PyObject **type, PyObject **value, PyObject **traceback);
void PyErr_Restore(PyObject *type, PyObject *value, PyObject *traceback);
int PyErr_CheckSignals(void);
void PyErr_Clear(void);
void PyErr_SetInterrupt(void);

#endif
