/* The short way from a dict to a demand, for those on which a table's reader would have nothing to
 * say. It takes a few microseconds, where the reader takes a hundred. */
#include "engine/python/binding.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A key's code is its resource's number times CODES, plus these. */
enum { CONSUMED = 1, PROVIDED = 2, IS_LIMIT = 4, CODES = 8 };

/* Whether a row of a demands table means just what its cells say. It does not if the catalogue has
 * limits of its own, or takes no demands. */
static bool takes_plain_demands(const rbc_catalog *catalog)
{
    static const char table[] = "name\nnothing\n";
    rbc_demand_stream *stream = NULL;
    rbc_demand *demand = NULL;
    bool plain = false;
    if (!rbc_demand_new(catalog, &demand, NULL) &&
        !rbc_demands_read(catalog, NULL, table, sizeof table - 1, NULL, &stream, NULL))
        rbc_demands_next(stream, demand, &plain, NULL);
    rbc_value at_least, at_most;
    for (size_t k = 0; plain && rbc_demand_range(demand, k, &at_least, &at_most); k++)
        plain = at_least.value == 0 && isinf(at_most.value);
    rbc_demands_close(stream);
    rbc_demand_free(demand);
    return plain;
}

static void find_signs(const rbc_catalog *catalog, unsigned char *signs)
{
    size_t resource;
    rbc_value amount;
    for (size_t component = 0; component < rbc_component_count(catalog); component++)
        for (size_t k = 0; rbc_component_amount(catalog, component, k, &resource, &amount); k++)
            signs[resource] |= amount.value < 0 ? CONSUMED : PROVIDED;
}

static bool put_key(PyObject *keys, const char *name, const char *sign, size_t code)
{
    PyObject *key = PyUnicode_FromFormat("%s%s", name, sign);
    PyObject *value = key ? PyLong_FromSize_t(code) : NULL;
    bool ok = value && PyDict_SetItem(keys, key, value) == 0;
    Py_XDECREF(key);
    Py_XDECREF(value);
    return ok;
}

/* A dict of the keys that a plain demand may have, and their codes; or None if none is plain. */
static PyObject *plain_keys(PyObject *Py_UNUSED(module), PyObject *args)
{
    py_held held;
    if (!PyArg_ParseTuple(args, "O&", py_to_catalog, &held))
        return NULL;
    const rbc_catalog *catalog = held.object;
    if (!takes_plain_demands(catalog))
        Py_RETURN_NONE;
    size_t count = rbc_resource_count(catalog);
    unsigned char *signs = calloc(count + 1, 1);
    if (!signs)
        return PyErr_NoMemory();
    find_signs(catalog, signs);
    bool signs_are_clear = true;
    for (size_t k = 0; k < count; k++)
        signs_are_clear &= !strchr(rbc_resource_name(catalog, k), '<');
    PyObject *keys = PyDict_New();
    bool ok = keys;
    for (size_t k = 0; ok && k < count; k++) {
        const char *name = rbc_resource_name(catalog, k);
        ok = put_key(keys, name, "", k * CODES + signs[k]);
        if (ok && signs_are_clear && signs[k] & PROVIDED)
            ok = put_key(keys, name, "<=", k * CODES + signs[k] + IS_LIMIT);
    }
    free(signs);
    return py_keep_if(ok, keys);
}

enum { SHORT_TEXT = 32 };

/* Writes what repr() would in value, and five times as fast, or returns NULL. No two decimals of up
 * to 15 digits round to the same double, so one that rounds to `value` is the shortest that does.
 */
static const char *short_decimal(double value, char text[SHORT_TEXT])
{
    enum { PLACES = 6 };
    const double unit = 1e6, size = fabs(value);
    if (!(size < 1e15 / unit))
        return NULL;
    int64_t digits = (int64_t)(size * unit + 0.5);
    if ((double)digits / unit != size)
        return NULL;
    char *start = text + SHORT_TEXT;
    *--start = '\0';
    for (int place = -PLACES; digits > 0 || place <= 0; place++, digits /= 10) {
        if (place == 0)
            *--start = '.';
        *--start = (char)('0' + digits % 10);
    }
    if (value < 0)
        *--start = '-';
    return start;
}

static bool set_text(const rbc_catalog *catalog, rbc_demand *demand, size_t code, const char *text)
{
    size_t resource = code / CODES;
    if (*text == '-' && !(code & CONSUMED))
        return false; /* which deserves a note */
    if (code & IS_LIMIT)
        return !rbc_demand_set_at_most(demand, rbc_resource_name(catalog, resource), text, NULL);
    return !rbc_demand_set_range(demand, resource, text, NULL, NULL);
}

static bool set_amount(const rbc_catalog *catalog, rbc_demand *demand, size_t code,
                       PyObject *amount)
{
    if (PyFloat_Check(amount) || PyLong_CheckExact(amount)) {
        int overflow = 0;
        double value = PyFloat_Check(amount) ? PyFloat_AS_DOUBLE(amount)
                                             : (double)PyLong_AsLongAndOverflow(amount, &overflow);
        char buffer[SHORT_TEXT];
        const char *text = overflow ? NULL : short_decimal(value, buffer);
        if (text || isnan(value))
            return !text || set_text(catalog, demand, code, text);
    }
    Py_INCREF(amount); /* Python code may take it out of its dict */
    PyObject *string = PyObject_CallOneArg(py_imported.to_text, amount);
    Py_DECREF(amount);
    Py_ssize_t size;
    const char *text =
        string && PyUnicode_IS_ASCII(string) ? PyUnicode_AsUTF8AndSize(string, &size) : NULL;
    bool is_set = text && strlen(text) == (size_t)size &&
                  (size == 0 || set_text(catalog, demand, code, text));
    Py_XDECREF(string);
    return is_set;
}

/* Limits come in a second pass, since setting a lower side removes the upper. */
static bool set_amounts(const rbc_catalog *catalog, rbc_demand *demand, PyObject *keys,
                        PyObject *amounts)
{
    for (size_t side = 0, seen = 0; side <= (seen & IS_LIMIT); side += IS_LIMIT) {
        PyObject *key, *amount;
        for (Py_ssize_t at = 0; PyDict_Next(amounts, &at, &key, &amount);) {
            PyObject *known = PyUnicode_CheckExact(key) ? PyDict_GetItem(keys, key) : NULL;
            if (!known)
                return false;
            size_t code = PyLong_AsSize_t(known);
            seen |= code;
            if ((code & IS_LIMIT) == side && !set_amount(catalog, demand, code, amount))
                return false;
        }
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
    PY_FUNCTION(plain_keys),
    PY_FUNCTION(plain_demand),
    {"solve_again", (PyCFunction)(void (*)(void))solve_again, METH_FASTCALL, NULL},
    {0}};
