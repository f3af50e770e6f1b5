/* The module rbc._core. rbc/_core.pyi declares its functions. */
#include "engine/python/binding.h"

static PyObject *list_options(PyObject *Py_UNUSED(module), PyObject *args)
{
    const char *topic;
    if (!PyArg_ParseTuple(args, "s", &topic))
        return NULL;
    py_call call = {0};
    call.status = rbc_options_list(topic, &call.report, &call.err);
    return py_call_end_with_report(&call);
}

static PyMethodDef functions[] = {PY_FUNCTION(list_options), {0}};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "rbc._core", .m_size = -1,
                                 .m_methods = functions};

static bool import(const char *module_name, const char *name, PyObject **out)
{
    PyObject *module = PyImport_ImportModule(module_name);
    *out = module ? PyObject_GetAttrString(module, name) : NULL;
    Py_XDECREF(module);
    return *out;
}

PyMODINIT_FUNC PyInit__core(void);

PyMODINIT_FUNC PyInit__core(void)
{
    PyObject *module = PyModule_Create(&definition);
    bool ok = module && py_results_init() && import("decimal", "Decimal", &py_imported.decimal) &&
              import("fractions", "Fraction", &py_imported.fraction) &&
              import("rbc._values", "to_cell", &py_imported.to_cell) &&
              import("rbc._messages", "make_error", &py_imported.make_error) &&
              import("rbc._messages", "warn", &py_imported.warn) &&
              PyModule_AddStringConstant(module, "version", rbc_version()) == 0 &&
              PyModule_AddFunctions(module, py_catalog_functions) == 0 &&
              PyModule_AddFunctions(module, py_plain_functions) == 0 &&
              PyModule_AddFunctions(module, py_solve_functions) == 0 &&
              PyModule_AddFunctions(module, py_result_functions) == 0 &&
              PyModule_AddFunctions(module, py_library_functions) == 0 &&
              PyModule_AddFunctions(module, py_ranker_functions) == 0;
    return py_keep_if(ok, module);
}
