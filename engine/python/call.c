#include "engine/python/binding.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

/* A busy Python thread holds on to the GIL for 5 ms, so asking more often would slow the search. */
static const double POLL_SECONDS = 0.1;

int py_to_path(PyObject *object, void *path)
{
    *(char **)path = NULL;
    return object == Py_None || PyBytes_AsStringAndSize(object, path, NULL) == 0;
}

int py_to_source(PyObject *object, void *source)
{
    py_source *out = source;
    *out = (py_source){0};
    return object == Py_None ||
           PyArg_ParseTuple(object, "O&z#O!O!", py_to_path, &out->path, &out->bytes, &out->size,
                            &PyList_Type, &out->settings, &PyList_Type, &out->tables);
}

/* A daemon thread that asks for the GIL while Python exits is ended on the spot, under the threads
 * that librbc has started for it. So neither callback asks then. */
void py_call_note(void *context, const char *note)
{
    py_call *call = context;
    if (!Py_IsInitialized())
        return;
    PyGILState_STATE state = PyGILState_Ensure();
    if (!call->notes)
        call->notes = PyList_New(0);
    if (!call->notes || !py_append(call->notes, py_text(note)))
        py_call_catch(call);
    PyGILState_Release(state);
}

static bool is_watched(const py_call *call)
{
    return call->progress && call->progress != Py_None;
}

static bool report_progress(const py_call *call, const rbc_progress *progress)
{
    if (!is_watched(call))
        return true;
    PyObject *answer = PyObject_CallFunction(
        call->progress, "dddNLL", progress->seconds, progress->cost, progress->bound,
        py_text(progress->stage), (long long)progress->done, (long long)progress->all);
    Py_XDECREF(answer);
    return answer != NULL;
}

bool py_call_poll(void *context, const rbc_progress *progress)
{
    py_call *call = context;
    if (!is_watched(call) && progress->seconds < POLL_SECONDS)
        return false;
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    double now = (double)clock.tv_sec + (double)clock.tv_nsec / 1e9;
    if (now < call->next_poll)
        return false;
    if (!Py_IsInitialized())
        return true;
    PyGILState_STATE state = PyGILState_Ensure();
    if (!call->raised[0] && (PyErr_CheckSignals() != 0 || !report_progress(call, progress)))
        py_call_catch(call);
    bool stop = call->raised[0];
    PyGILState_Release(state);
    if (!stop)
        call->next_poll = now + POLL_SECONDS;
    return stop;
}

static void make_options(py_call *call, const char *topic, PyObject *settings, rbc_options **out)
{
    if (call->status != RBC_OK || (call->status = rbc_options_new(topic, out, &call->err)))
        return;
    rbc_options_on_note(*out, py_call_note, call);
    rbc_options_on_progress(*out, py_call_poll, call);
    for (Py_ssize_t k = 0; settings && call->status == RBC_OK && k < PyList_Size(settings); k++) {
        const char *name, *value;
        if (!PyArg_ParseTuple(PyList_GetItem(settings, k), "sy", &name, &value))
            py_call_catch(call);
        else
            call->status = rbc_options_set(*out, name, value, &call->err);
    }
}

void py_call_set_options(py_call *call, const char *topic, PyObject *settings)
{
    make_options(call, topic, settings, &call->options);
}

void py_call_set_reading(py_call *call, const py_source *source)
{
    make_options(call, "read", source->settings, &call->reading);
    if (source->tables)
        py_call_add_tables(call, source->tables);
}

void py_call_open_demands(py_call *call, const rbc_catalog *catalog, const py_source *source)
{
    if (!source->settings)
        return;
    py_call_set_reading(call, source);
    PY_RUN(call, rbc_demands_read(catalog, source->path, source->bytes, source->size, call->reading,
                                  &call->demands, &call->err));
}

static void raise_failure(const py_call *call)
{
    static const char *const kinds[] = {
        [RBC_ERR_INPUT] = "input", [RBC_ERR_RANGE] = "input",       [RBC_ERR_MEMORY] = "memory",
        [RBC_ERR_IO] = "file",     [RBC_ERR_INTERNAL] = "internal", [RBC_STOPPED] = "internal"};
    PyObject *error = PyObject_CallFunction(py_imported.make_error, "sN", kinds[call->status],
                                            py_text(call->err.message));
    if (error)
        PyErr_SetObject((PyObject *)Py_TYPE(error), error);
    Py_XDECREF(error);
}

bool py_call_end(py_call *call)
{
    rbc_demands_close(call->demands);
    rbc_options_free(call->reading);
    rbc_options_free(call->options);
    if (call->notes) {
        PyObject *none = PyObject_CallOneArg(py_imported.warn, call->notes);
        if (!none)
            py_call_catch(call);
        Py_XDECREF(none);
        Py_DECREF(call->notes);
    }
    if (call->raised[0])
        PyErr_Restore(call->raised[0], call->raised[1], call->raised[2]);
    else if (call->status != RBC_OK)
        raise_failure(call);
    return !call->raised[0] && call->status == RBC_OK;
}

PyObject *py_call_end_with_report(py_call *call)
{
    PyObject *rows = py_call_end(call) ? py_report_rows(call->report) : NULL;
    rbc_report_free(call->report);
    return rows;
}

PyObject *py_call_end_with_handle(py_call *call, py_kind kind, void *object, PyObject *needs)
{
    if (py_call_end(call))
        return py_handle_new(kind, object, needs);
    py_object_free(kind, object);
    return NULL;
}

void py_call_run_out_of_memory(py_call *call)
{
    PyErr_NoMemory();
    py_call_catch(call);
}

void py_output_open(py_call *call, py_output *output)
{
    *output = (py_output){0};
    if (!(output->stream = open_memstream(&output->bytes, &output->size)))
        py_call_run_out_of_memory(call);
}

PyObject *py_output_close(py_call *call, py_output *output)
{
    bool is_closed = output->stream && fclose(output->stream) == 0;
    PyObject *bytes =
        is_closed ? PyBytes_FromStringAndSize(output->bytes, (Py_ssize_t)output->size) : NULL;
    free(output->bytes);
    if (!bytes)
        py_call_run_out_of_memory(call);
    return bytes;
}

PyObject *py_call_end_with_output(py_call *call, py_output *output)
{
    PyObject *bytes = py_output_close(call, output);
    return py_keep_if(py_call_end(call), bytes);
}
