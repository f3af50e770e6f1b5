/* The short way from a dict to a demand, for those on which a table's reader would have nothing to
 * say. It takes a few microseconds, where the reader takes a hundred. */
#include "engine/python/binding.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool put_limit(PyObject *limits, const char *name, const rbc_value *at_least,
                      const rbc_value *at_most)
{
    if (at_least->value == 0 && isinf(at_most->value))
        return true;
    PyObject *least = at_least->value != 0 ? py_exact(at_least->text) : Py_NewRef(Py_None);
    PyObject *most = isinf(at_most->value) ? Py_NewRef(Py_None) : py_exact(at_most->text);
    return py_put_named(limits, name, Py_BuildValue("NN", least, most));
}

/* What a demand for nothing still asks, by name: the catalogue's own limits and items. */
static PyObject *common_limits(PyObject *Py_UNUSED(module), PyObject *args)
{
    static const char table[] = "name\nnothing\n";
    py_held held;
    if (!PyArg_ParseTuple(args, "O&", py_to_catalog, &held))
        return NULL;
    const rbc_catalog *catalog = held.object;
    py_call call = {0};
    rbc_demand *demand = NULL;
    bool found;
    PY_RUN(&call, rbc_demand_new(catalog, &demand, &call.err));
    PY_RUN(&call, rbc_demands_read(catalog, "<catalog>", table, sizeof table - 1, NULL,
                                   &call.demands, &call.err));
    PY_RUN(&call, rbc_demands_next(call.demands, demand, &found, &call.err));
    PyObject *limits = py_call_end(&call) ? PyDict_New() : NULL;
    bool ok = limits;
    rbc_value at_least, at_most;
    for (size_t k = 0; ok && rbc_demand_range(demand, k, &at_least, &at_most); k++)
        ok = put_limit(limits, rbc_resource_name(catalog, k), &at_least, &at_most);
    rbc_demand_free(demand);
    return py_keep_if(ok, limits);
}

/* A key's code is twice its resource's number, and one more for an upper limit. */
static bool set_text(const rbc_catalog *catalog, rbc_demand *demand, size_t code, const char *text)
{
    const char *name = rbc_resource_name(catalog, code / 2);
    if (code % 2 == 1)
        return rbc_demand_set_at_most(demand, name, text, NULL) == RBC_OK;
    return rbc_demand_set(demand, name, text, NULL) == RBC_OK;
}

/* Text may depend on the options for reading, and a long exact number would pass for a double. */
static bool set_amount(const rbc_catalog *catalog, rbc_demand *demand, size_t code,
                       PyObject *amount)
{
    enum { LONGEST_EXACT = 12 };
    const char *text = NULL;
    if (PyFloat_Check(amount) || PyLong_CheckExact(amount)) {
        int overflow = 0;
        double value = PyFloat_Check(amount) ? PyFloat_AS_DOUBLE(amount)
                                             : (double)PyLong_AsLongAndOverflow(amount, &overflow);
        char digits[PY_SHORT_TEXT];
        if (!overflow && (text = py_short_decimal(value, digits)))
            return set_text(catalog, demand, code, text);
    }
    Py_INCREF(amount); /* Python code may take it out of its dict */
    PyObject *cell = PyObject_CallOneArg(py_imported.to_cell, amount);
    Py_DECREF(amount);
    int type;
    bool is_set =
        cell && PyArg_ParseTuple(cell, "iy", &type, &text) && *text != '\0' &&
        (type == RBC_TYPE_DOUBLE || (type == RBC_TYPE_EXACT && strlen(text) <= LONGEST_EXACT)) &&
        set_text(catalog, demand, code, text);
    Py_XDECREF(cell);
    return is_set;
}

static bool set_amounts(const rbc_catalog *catalog, rbc_demand *demand, PyObject *keys,
                        PyObject *amounts)
{
    PyObject *key, *amount;
    for (Py_ssize_t at = 0; PyDict_Next(amounts, &at, &key, &amount);) {
        PyObject *code = PyUnicode_CheckExact(key) ? PyDict_GetItem(keys, key) : NULL;
        if (!code ||
            (amount != Py_None && !set_amount(catalog, demand, PyLong_AsSize_t(code), amount)))
            return false;
    }
    return true;
}

static PyObject *make_demand(const py_held *catalog, PyObject *keys, PyObject *amounts)
{
    if (!PyDict_Check(keys) || !PyDict_Check(amounts))
        Py_RETURN_NONE;
    PyObject *handle = py_demand_new(catalog);
    if (!handle)
        return NULL;
    rbc_demand *demand = py_handle_object(handle, PY_DEMAND);
    if (rbc_demand_set_name(demand, "demand", NULL) == RBC_OK &&
        set_amounts(catalog->object, demand, keys, amounts))
        return handle;
    Py_DECREF(handle);
    return PyErr_Occurred() ? NULL : Py_NewRef(Py_None);
}

/* Returns None for a demand that is not plain. */
static PyObject *plain_demand(PyObject *Py_UNUSED(module), PyObject *args)
{
    py_held catalog;
    PyObject *keys, *amounts;
    if (!PyArg_ParseTuple(args, "O&OO", py_to_catalog, &catalog, &keys, &amounts))
        return NULL;
    return make_demand(&catalog, keys, amounts);
}

/* Unlike ==, this tells 1 from True, and asks no array for its truth. */
static bool are_same_keywords(PyObject *kept, PyObject *given)
{
    if (!PyDict_Check(kept) || !PyDict_Check(given) ||
        PyDict_GET_SIZE(kept) != PyDict_GET_SIZE(given))
        return false;
    PyObject *key, *value;
    for (Py_ssize_t at = 0; PyDict_Next(kept, &at, &key, &value);) {
        PyObject *other = PyDict_GetItem(given, key);
        if (!other || Py_TYPE(other) != Py_TYPE(value) ||
            PyObject_RichCompareBool(value, other, Py_EQ) != 1)
            return false;
    }
    return true;
}

/* All of a solve, down to its Result, if the demand is plain and the keywords are those that the
 * solver is set to. Else None. */
static PyObject *solve_again(PyObject *Py_UNUSED(module), PyObject *const *args, Py_ssize_t count)
{
    enum { CATALOG, KEYS, SOLVER, KEPT, RESULT_CLASS, AMOUNTS, KEYWORDS, COUNT };
    py_held catalog, solver;
    if (count != COUNT || !PyType_Check(args[RESULT_CLASS]))
        return PyErr_Format(PyExc_TypeError, "bad arguments");
    if (!py_to_catalog(args[CATALOG], &catalog) || !py_to_solver(args[SOLVER], &solver))
        return NULL;
    if (!are_same_keywords(args[KEPT], args[KEYWORDS]))
        Py_RETURN_NONE;
    PyObject *demand = make_demand(&catalog, args[KEYS], args[AMOUNTS]);
    if (!demand || demand == Py_None)
        return demand;
    py_call call = {0};
    rbc_result *result = py_solve(&call, solver.object, demand, 1);
    PyObject *made =
        result ? py_result_new((PyTypeObject *)args[RESULT_CLASS], demand, result) : NULL;
    Py_DECREF(demand);
    return made;
}

PyMethodDef py_plain_functions[] = {
    PY_FUNCTION(common_limits),
    PY_FUNCTION(plain_demand),
    {"solve_again", (PyCFunction)(void (*)(void))solve_again, METH_FASTCALL, NULL},
    {0}};
