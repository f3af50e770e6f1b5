/* Reading, writing and looking into catalogues. */
#include "engine/python/binding.h"

#include <inttypes.h>
#include <math.h>

static PyObject *read_catalog(PyObject *Py_UNUSED(module), PyObject *args)
{
    py_source source;
    if (!PyArg_ParseTuple(args, "O&", py_to_source, &source))
        return NULL;
    py_call call = {0};
    rbc_catalog *catalog = NULL;
    py_call_set_reading(&call, &source);
    PY_RUN(&call, rbc_catalog_read(source.path, source.bytes, source.size, call.reading, &catalog,
                                   &call.err));
    return py_call_end_with_handle(&call, PY_CATALOG, catalog, NULL);
}

static PyObject *read_items(PyObject *Py_UNUSED(module), PyObject *args)
{
    py_held base;
    py_source source;
    if (!PyArg_ParseTuple(args, "O&O&", py_to_catalog, &base, py_to_source, &source))
        return NULL;
    py_call call = {0};
    rbc_catalog *catalog = NULL;
    py_call_set_reading(&call, &source);
    PY_RUN(&call, rbc_catalog_read_items(base.object, source.path, source.bytes, source.size,
                                         call.reading, &catalog, &call.err));
    return py_call_end_with_handle(&call, PY_CATALOG, catalog, NULL);
}

static PyObject *write_catalog(PyObject *Py_UNUSED(module), PyObject *args)
{
    py_held catalog;
    py_source demands;
    const char *path;
    PyObject *settings;
    if (!PyArg_ParseTuple(args, "O&O&yO!", py_to_catalog, &catalog, py_to_source, &demands, &path,
                          &PyList_Type, &settings))
        return NULL;
    py_call call = {0};
    py_call_set_options(&call, "write", settings);
    py_call_open_demands(&call, catalog.object, &demands);
    PY_RUN(&call, rbc_catalog_write(catalog.object, call.demands, path, call.options, &call.err));
    return py_call_end(&call) ? Py_NewRef(Py_None) : NULL;
}

static PyObject *serialize(PyObject *Py_UNUSED(module), PyObject *args)
{
    py_held catalog;
    if (!PyArg_ParseTuple(args, "O&", py_to_catalog, &catalog))
        return NULL;
    py_call call = {0};
    py_output output;
    py_output_open(&call, &output);
    PY_RUN(&call, rbc_catalog_serialize(catalog.object, output.stream, &call.err));
    return py_call_end_with_output(&call, &output);
}

static PyObject *deserialize(PyObject *Py_UNUSED(module), PyObject *args)
{
    const char *bytes;
    Py_ssize_t size;
    if (!PyArg_ParseTuple(args, "y#", &bytes, &size))
        return NULL;
    py_call call = {0};
    rbc_catalog *catalog = NULL;
    PY_RUN(&call, rbc_catalog_deserialize(bytes, size, &catalog, &call.err));
    return py_call_end_with_handle(&call, PY_CATALOG, catalog, NULL);
}

static PyObject *list_names(const rbc_catalog *catalog,
                            const char *(*name_of)(const rbc_catalog *, size_t), bool items_only)
{
    PyObject *list = PyList_New(0);
    bool ok = list;
    for (size_t k = 0; ok && name_of(catalog, k); k++)
        if (!items_only || rbc_resource_is_item(catalog, k))
            ok = py_append(list, py_text(name_of(catalog, k)));
    return py_keep_if(ok, list);
}

/* Of the components, of the resources, and of those resources that are items. */
static PyObject *names(PyObject *Py_UNUSED(module), PyObject *args)
{
    py_held catalog;
    if (!PyArg_ParseTuple(args, "O&", py_to_catalog, &catalog))
        return NULL;
    PyObject *components = list_names(catalog.object, rbc_component_name, false);
    PyObject *resources = components ? list_names(catalog.object, rbc_resource_name, false) : NULL;
    return Py_BuildValue("NNN", components, resources,
                         resources ? list_names(catalog.object, rbc_resource_name, true) : NULL);
}

/* Such as "12.5%". */
static PyObject *percentage(const char *share)
{
    PyObject *exact = py_exact(share);
    PyObject *percent = exact ? PyObject_CallMethod(exact, "__mul__", "i", 100) : NULL;
    PyObject *text = percent ? PyUnicode_FromFormat("%S%%", percent) : NULL;
    Py_XDECREF(exact);
    Py_XDECREF(percent);
    return text;
}

static bool put_terms(PyObject *row, const rbc_catalog *catalog, size_t component)
{
    static const struct {
        const char *name;
        double idle_up_to; /* a value up to this is no rule */
    } terms[] = {{"price", -INFINITY}, {"min", 0},       {"max", -INFINITY}, {"setup", 0},
                 {"pack", 1},          {"min_order", 1}, {"own", 0}};
    bool ok = true;
    rbc_value value;
    for (size_t k = 0; ok && k < Py_ARRAY_LENGTH(terms); k++)
        if (rbc_component_term(catalog, component, terms[k].name, &value) &&
            value.value > terms[k].idle_up_to)
            ok = py_put(row, terms[k].name, py_exact(value.text));
    if (ok && rbc_component_term(catalog, component, "divisible", &value) && value.value > 0) {
        ok = py_put(row, "divisible", Py_NewRef(Py_True));
        if (ok && rbc_component_term(catalog, component, "min_order", &value) && value.value > 0)
            ok = py_put(row, "min_order", py_exact(value.text));
    }
    if (ok && rbc_component_term(catalog, component, "min_share", &value) && value.value > 0)
        ok = py_put(row, "min", percentage(value.text));
    if (ok && rbc_component_term(catalog, component, "max_share", &value) && value.value < 1)
        ok = py_put(row, "max", percentage(value.text));
    int64_t from;
    for (size_t k = 0; ok && rbc_component_break(catalog, component, k, &from, &value); k++) {
        char heading[32];
        snprintf(heading, sizeof heading, "price@%" PRId64, from);
        ok = py_put_named(row, heading, py_exact(value.text));
    }
    return ok;
}

static bool put_links(PyObject *row, const rbc_catalog *catalog, size_t component, const char *rule)
{
    size_t other;
    if (!rbc_component_link(catalog, component, rule, 0, &other))
        return true;
    PyObject *list = PyList_New(0);
    bool ok = list;
    for (size_t k = 0; ok && rbc_component_link(catalog, component, rule, k, &other); k++)
        ok = py_append(list, py_text(rbc_component_name(catalog, other)));
    return py_put(row, rule, py_keep_if(ok, list));
}

/* The component's row of a catalogue table. */
static PyObject *component_row(PyObject *Py_UNUSED(module), PyObject *args)
{
    py_held held;
    Py_ssize_t component;
    if (!PyArg_ParseTuple(args, "O&n", py_to_catalog, &held, &component))
        return NULL;
    const rbc_catalog *catalog = held.object;
    PyObject *row = PyDict_New();
    bool ok = row && py_put(row, "name", py_text(rbc_component_name(catalog, component))) &&
              put_terms(row, catalog, component) &&
              put_links(row, catalog, component, "requires") &&
              put_links(row, catalog, component, "excludes");
    size_t resource;
    rbc_value amount;
    for (size_t k = 0; ok && rbc_component_amount(catalog, component, k, &resource, &amount); k++)
        ok = py_put_named(row, rbc_resource_name(catalog, resource),
                          rbc_resource_is_percentage(catalog, resource)
                              ? PyUnicode_FromFormat("%s%%", amount.text)
                              : py_exact(amount.text));
    const char *heading, *text;
    for (size_t k = 0; ok && (text = rbc_component_text(catalog, component, k, &heading)); k++)
        ok = py_put_named(row, heading, py_text(text));
    return py_keep_if(ok, row);
}

PyMethodDef py_catalog_functions[] = {PY_FUNCTION(read_catalog),  PY_FUNCTION(read_items),
                                      PY_FUNCTION(write_catalog), PY_FUNCTION(serialize),
                                      PY_FUNCTION(deserialize),   PY_FUNCTION(names),
                                      PY_FUNCTION(component_row), {0}};
