/* A result as the keywords of rbc.Result. What options add comes by way of JSON. */
#include "engine/python/binding.h"

#include <stdlib.h>

/* What every result has is made once, as making it would take a third of a quick call. */
enum { STATUS = RBC_BAD_DEMAND + 1, COUNTS, COST, BOUND, NAME, SECONDS, STEPS, HANDLE, WORDS };
static PyObject *words[WORDS];

bool py_results_init(void)
{
    static const char *const texts[WORDS] = {[RBC_OPTIMAL] = "optimal",
                                             [RBC_FEASIBLE] = "feasible",
                                             [RBC_INFEASIBLE] = "infeasible",
                                             [RBC_UNKNOWN] = "unknown",
                                             [RBC_UNBOUNDED] = "unbounded",
                                             [RBC_SHORT] = "short",
                                             [RBC_BAD_DEMAND] = "error",
                                             [STATUS] = "status",
                                             [COUNTS] = "counts",
                                             [COST] = "cost",
                                             [BOUND] = "bound",
                                             [NAME] = "name",
                                             [SECONDS] = "seconds",
                                             [STEPS] = "steps",
                                             [HANDLE] = "_handle"};
    for (int k = 0; k < WORDS; k++)
        if (!(words[k] = PyUnicode_InternFromString(texts[k])))
            return false;
    return true;
}

static bool put_word(PyObject *fields, int word, PyObject *value)
{
    bool ok = value && PyDict_SetItem(fields, words[word], value) == 0;
    Py_XDECREF(value);
    return ok;
}

static PyObject *fraction(const char *text)
{
    return PyObject_CallFunction(py_imported.fraction, "s", text);
}

static PyObject *counts(const rbc_catalog *catalog, const rbc_result *result)
{
    PyObject *dict = PyDict_New();
    bool ok = dict;
    size_t component;
    int64_t count;
    for (size_t k = 0; ok && rbc_result_use(result, k, &component, &count); k++) {
        const char *amount =
            rbc_result_exact_cost(result) ? rbc_result_quantity(result, component, NULL) : NULL;
        ok = py_put_named(dict, rbc_component_name(catalog, component),
                          amount ? fraction(amount) : PyLong_FromLongLong(count));
    }
    return py_keep_if(ok, dict);
}

static bool put_costs(PyObject *fields, const rbc_result *result)
{
    rbc_value value;
    const char *exact = rbc_result_exact_cost(result);
    if (rbc_result_cost(result, &value) &&
        !put_word(fields, COST, exact ? fraction(exact) : py_exact(value.text)))
        return false;
    if (rbc_result_outcome(result) == RBC_OPTIMAL)
        return put_word(fields, BOUND, Py_XNewRef(PyDict_GetItem(fields, words[COST])));
    return !rbc_result_bound(result, &value) || put_word(fields, BOUND, py_exact(value.text));
}

static bool put_remarks(PyObject *fields, const rbc_result *result)
{
    const char *reason = rbc_result_reason(result);
    const rbc_report *conflict = rbc_result_conflict(result);
    const rbc_report *sensitivity = rbc_result_sensitivity(result);
    return (!reason || py_put(fields, "reason", py_text(reason))) &&
           (!conflict || py_put(fields, "conflict", py_report_rows(conflict))) &&
           (!sensitivity || py_put(fields, "sensitivity", py_report_rows(sensitivity))) &&
           (!rbc_result_is_cut_short(result) || py_put(fields, "cut_short", Py_NewRef(Py_True)));
}

/* The next rank, or the configuration that was given to be checked. */
static const rbc_result *after(const rbc_result *result)
{
    return rbc_result_given(result) ? rbc_result_given(result) : rbc_result_next(result);
}

static bool put_fields(PyObject *fields, const rbc_catalog *catalog, const rbc_demand *demand,
                       const rbc_result *result)
{
    return (!demand || put_word(fields, NAME, py_text(rbc_demand_name(demand)))) &&
           put_word(fields, STATUS, Py_NewRef(words[rbc_result_outcome(result)])) &&
           put_word(fields, COUNTS, counts(catalog, result)) &&
           put_word(fields, SECONDS, PyFloat_FromDouble(rbc_result_seconds(result))) &&
           put_word(fields, STEPS, PyLong_FromLongLong(rbc_result_steps(result))) &&
           put_costs(fields, result) && put_remarks(fields, result);
}

PyObject *py_result_ranks(const rbc_catalog *catalog, const rbc_demand *demand,
                          const rbc_result *result)
{
    PyObject *ranks = PyList_New(0);
    bool ok = ranks;
    for (; ok && result; result = after(result)) {
        PyObject *fields = PyDict_New();
        ok = py_append(ranks,
                       py_keep_if(fields && put_fields(fields, catalog, demand, result), fields));
    }
    return py_keep_if(ok, ranks);
}

PyObject *py_answer(PyObject *demand, rbc_result *result)
{
    PyObject *handle = py_handle_new(PY_RESULT, result, demand);
    if (!handle)
        return NULL;
    return Py_BuildValue(
        "NN", py_result_ranks(py_catalog_of(demand), py_handle_object(demand, PY_DEMAND), result),
        handle);
}

PyObject *py_result_new(PyTypeObject *type, PyObject *demand, rbc_result *result)
{
    PyObject *handle = py_handle_new(PY_RESULT, result, demand);
    PyObject *made = handle ? type->tp_alloc(type, 0) : NULL;
    PyObject *fields = made ? PyObject_GenericGetDict(made, NULL) : NULL;
    bool ok =
        fields && put_word(fields, HANDLE, Py_NewRef(handle)) &&
        put_fields(fields, py_catalog_of(demand), py_handle_object(demand, PY_DEMAND), result);
    Py_XDECREF(fields);
    Py_XDECREF(handle);
    return py_keep_if(ok, made);
}

static PyObject *balance(const rbc_balance *of)
{
    const rbc_value *values[] = {&of->provided, &of->consumed, &of->needed, &of->spare};
    PyObject *list = PyList_New(0);
    bool ok = list;
    for (size_t k = 0; ok && k < Py_ARRAY_LENGTH(values); k++)
        ok = py_append(list, py_exact(values[k]->text));
    return py_keep_if(ok && py_append(list, PyBool_FromLong(of->tight)), list);
}

typedef struct {
    const rbc_result *result;
    PyObject *demand; /* a handle, borrowed */
} answer;

/* Takes a handle, and a place among the results that py_result_ranks() lists. */
static int to_answer(PyObject *object, void *out)
{
    answer *a = out;
    PyObject *handle;
    int place;
    if (!PyArg_ParseTuple(object, "Oi", &handle, &place) ||
        !(a->result = py_handle_object(handle, PY_RESULT)))
        return false;
    while (place-- > 0 && after(a->result))
        a->result = after(a->result);
    a->demand = py_handle_needs(handle);
    return true;
}

static PyObject *balances(PyObject *Py_UNUSED(module), PyObject *args)
{
    answer a;
    if (!PyArg_ParseTuple(args, "O&", to_answer, &a))
        return NULL;
    const rbc_catalog *catalog = py_catalog_of(a.demand);
    size_t count = rbc_resource_count(catalog);
    rbc_balance *all = calloc(count + 1, sizeof *all);
    if (!all)
        return PyErr_NoMemory();
    py_call call = {0};
    call.status =
        rbc_result_balances(a.result, py_handle_object(a.demand, PY_DEMAND), all, &call.err);
    PyObject *dict = py_call_end(&call) ? PyDict_New() : NULL;
    bool ok = dict;
    for (size_t k = 0; ok && k < count; k++)
        ok = py_put_named(dict, rbc_resource_name(catalog, k), balance(&all[k]));
    free(all);
    return py_keep_if(ok, dict);
}

static PyObject *exact_or_none(const rbc_value *value)
{
    return *value->text ? py_exact(value->text) : Py_NewRef(Py_None);
}

static PyObject *ratios(PyObject *Py_UNUSED(module), PyObject *args)
{
    answer a;
    if (!PyArg_ParseTuple(args, "O&", to_answer, &a))
        return NULL;
    const rbc_demand *demand = py_handle_object(a.demand, PY_DEMAND);
    PyObject *list = PyList_New(0);
    bool ok = list;
    rbc_ratio_balance r;
    for (size_t k = 0; ok && rbc_result_ratio(a.result, demand, k, &r); k++)
        ok = py_append(list, Py_BuildValue("szNNNN", r.subject, r.per, exact_or_none(&r.reached),
                                           exact_or_none(&r.at_least), exact_or_none(&r.at_most),
                                           PyBool_FromLong(r.tight)));
    return py_keep_if(ok, list);
}

static PyObject *order(PyObject *Py_UNUSED(module), PyObject *args)
{
    answer a;
    if (!PyArg_ParseTuple(args, "O&", to_answer, &a))
        return NULL;
    py_call call = {0};
    call.status = rbc_result_order(a.result, &call.report, &call.err);
    return py_call_end_with_report(&call);
}

/* Without a path, it returns the bytes. */
static PyObject *write_result(PyObject *Py_UNUSED(module), PyObject *args)
{
    answer a;
    const char *format, *path;
    if (!PyArg_ParseTuple(args, "O&zO&", to_answer, &a, &format, py_to_path, &path))
        return NULL;
    const rbc_demand *demand = py_handle_object(a.demand, PY_DEMAND);
    py_call call = {0};
    py_output output;
    py_output_open(&call, &output);
    PY_RUN(&call, rbc_result_write(a.result, demand, format, path, path ? NULL : output.stream,
                                   &call.err));
    return py_call_end_with_output(&call, &output);
}

PyMethodDef py_result_functions[] = {
    PY_FUNCTION(balances), PY_FUNCTION(ratios), PY_FUNCTION(order), PY_FUNCTION(write_result), {0}};
