/* A ranker that is written in Python. */
#include "engine/python/binding.h"

static PyObject *named_amounts(const rbc_catalog *catalog, const double *remaining)
{
    PyObject *named = PyDict_New();
    bool ok = named;
    for (size_t i = 0; ok && i < rbc_resource_count(catalog); i++)
        ok = py_put_named(named, rbc_resource_name(catalog, i), PyFloat_FromDouble(remaining[i]));
    return py_keep_if(ok, named);
}

static size_t ask(const py_call *call, const double *remaining, size_t *order)
{
    PyObject *named = named_amounts(call->catalog, remaining);
    PyObject *numbers = named ? PyObject_CallOneArg(call->ranker, named) : NULL;
    Py_ssize_t length = numbers ? PyList_Size(numbers) : 0;
    size_t count = 0;
    for (; (Py_ssize_t)count < length && count < rbc_component_count(call->catalog); count++)
        order[count] = PyLong_AsSize_t(PyList_GetItem(numbers, (Py_ssize_t)count));
    Py_XDECREF(named);
    Py_XDECREF(numbers);
    return count;
}

/* After an exception it ranks nothing, until the next poll stops the search. */
static size_t rank(void *context, const double *remaining, size_t *order)
{
    py_call *call = context;
    if (!Py_IsInitialized())
        return 0;
    PyGILState_STATE state = PyGILState_Ensure();
    size_t count = call->raised[0] ? 0 : ask(call, remaining, order);
    if (PyErr_Occurred())
        py_call_catch(call);
    PyGILState_Release(state);
    return count;
}

rbc_rank_function *py_call_ranker(const py_call *call)
{
    return call && call->ranker && call->ranker != Py_None ? rank : NULL;
}
