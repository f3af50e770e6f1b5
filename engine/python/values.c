/* librbc's text, numbers and reports as Python objects. */
#include "engine/python/binding.h"

#include <math.h>
#include <string.h>

py_imports py_imported;

/* A long message may have been cut inside a character, and a path may be any bytes. */
PyObject *py_text(const char *text)
{
    return text ? PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "replace")
                : Py_NewRef(Py_None);
}

PyObject *py_exact(const char *text)
{
    PyObject *type = strchr(text, '/') ? py_imported.fraction : py_imported.decimal;
    PyObject *string = py_text(text), *number = string ? PyObject_CallOneArg(type, string) : NULL;
    Py_XDECREF(string);
    return number;
}

bool py_put(PyObject *dict, const char *key, PyObject *value)
{
    bool ok = value && PyDict_SetItemString(dict, key, value) == 0;
    Py_XDECREF(value);
    return ok;
}

/* PyDict_SetItemString() interns its key, which some versions of Python never free. */
bool py_put_named(PyObject *dict, const char *name, PyObject *value)
{
    PyObject *key = value ? py_text(name) : NULL;
    bool ok = key && PyDict_SetItem(dict, key, value) == 0;
    Py_XDECREF(key);
    Py_XDECREF(value);
    return ok;
}

bool py_append(PyObject *list, PyObject *value)
{
    bool ok = value && PyList_Append(list, value) == 0;
    Py_XDECREF(value);
    return ok;
}

PyObject *py_keep_if(bool ok, PyObject *object)
{
    if (ok)
        return object;
    Py_XDECREF(object);
    return NULL;
}

static PyObject *cell(const rbc_report *report, size_t row, const char *column,
                      rbc_report_type type)
{
    const char *text = rbc_report_text(report, row, column);
    double number = rbc_report_number(report, row, column);
    if (type == RBC_REPORT_REAL && !isnan(number))
        return PyFloat_FromDouble(number);
    if (!text || type == RBC_REPORT_TEXT)
        return py_text(text);
    if (type == RBC_REPORT_INTEGER)
        return PyLong_FromString(text, NULL, 10);
    return type == RBC_REPORT_BOOLEAN ? PyBool_FromLong(number != 0) : py_exact(text);
}

static PyObject *report_row(const rbc_report *report, size_t row)
{
    PyObject *cells = PyDict_New();
    bool ok = cells;
    const char *column;
    rbc_report_type type;
    for (size_t k = 0; ok && (column = rbc_report_column(report, k, &type)); k++)
        ok = py_put(cells, column, cell(report, row, column, type));
    return py_keep_if(ok, cells);
}

PyObject *py_report_rows(const rbc_report *report)
{
    PyObject *rows = PyList_New(0);
    bool ok = rows;
    for (size_t row = 0; ok && row < rbc_report_rows(report); row++)
        ok = py_append(rows, report_row(report, row));
    return py_keep_if(ok, rows);
}
