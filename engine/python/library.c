/* Case libraries, and the curves that measure them. */
#include "engine/python/binding.h"

static PyObject *open_library(PyObject *Py_UNUSED(module), PyObject *args)
{
    py_held catalog;
    const char *path;
    int learn;
    if (!PyArg_ParseTuple(args, "O&O&p", py_to_catalog, &catalog, py_to_path, &path, &learn))
        return NULL;
    py_call call = {0};
    rbc_library *library = NULL;
    py_call_set_options(&call, "read", NULL);
    PY_RUN(&call, rbc_library_open(catalog.object, path, learn, call.options, &library, &call.err));
    return py_call_end_with_handle(&call, PY_LIBRARY, library, catalog.handle);
}

static bool stop_at_once(void *Py_UNUSED(context), const rbc_progress *Py_UNUSED(progress))
{
    return true;
}

static PyObject *save_library(PyObject *Py_UNUSED(module), PyObject *args)
{
    PyObject *handle;
    int trains;
    if (!PyArg_ParseTuple(args, "Op", &handle, &trains))
        return NULL;
    rbc_library *library = py_handle_object(handle, PY_LIBRARY);
    if (!library)
        return NULL;
    py_call call = {0};
    py_call_set_options(&call, "read", NULL);
    if (!trains && call.options)
        rbc_options_on_progress(call.options, stop_at_once, NULL);
    PY_RUN(&call, rbc_library_save(library, call.options, &call.err));
    if (call.status == RBC_STOPPED)
        call.status = RBC_OK;
    return py_call_end(&call) ? Py_NewRef(Py_None) : NULL;
}

static PyObject *build_library(PyObject *Py_UNUSED(module), PyObject *args)
{
    const char *path;
    py_held catalog;
    py_source demands;
    PyObject *settings;
    py_call call = {0};
    if (!PyArg_ParseTuple(args, "yO&O&O!O", &path, py_to_catalog, &catalog, py_to_source, &demands,
                          &PyList_Type, &settings, &call.progress))
        return NULL;
    py_call_set_options(&call, "build", settings);
    py_call_open_demands(&call, catalog.object, &demands);
    PY_RUN(&call, rbc_library_file_build(path, catalog.object, call.demands, call.options,
                                         &call.report, &call.err));
    return py_call_end_with_report(&call);
}

static PyObject *import_library(PyObject *Py_UNUSED(module), PyObject *args)
{
    const char *path;
    py_held catalog;
    py_source table;
    py_call call = {0};
    if (!PyArg_ParseTuple(args, "yO&O&O", &path, py_to_catalog, &catalog, py_to_source, &table,
                          &call.progress))
        return NULL;
    py_call_set_reading(&call, &table);
    PY_RUN(&call, rbc_library_file_import(path, catalog.object, table.path, table.bytes, table.size,
                                          call.reading, &call.report, &call.err));
    return py_call_end_with_report(&call);
}

static PyObject *refresh_library(PyObject *Py_UNUSED(module), PyObject *args)
{
    const char *path;
    py_held catalog;
    PyObject *settings;
    py_call call = {0};
    if (!PyArg_ParseTuple(args, "yO&O!O", &path, py_to_catalog, &catalog, &PyList_Type, &settings,
                          &call.progress))
        return NULL;
    py_call_set_options(&call, "refresh", settings);
    PY_RUN(&call,
           rbc_library_file_refresh(path, catalog.object, call.options, &call.report, &call.err));
    return py_call_end_with_report(&call);
}

static PyObject *prune_library(PyObject *Py_UNUSED(module), PyObject *args)
{
    const char *path;
    py_held catalog;
    Py_ssize_t size;
    py_call call = {0};
    if (!PyArg_ParseTuple(args, "yO&nO", &path, py_to_catalog, &catalog, &size, &call.progress))
        return NULL;
    py_call_set_options(&call, "read", NULL);
    PY_RUN(&call, rbc_library_file_prune(path, catalog.object, size, call.options, &call.report,
                                         &call.err));
    return py_call_end_with_report(&call);
}

static PyObject *library_info(PyObject *Py_UNUSED(module), PyObject *args)
{
    const char *path;
    py_held catalog = {0};
    if (!PyArg_ParseTuple(args, "y|O&", &path, py_to_catalog, &catalog))
        return NULL;
    py_call call = {0};
    py_call_set_options(&call, "read", NULL);
    PY_RUN(&call,
           rbc_library_file_info(path, catalog.object, call.options, &call.report, &call.err));
    return py_call_end_with_report(&call);
}

static PyObject *merge_libraries(PyObject *Py_UNUSED(module), PyObject *args)
{
    const char *path;
    PyObject *paths;
    if (!PyArg_ParseTuple(args, "yO!", &path, &PyTuple_Type, &paths))
        return NULL;
    Py_ssize_t count = PyTuple_Size(paths);
    const char **inputs = PyMem_Calloc(count + 1, sizeof *inputs);
    if (!inputs)
        return PyErr_NoMemory();
    py_call call = {0};
    for (Py_ssize_t k = 0; k < count; k++)
        if (!PyArg_Parse(PyTuple_GetItem(paths, k), "y", &inputs[k]))
            py_call_catch(&call);
    PY_RUN(&call, rbc_library_file_merge(path, inputs, count, &call.report, &call.err));
    PyMem_Free(inputs);
    return py_call_end_with_report(&call);
}

static PyObject *export_library(PyObject *Py_UNUSED(module), PyObject *args)
{
    const char *path;
    if (!PyArg_ParseTuple(args, "y", &path))
        return NULL;
    py_call call = {0};
    py_output csv;
    py_output_open(&call, &csv);
    PY_RUN(&call, rbc_library_file_export(path, csv.stream, &call.err));
    return py_call_end_with_output(&call, &csv);
}

static PyObject *measure_curve(PyObject *Py_UNUSED(module), PyObject *args)
{
    py_held catalog;
    py_source demands;
    PyObject *settings;
    const char *name;
    py_call call = {0};
    if (!PyArg_ParseTuple(args, "O&O&O!yOO", py_to_catalog, &catalog, py_to_source, &demands,
                          &PyList_Type, &settings, &name, &call.progress, &call.ranker))
        return NULL;
    py_output svg;
    rbc_report *scores = NULL, *attempts = NULL;
    py_output_open(&call, &svg);
    py_call_set_options(&call, "curve", settings);
    call.catalog = catalog.object;
    if (call.options)
        rbc_options_set_ranker(call.options, py_call_ranker(&call), &call);
    py_call_open_demands(&call, catalog.object, &demands);
    PY_RUN(&call, rbc_curve_measure(catalog.object, call.demands, call.options, name, svg.stream,
                                    &scores, &attempts, &call.err));
    py_output page;
    py_output_open(&call, &page);
    PY_RUN(&call, rbc_report_write(scores, "html", page.stream, &call.err));
    PyObject *html = py_output_close(&call, &page), *plot = py_call_end_with_output(&call, &svg);
    PyObject *parts = plot ? PyList_New(0) : NULL;
    bool ok = parts && py_append(parts, py_report_rows(scores)) &&
              py_append(parts, py_report_rows(attempts)) && PyList_Append(parts, plot) == 0 &&
              PyList_Append(parts, html) == 0;
    Py_XDECREF(plot);
    Py_XDECREF(html);
    rbc_report_free(scores);
    rbc_report_free(attempts);
    return py_keep_if(ok, parts);
}

PyMethodDef py_library_functions[] = {PY_FUNCTION(open_library),
                                      PY_FUNCTION(save_library),
                                      PY_FUNCTION(build_library),
                                      PY_FUNCTION(refresh_library),
                                      PY_FUNCTION(prune_library),
                                      PY_FUNCTION(library_info),
                                      PY_FUNCTION(merge_libraries),
                                      PY_FUNCTION(export_library),
                                      PY_FUNCTION(import_library),
                                      PY_FUNCTION(measure_curve),
                                      {0}};
