/* The label rankers. */
#include "engine/python/binding.h"

typedef struct {
    const double *values;
    Py_ssize_t rows, columns;
} matrix;

/* Takes (bytes, rows, columns). The contents of a bytes object are aligned for doubles. */
static int to_matrix(PyObject *object, void *out)
{
    matrix *m = out;
    const char *bytes;
    Py_ssize_t size;
    if (!PyArg_ParseTuple(object, "y#nn", &bytes, &size, &m->rows, &m->columns))
        return false;
    m->values = (const double *)bytes;
    return true;
}

static PyObject *fit_ranker(PyObject *Py_UNUSED(module), PyObject *args)
{
    matrix features, positions;
    PyObject *settings;
    py_call call = {0};
    if (!PyArg_ParseTuple(args, "O&O&O!O", to_matrix, &features, to_matrix, &positions,
                          &PyList_Type, &settings, &call.progress))
        return NULL;
    rbc_label_ranker *ranker = NULL;
    py_call_set_options(&call, "rank", settings);
    PY_RUN(&call,
           rbc_label_ranker_fit(features.values, positions.values, features.rows, features.columns,
                                positions.columns, call.options, &ranker, &call.err));
    return py_call_end_with_handle(&call, PY_RANKER, ranker, NULL);
}

static PyObject *predict_positions(PyObject *Py_UNUSED(module), PyObject *args)
{
    py_held ranker;
    matrix features;
    Py_ssize_t labels;
    if (!PyArg_ParseTuple(args, "O&O&n", py_to_ranker, &ranker, to_matrix, &features, &labels))
        return NULL;
    PyObject *bytes =
        PyBytes_FromStringAndSize(NULL, features.rows * labels * (Py_ssize_t)sizeof(double));
    if (!bytes)
        return NULL;
    double *positions = (double *)PyBytes_AsString(bytes);
    py_call call = {0};
    py_call_set_options(&call, "rank", NULL);
    PY_RUN(&call, rbc_label_ranker_predict(ranker.object, features.values, positions, features.rows,
                                           features.columns, labels, call.options, &call.err));
    return py_keep_if(py_call_end(&call), bytes);
}

static PyObject *score_ranker(PyObject *Py_UNUSED(module), PyObject *args)
{
    py_held ranker;
    matrix features, positions;
    if (!PyArg_ParseTuple(args, "O&O&O&", py_to_ranker, &ranker, to_matrix, &features, to_matrix,
                          &positions))
        return NULL;
    py_call call = {0};
    double kendall = 0;
    py_call_set_options(&call, "rank", NULL);
    PY_RUN(&call, rbc_label_ranker_score(ranker.object, features.values, positions.values,
                                         features.rows, features.columns, positions.columns,
                                         call.options, &kendall, &call.err));
    return py_call_end(&call) ? PyFloat_FromDouble(kendall) : NULL;
}

static PyObject *tuned_options(PyObject *Py_UNUSED(module), PyObject *args)
{
    py_held ranker;
    if (!PyArg_ParseTuple(args, "O&", py_to_ranker, &ranker))
        return NULL;
    PyObject *dict = PyDict_New();
    bool ok = dict;
    const char *name, *value;
    for (size_t k = 0; ok && (name = rbc_label_ranker_tuned(ranker.object, k, &value)); k++)
        ok = py_put(dict, name, py_text(value));
    return py_keep_if(ok, dict);
}

PyMethodDef py_ranker_functions[] = {PY_FUNCTION(fit_ranker),
                                     PY_FUNCTION(predict_positions),
                                     PY_FUNCTION(score_ranker),
                                     PY_FUNCTION(tuned_options),
                                     {0}};
