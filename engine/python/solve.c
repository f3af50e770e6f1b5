/* Demands, solvers and solving. */
#include "engine/python/binding.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Whether a row of a demands table means just what its cells say. It does not if the catalogue has
 * limits of its own, or takes no demands. */
static PyObject *takes_plain_demands(PyObject *Py_UNUSED(module), PyObject *args)
{
    static const char table[] = "name\nnothing\n";
    py_held catalog;
    if (!PyArg_ParseTuple(args, "O&", py_to_catalog, &catalog))
        return NULL;
    rbc_demand_stream *stream = NULL;
    rbc_demand *demand = NULL;
    bool plain = false;
    if (!rbc_demand_new(catalog.object, &demand, NULL) &&
        !rbc_demands_read(catalog.object, NULL, table, sizeof table - 1, NULL, &stream, NULL))
        rbc_demands_next(stream, demand, &plain, NULL);
    rbc_value at_least, at_most;
    for (size_t k = 0; plain && rbc_demand_range(demand, k, &at_least, &at_most); k++)
        plain = at_least.value == 0 && isinf(at_most.value);
    rbc_demands_close(stream);
    rbc_demand_free(demand);
    return PyBool_FromLong(plain);
}

static PyObject *amount_text(PyObject *amount)
{
    if (PyFloat_CheckExact(amount) && isnan(PyFloat_AsDouble(amount)))
        return PyUnicode_New(0, 0);
    if (PyFloat_CheckExact(amount) || PyLong_CheckExact(amount))
        return PyObject_Repr(amount);
    return PyObject_CallOneArg(py_imported.to_text, amount);
}

/* Returns false, perhaps with no exception, for what a table's reader must judge. */
static bool set_plain_amount(rbc_demand *demand, PyObject *numbers, PyObject *key, PyObject *amount)
{
    PyObject *number = PyDict_GetItemWithError(numbers, key);
    PyObject *string = number ? amount_text(amount) : NULL;
    Py_ssize_t size;
    const char *text =
        string && PyUnicode_IS_ASCII(string) ? PyUnicode_AsUTF8AndSize(string, &size) : NULL;
    bool is_set =
        text && *text != '-' && strlen(text) == (size_t)size &&
        (!*text || !rbc_demand_set_range(demand, PyLong_AsSize_t(number), text, NULL, NULL));
    Py_XDECREF(string);
    return is_set;
}

static PyObject *new_demand(const py_held *catalog)
{
    py_call call = {0};
    rbc_demand *demand;
    call.status = rbc_demand_new(catalog->object, &demand, &call.err);
    return py_call_end(&call) ? py_handle_new(PY_DEMAND, demand, catalog->handle) : NULL;
}

/* The short way for the common demand: amounts of 0 or more under the resources' very names.
 * Returns None for any other. Nobody else may hold the dict `amounts`. */
static PyObject *plain_demand(PyObject *Py_UNUSED(module), PyObject *args)
{
    py_held catalog;
    PyObject *numbers, *amounts, *key, *amount;
    if (!PyArg_ParseTuple(args, "O&O!O!", py_to_catalog, &catalog, &PyDict_Type, &numbers,
                          &PyDict_Type, &amounts))
        return NULL;
    PyObject *handle = new_demand(&catalog);
    if (!handle)
        return NULL;
    rbc_demand *demand = py_handle_object(handle, PY_DEMAND);
    bool plain = rbc_demand_set_name(demand, "demand", NULL) == RBC_OK;
    for (Py_ssize_t at = 0; plain && PyDict_Next(amounts, &at, &key, &amount);)
        plain = set_plain_amount(demand, numbers, key, amount);
    if (plain)
        return handle;
    Py_DECREF(handle);
    return PyErr_Occurred() ? NULL : Py_NewRef(Py_None);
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
        PyObject *handle = new_demand(&catalog);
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
    PyObject *made = solver ? py_handle_new(PY_SOLVER, solver, args) : NULL;
    if (solver && !made)
        py_call_catch(&call);
    return py_keep_if(py_call_end(&call), made);
}

static PyObject *set_option(PyObject *Py_UNUSED(module), PyObject *args)
{
    py_held solver;
    const char *name, *value;
    if (!PyArg_ParseTuple(args, "O&sO&", py_to_solver, &solver, &name, py_to_path, &value))
        return NULL;
    py_call call = {0};
    if ((call.status = rbc_solver_set(solver.object, name, value, &call.err)))
        py_call_add_dashes(&call, name);
    return py_call_end(&call) ? Py_NewRef(Py_None) : NULL;
}

static PyObject *end_with_answer(py_call *call, PyObject *demand, rbc_result *result)
{
    if (py_call_end(call))
        return py_answer(demand, result);
    rbc_result_free(result);
    return NULL;
}

static bool take_only(void *context, rbc_demand *demand, rbc_result *result)
{
    rbc_demand_free(demand);
    *(rbc_result **)context = result;
    return false;
}

static PyObject *solve(PyObject *Py_UNUSED(module), PyObject *args)
{
    py_held solver, held;
    int threads;
    py_call call = {0};
    if (!PyArg_ParseTuple(args, "O&O&iO", py_to_solver, &solver, py_to_demand, &held, &threads,
                          &call.progress))
        return NULL;
    const rbc_demand *demand = held.object;
    rbc_result *result = NULL;
    rbc_solver_on_progress(solver.object, py_call_poll, &call);
    if (threads == 1) {
        PY_RUN(&call, rbc_solve(solver.object, demand, &result, &call.err));
    } else {
        const rbc_catalog *catalog = py_handle_object(py_handle_needs(held.handle), PY_CATALOG);
        call.status = rbc_demands_list(catalog, &demand, 1, &call.demands, &call.err);
        PY_RUN(&call,
               rbc_solve_many(solver.object, call.demands, threads, take_only, &result, &call.err));
    }
    rbc_solver_on_progress(solver.object, NULL, NULL);
    return end_with_answer(&call, held.handle, result);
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
    if (!PyArg_ParseTuple(args, "O&O&O&ipO", py_to_catalog, &catalog, py_to_solver, &solver,
                          py_to_source, &source, &threads, &keeps_demands, &call.progress))
        return NULL;
    struct batch batch = {.end = &batch.first, .keeps_demands = keeps_demands};
    py_call_open_demands(&call, catalog.object, &source);
    rbc_solver_on_progress(solver.object, py_call_poll, &call);
    PY_RUN(&call, rbc_solve_many(solver.object, call.demands, threads, gather, &batch, &call.err));
    rbc_solver_on_progress(solver.object, NULL, NULL);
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
    return py_call_end_with_report(&call, report);
}

PyMethodDef py_solve_functions[] = {
    PY_FUNCTION(takes_plain_demands), PY_FUNCTION(plain_demand), PY_FUNCTION(first_demands),
    PY_FUNCTION(new_solver),          PY_FUNCTION(set_option),   PY_FUNCTION(solve),
    PY_FUNCTION(solve_many),          PY_FUNCTION(query),        {0}};
