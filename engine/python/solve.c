/* Demands, solvers and solving. */
#include "engine/python/binding.h"

#include <stdlib.h>

PyObject *py_demand_new(const py_held *catalog)
{
    py_call call = {0};
    rbc_demand *demand;
    call.status = rbc_demand_new(catalog->object, &demand, &call.err);
    return py_call_end_with_handle(&call, PY_DEMAND, demand, catalog->handle);
}

/* Up to two, which shows whether there is just one. */
static PyObject *first_demands(PyObject *Py_UNUSED(module), PyObject *args)
{
    py_held catalog;
    py_source source;
    if (!PyArg_ParseTuple(args, "O&O&", py_to_catalog, &catalog, py_to_source, &source))
        return NULL;
    PyObject *list = PyList_New(0);
    if (!list)
        return NULL;
    py_call call = {0};
    py_call_open_demands(&call, catalog.object, &source);
    for (bool found = true; found && PyList_Size(list) < 2;) {
        PyObject *handle = py_demand_new(&catalog);
        rbc_demand *demand = handle ? py_handle_object(handle, PY_DEMAND) : NULL;
        found = false;
        if (demand)
            PY_RUN(&call, rbc_demands_next(call.demands, demand, &found, &call.err));
        if (!handle || (found && PyList_Append(list, handle) != 0)) {
            py_call_catch(&call);
            found = false;
        }
        Py_XDECREF(handle);
    }
    return py_keep_if(py_call_end(&call), list);
}

static PyObject *new_solver(PyObject *Py_UNUSED(module), PyObject *args)
{
    py_held catalog;
    PyObject *handle;
    if (!PyArg_ParseTuple(args, "O&O", py_to_catalog, &catalog, &handle))
        return NULL;
    rbc_library *library = NULL;
    if (handle != Py_None && !(library = py_handle_object(handle, PY_LIBRARY)))
        return NULL;
    py_call call = {0};
    rbc_solver *solver;
    call.status = rbc_solver_new(catalog.object, &solver, &call.err);
    PY_RUN(&call, rbc_solver_set_library(solver, library, &call.err));
    return py_call_end_with_handle(&call, PY_SOLVER, solver, args);
}

static PyObject *set_option(PyObject *Py_UNUSED(module), PyObject *args)
{
    py_held solver;
    const char *name, *value;
    if (!PyArg_ParseTuple(args, "O&sO&", py_to_solver, &solver, &name, py_to_path, &value))
        return NULL;
    py_call call = {0};
    call.status = rbc_solver_set(solver.object, name, value, &call.err);
    return py_call_end(&call) ? Py_NewRef(Py_None) : NULL;
}

static PyObject *extras(PyObject *Py_UNUSED(module), PyObject *args)
{
    py_held solver;
    if (!PyArg_ParseTuple(args, "O&", py_to_solver, &solver))
        return NULL;
    PyObject *list = PyList_New(0);
    bool ok = list;
    const char *key;
    for (size_t k = 0; ok && (key = rbc_solver_extra(solver.object, k)); k++)
        ok = py_append(list, py_text(key));
    return py_keep_if(ok, list);
}

/* Returns -1 with an exception. */
static int ask_reject(const py_call *call, const int64_t *counts)
{
    PyObject *named = PyDict_New();
    bool ok = named;
    for (size_t j = 0; ok && j < rbc_component_count(call->catalog); j++)
        if (counts[j] != 0)
            ok = py_put_named(named, rbc_component_name(call->catalog, j),
                              PyLong_FromLongLong(counts[j]));
    PyObject *answer = ok ? PyObject_CallOneArg(call->reject, named) : NULL;
    int verdict = answer ? PyObject_IsTrue(answer) : -1;
    Py_XDECREF(named);
    Py_XDECREF(answer);
    return verdict;
}

/* After an exception it rejects everything, until the next poll stops the search. */
static bool is_rejected(void *context, const int64_t *counts)
{
    py_call *call = context;
    if (!Py_IsInitialized())
        return true;
    PyGILState_STATE state = PyGILState_Ensure();
    int verdict = call->raised[0] ? 1 : ask_reject(call, counts);
    if (verdict < 0)
        py_call_catch(call);
    PyGILState_Release(state);
    return verdict != 0;
}

/* Gives the solver the callbacks of a call, or with NULL takes them away. */
static void attach(rbc_solver *solver, py_call *call)
{
    bool rejects = call && call->reject && call->reject != Py_None;
    rbc_solver_on_progress(solver, call ? py_call_poll : NULL, call);
    rbc_solver_on_note(solver, call ? py_call_note : NULL, call);
    rbc_solver_set_reject(solver, rejects ? is_rejected : NULL, call);
    rbc_solver_set_ranker(solver, py_call_ranker(call), call);
}

static bool take_only(void *context, rbc_demand *demand, rbc_result *result)
{
    rbc_demand_free(demand);
    *(rbc_result **)context = result;
    return false;
}

rbc_result *py_solve(py_call *call, rbc_solver *solver, PyObject *handle, int threads)
{
    const rbc_demand *demand = py_handle_object(handle, PY_DEMAND);
    rbc_result *result = NULL;
    call->catalog = py_catalog_of(handle);
    attach(solver, call);
    if (threads == 1) {
        PY_RUN(call, rbc_solve(solver, demand, &result, &call->err));
    } else {
        call->status = rbc_demands_list(call->catalog, &demand, 1, &call->demands, &call->err);
        PY_RUN(call,
               rbc_solve_many(solver, call->demands, threads, take_only, &result, &call->err));
    }
    attach(solver, NULL);
    if (py_call_end(call))
        return result;
    rbc_result_free(result);
    return NULL;
}

static PyObject *solve(PyObject *Py_UNUSED(module), PyObject *args)
{
    py_held solver, demand;
    int threads;
    py_call call = {0};
    if (!PyArg_ParseTuple(args, "O&O&iOOO", py_to_solver, &solver, py_to_demand, &demand, &threads,
                          &call.progress, &call.reject, &call.ranker))
        return NULL;
    rbc_result *result = py_solve(&call, solver.object, demand.handle, threads);
    return result ? py_answer(demand.handle, result) : NULL;
}

/* Answers are gathered without the GIL, so that the threads never wait for it. */
struct gathered {
    struct gathered *next;
    rbc_demand *demand;
    rbc_result *result;
};

struct batch {
    struct gathered *first, **end;
    bool keeps_demands, out_of_memory;
};

static bool gather(void *context, rbc_demand *demand, rbc_result *result)
{
    struct batch *batch = context;
    struct gathered *answer = malloc(sizeof *answer);
    if (!answer || !batch->keeps_demands)
        rbc_demand_free(demand);
    if (!answer) {
        rbc_result_free(result);
        return batch->out_of_memory = true;
    }
    *answer = (struct gathered){NULL, batch->keeps_demands ? demand : NULL, result};
    *batch->end = answer;
    batch->end = &answer->next;
    return false;
}

/* Leaves in `answer` what it has not taken over. */
static PyObject *convert(const py_held *catalog, struct gathered *answer)
{
    if (!answer->demand)
        return Py_BuildValue("NO", py_result_ranks(catalog->object, NULL, answer->result), Py_None);
    PyObject *demand = py_handle_new(PY_DEMAND, answer->demand, catalog->handle);
    answer->demand = NULL;
    if (!demand)
        return NULL;
    PyObject *pair = py_answer(demand, answer->result);
    answer->result = NULL;
    Py_DECREF(demand);
    return pair;
}

static PyObject *solve_many(PyObject *Py_UNUSED(module), PyObject *args)
{
    py_held catalog, solver;
    py_source source;
    int threads, keeps_demands;
    py_call call = {0};
    if (!PyArg_ParseTuple(args, "O&O&O&ipOOO", py_to_catalog, &catalog, py_to_solver, &solver,
                          py_to_source, &source, &threads, &keeps_demands, &call.progress,
                          &call.reject, &call.ranker))
        return NULL;
    struct batch batch = {.end = &batch.first, .keeps_demands = keeps_demands};
    py_call_open_demands(&call, catalog.object, &source);
    call.catalog = catalog.object;
    attach(solver.object, &call);
    PY_RUN(&call, rbc_solve_many(solver.object, call.demands, threads, gather, &batch, &call.err));
    attach(solver.object, NULL);
    if (batch.out_of_memory)
        py_call_run_out_of_memory(&call);

    PyObject *answers = py_call_end(&call) ? PyList_New(0) : NULL;
    bool ok = answers;
    for (struct gathered *answer; (answer = batch.first);) {
        ok = ok && PyErr_CheckSignals() == 0 && py_append(answers, convert(&catalog, answer));
        batch.first = answer->next;
        rbc_result_free(answer->result);
        rbc_demand_free(answer->demand);
        free(answer);
    }
    return py_keep_if(ok, answers);
}

static PyObject *query(PyObject *Py_UNUSED(module), PyObject *args)
{
    py_held solver, demand;
    if (!PyArg_ParseTuple(args, "O&O&", py_to_solver, &solver, py_to_demand, &demand))
        return NULL;
    py_call call = {0};
    rbc_report *report = NULL;
    PY_RUN(&call, rbc_library_query(solver.object, demand.object, &report, &call.err));
    py_output json;
    py_output_open(&call, &json);
    PY_RUN(&call, rbc_report_write(report, "json", json.stream, &call.err));
    rbc_report_free(report);
    return py_call_end_with_output(&call, &json);
}

PyMethodDef py_solve_functions[] = {PY_FUNCTION(first_demands), PY_FUNCTION(new_solver),
                                    PY_FUNCTION(set_option),    PY_FUNCTION(extras),
                                    PY_FUNCTION(solve),         PY_FUNCTION(solve_many),
                                    PY_FUNCTION(query),         {0}};
