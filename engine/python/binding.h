/* What the files of the extension module rbc._core share. It uses only librbc's public header.
 *
 * Unless a comment says otherwise, a function needs the GIL, and returns NULL or false with a
 * Python exception set. */
#ifndef RBC_ENGINE_PYTHON_BINDING_H
#define RBC_ENGINE_PYTHON_BINDING_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "engine/rbc.h"

/* Objects of the package's Python half. They last as long as the process. */
typedef struct {
    PyObject *decimal, *fraction, *to_cell, *make_error, *warn;
} py_imports;

extern py_imports py_imported;

#define PY_FUNCTION(name)               \
    {                                   \
#name, name, METH_VARARGS, NULL \
    }

extern PyMethodDef py_catalog_functions[], py_plain_functions[], py_solve_functions[],
    py_result_functions[], py_library_functions[], py_ranker_functions[];

/* handles.c: a handle is a capsule that keeps alive what its object was made from. The cycle
 * collector cannot clear a capsule, so an object is always freed before those that it needs. */

typedef enum { PY_CATALOG, PY_LIBRARY, PY_SOLVER, PY_DEMAND, PY_RESULT, PY_RANKER } py_kind;

/* Takes over `object`, also on failure. */
PyObject *py_handle_new(py_kind kind, void *object, PyObject *needs);
void py_object_free(py_kind kind, void *object); /* accepts NULL */
void *py_handle_object(PyObject *handle, py_kind kind);
PyObject *py_handle_needs(PyObject *handle); /* borrowed */
const rbc_catalog *py_catalog_of(PyObject *demand);

typedef struct {
    PyObject *handle; /* borrowed */
    void *object;
} py_held;

/* Converters for PyArg_ParseTuple(), to a py_held. */
int py_to_catalog(PyObject *handle, void *held);
int py_to_solver(PyObject *handle, void *held);
int py_to_demand(PyObject *handle, void *held);
int py_to_ranker(PyObject *handle, void *held);

/* values.c */

PyObject *py_text(const char *text);  /* None for NULL */
PyObject *py_exact(const char *text); /* a Decimal, or else a Fraction */
PyObject *py_report_rows(const rbc_report *report);

/* These take over `value`, which is NULL if making it failed. */
bool py_put(PyObject *dict, const char *key, PyObject *value);
bool py_put_named(PyObject *dict, const char *name, PyObject *value); /* for users' names */
bool py_append(PyObject *list, PyObject *value);

/* Returns `object`, or else releases it and returns NULL. */
PyObject *py_keep_if(bool ok, PyObject *object);

/* call.c: one call of librbc, which runs without the GIL. */

/* A file, or bytes that stand for it, and options for "read" with their tables in memory. */
typedef struct {
    const char *path, *bytes;
    Py_ssize_t size;
    PyObject *settings, *tables;
} py_source;

/* Converters for PyArg_ParseTuple(). Both take None, as NULL or as all zeros. */
int py_to_path(PyObject *object, void *path);
int py_to_source(PyObject *object, void *source);

/* Starts as all zeros, but for its callbacks. */
typedef struct {
    PyObject *progress;         /* borrowed; NULL or None if nobody watches */
    PyObject *reject;           /* likewise */
    PyObject *ranker;           /* likewise: from a dict of amounts to a list of numbers */
    const rbc_catalog *catalog; /* whose names those two see */
    PyObject *notes;
    PyObject *raised[3]; /* the type, value and traceback of what a callback raised */
    double next_poll;
    rbc_options *options, *reading;
    rbc_demand_stream *demands;
    rbc_report *report;
    rbc_status status;
    rbc_error err;
} py_call;

/* Runs a librbc function that returns a status, unless the call has failed already. */
#define PY_RUN(call, expression)                              \
    do {                                                      \
        if ((call)->status == RBC_OK && !(call)->raised[0]) { \
            PyThreadState *thread = PyEval_SaveThread();      \
            (call)->status = (expression);                    \
            PyEval_RestoreThread(thread);                     \
        }                                                     \
    } while (0)

/* These three leave a failure in `call`. `settings` is a list of (name, value), or NULL. */
void py_call_set_options(py_call *call, const char *topic, PyObject *settings);
void py_call_set_reading(py_call *call, const py_source *source);
void py_call_open_demands(py_call *call, const rbc_catalog *catalog, const py_source *source);

/* Takes over the exception that is set, to be raised when the call ends. */
static inline void py_call_catch(py_call *call)
{
    if (call->raised[0])
        PyErr_Clear();
    else
        PyErr_Fetch(&call->raised[0], &call->raised[1], &call->raised[2]);
}
void py_call_run_out_of_memory(py_call *call);

/* Callbacks for librbc, which take the GIL. The context is the call. */
void py_call_note(void *context, const char *note);
bool py_call_poll(void *context, const rbc_progress *progress);

/* Frees what the call holds, turns its notes into warnings, and raises its failure. */
bool py_call_end(py_call *call);
/* Likewise, and returns the rows of its report, or a handle as py_handle_new() does. */
PyObject *py_call_end_with_report(py_call *call);
PyObject *py_call_end_with_handle(py_call *call, py_kind kind, void *object, PyObject *needs);

/* What librbc writes to a stream. */
typedef struct {
    FILE *stream;
    char *bytes;
    size_t size;
} py_output;

void py_output_open(py_call *call, py_output *output);
/* Returns the bytes, or leaves a failure in `call`. */
PyObject *py_output_close(py_call *call, py_output *output);
/* Ends the call too. */
PyObject *py_call_end_with_output(py_call *call, py_output *output);

/* own_ranker.c */

/* The callback for a call that has a ranker, or else NULL. */
rbc_rank_function *py_call_ranker(const py_call *call);

/* tables.c */

/* Gives the call's options for "read" a list of tables, and leaves a failure in `call`. */
void py_call_add_tables(py_call *call, PyObject *tables);

/* Writes what repr() would in value, and five times as fast, or returns NULL. */
enum { PY_SHORT_TEXT = 32 };
const char *py_short_decimal(double value, char text[PY_SHORT_TEXT]);

/* solve.c */

PyObject *py_demand_new(const py_held *catalog);
/* Ends the call. `handle` is that of a demand. */
rbc_result *py_solve(py_call *call, rbc_solver *solver, PyObject *handle, int threads);

/* results.c */

bool py_results_init(void);

/* The keywords of a Result, for each rank. */
PyObject *py_result_ranks(const rbc_catalog *catalog, const rbc_demand *demand,
                          const rbc_result *result);
/* The pair of those and a handle for balances(). Takes over `result`; `demand` is a handle. */
PyObject *py_answer(PyObject *demand, rbc_result *result);
/* Likewise, but makes the Result of the first rank. */
PyObject *py_result_new(PyTypeObject *type, PyObject *demand, rbc_result *result);

#endif
