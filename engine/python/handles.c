#include "engine/python/binding.h"

static const char *const names[] = {
    [PY_CATALOG] = "rbc.catalog", [PY_LIBRARY] = "rbc.library", [PY_SOLVER] = "rbc.solver",
    [PY_DEMAND] = "rbc.demand",   [PY_RESULT] = "rbc.result",   [PY_RANKER] = "rbc.ranker"};

/* Freeing a solver may wait for its library's lock, whose holder may be waiting for the GIL. */
static void free_solver(rbc_solver *solver)
{
    PyThreadState *thread = PyEval_SaveThread();
    rbc_solver_free(solver);
    PyEval_RestoreThread(thread);
}

void py_object_free(py_kind kind, void *object)
{
    switch (kind) {
    case PY_CATALOG:
        rbc_catalog_free(object);
        break;
    case PY_LIBRARY:
        rbc_library_free(object);
        break;
    case PY_SOLVER:
        free_solver(object);
        break;
    case PY_DEMAND:
        rbc_demand_free(object);
        break;
    case PY_RESULT:
        rbc_result_free(object);
        break;
    case PY_RANKER:
        rbc_label_ranker_free(object);
        break;
    }
}

static void destroy(PyObject *handle)
{
    py_kind kind = PY_CATALOG;
    while (names[kind] != PyCapsule_GetName(handle))
        kind++;
    py_object_free(kind, py_handle_object(handle, kind));
    Py_DecRef(py_handle_needs(handle));
}

PyObject *py_handle_new(py_kind kind, void *object, PyObject *needs)
{
    PyObject *handle = PyCapsule_New(object, names[kind], destroy);
    if (!handle) {
        py_object_free(kind, object);
        return NULL;
    }
    Py_IncRef(needs);
    PyCapsule_SetContext(handle, needs);
    return handle;
}

void *py_handle_object(PyObject *handle, py_kind kind)
{
    return PyCapsule_GetPointer(handle, names[kind]);
}

PyObject *py_handle_needs(PyObject *handle)
{
    return PyCapsule_GetContext(handle);
}

const rbc_catalog *py_catalog_of(PyObject *demand)
{
    return py_handle_object(py_handle_needs(demand), PY_CATALOG);
}

static int hold(PyObject *handle, py_kind kind, py_held *held)
{
    *held = (py_held){handle, py_handle_object(handle, kind)};
    return held->object != NULL;
}

int py_to_catalog(PyObject *handle, void *held)
{
    return hold(handle, PY_CATALOG, held);
}

int py_to_solver(PyObject *handle, void *held)
{
    return hold(handle, PY_SOLVER, held);
}

int py_to_demand(PyObject *handle, void *held)
{
    return hold(handle, PY_DEMAND, held);
}

int py_to_ranker(PyObject *handle, void *held)
{
    return hold(handle, PY_RANKER, held);
}
