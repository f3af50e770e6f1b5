/* Python's tables as typed cells for librbc's readers. */
#include "engine/python/binding.h"

#include <math.h>

/* No two decimals of up to 15 digits round to the same double, so one that rounds to `value` is the
 * shortest that does. */
const char *py_short_decimal(double value, char text[PY_SHORT_TEXT])
{
    enum { PLACES = 6 };
    const double unit = 1e6, size = fabs(value);
    if (!(size < 1e15 / unit))
        return NULL;
    int64_t digits = (int64_t)(size * unit + 0.5);
    if ((double)digits / unit != size)
        return NULL;
    int places = PLACES;
    for (; places > 0 && digits % 10 == 0; places--)
        digits /= 10;
    char *start = text + PY_SHORT_TEXT;
    *--start = '\0';
    for (int place = -places; digits > 0 || place <= 0; place++, digits /= 10) {
        if (place == 0 && places > 0)
            *--start = '.';
        *--start = (char)('0' + digits % 10);
    }
    if (value < 0)
        *--start = '-';
    return start;
}

typedef struct {
    py_call *call;
    PyObject *columns; /* a list of lists of one length */
    PyObject *cell;    /* what the last text belongs to */
    char digits[PY_SHORT_TEXT];
} table;

/* Python's own numbers take the short way, and any other value goes through to_cell(). */
static const char *cell_of(void *context, size_t row, size_t column, rbc_cell_type *type)
{
    table *t = context;
    PyObject *values = PyList_GET_ITEM(t->columns, column);
    if (t->call->raised[0] || row >= (size_t)PyList_GET_SIZE(values))
        return NULL;
    PyObject *value = PyList_GET_ITEM(values, row);
    const char *text = NULL;
    *type = RBC_TYPE_EXACT;
    if (value == Py_None || (PyFloat_CheckExact(value) && isnan(PyFloat_AS_DOUBLE(value))))
        return NULL;
    if (PyFloat_CheckExact(value)) {
        text = py_short_decimal(PyFloat_AS_DOUBLE(value), t->digits);
    } else if (PyLong_CheckExact(value)) {
        int overflow;
        double whole = (double)PyLong_AsLongAndOverflow(value, &overflow);
        text = overflow ? NULL : py_short_decimal(whole, t->digits);
    }
    if (text)
        return text;
    int kind;
    Py_XSETREF(t->cell, PyObject_CallOneArg(py_imported.to_cell, value));
    if (!t->cell || !PyArg_ParseTuple(t->cell, "iy", &kind, &text)) {
        py_call_catch(t->call);
        return NULL;
    }
    *type = kind;
    return text;
}

static bool are_lists(PyObject *columns)
{
    for (Py_ssize_t k = 0; k < PyList_GET_SIZE(columns); k++) {
        if (!PyList_CheckExact(PyList_GET_ITEM(columns, k))) {
            PyErr_SetString(PyExc_TypeError, "a column must be a list");
            return false;
        }
    }
    return true;
}

void py_call_add_tables(py_call *call, PyObject *tables)
{
    for (Py_ssize_t k = 0; call->status == RBC_OK && k < PyList_GET_SIZE(tables); k++) {
        table t = {.call = call};
        const char *name;
        Py_ssize_t index_columns;
        if (!PyArg_ParseTuple(PyList_GET_ITEM(tables, k), "yO!n", &name, &PyList_Type, &t.columns,
                              &index_columns) ||
            !are_lists(t.columns)) {
            py_call_catch(call);
            return;
        }
        size_t columns = PyList_GET_SIZE(t.columns);
        rbc_memory_table cells = {
            .rows = columns > 0 ? PyList_GET_SIZE(PyList_GET_ITEM(t.columns, 0)) : 1,
            .columns = columns,
            .index_columns = index_columns,
            .cell = cell_of,
            .context = &t};
        call->status = rbc_options_add_table(call->reading, name, &cells, &call->err);
        Py_XDECREF(t.cell);
    }
}
