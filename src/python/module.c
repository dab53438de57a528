#include "python/module.h"

static PyObject *base_error, *input_error, *file_error;

/* A message may quote a file's bytes, which need not be UTF-8. */
static PyObject *decode(const char *message) {
    return PyUnicode_DecodeUTF8(message, (Py_ssize_t)strlen(message), "backslashreplace");
}

static PyObject *exception_for(brume_status status) {
    switch (status) {
    case BRUME_ERROR_MEMORY: return PyExc_MemoryError;
    case BRUME_ERROR_IO: return file_error;
    case BRUME_ERROR_THREAD: return base_error;
    default: return input_error;
    }
}

bool succeeded(brume_status status, const brume_error *error) {
    PyObject *message = status == BRUME_OK || PyErr_Occurred() ? NULL : decode(error->message);
    if (message)
        PyErr_SetObject(exception_for(status), message);
    Py_XDECREF(message);
    return !PyErr_Occurred();
}

void warn_python(void *Py_UNUSED(user), const char *message) {
    const PyGILState_STATE state = PyGILState_Ensure();
    PyObject *text = PyErr_Occurred() ? NULL : decode(message);
    PyObject *module = text ? PyImport_ImportModule("brume._document") : NULL;
    if (module)
        Py_XDECREF(PyObject_CallMethod(module, "warn", "O", text));
    Py_XDECREF(module);
    Py_XDECREF(text);
    PyGILState_Release(state);
}

static PyMethodDef functions[] = {
    {"context", create_context, METH_O, NULL},
    {"mesh", create_mesh, METH_VARARGS, NULL},
    {"open", open_document, METH_VARARGS, NULL},
    {"amend", amend_document, METH_VARARGS, NULL},
    {"summarize", summarize_document, METH_O, NULL},
    {"vary", draw_variation, METH_VARARGS, NULL},
    {"render", render_frame, METH_VARARGS, NULL},
    {"fog", fog_picture, METH_VARARGS, NULL},
    {"unpack", unpack_depth, METH_VARARGS, NULL},
    {"read", read_photo, METH_VARARGS, NULL},
    {0},
};

/* `other_base` may be NULL. The class lives as long as the process. */
static PyObject *add_class(PyObject *module, const char *name, const char *about, PyObject *base,
                           PyObject *other_base) {
    PyObject *bases = PyErr_Occurred() ? NULL : PyTuple_Pack(other_base ? 2 : 1, base, other_base);
    PyObject *class = bases ? PyErr_NewExceptionWithDoc(name, about, bases, NULL) : NULL;
    Py_XDECREF(bases);
    if (class)
        PyObject_SetAttrString(module, strchr(name, '.') + 1, class);
    return class;
}

PyMODINIT_FUNC PyInit__core(void);
PyMODINIT_FUNC PyInit__core(void) {
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "brume._core", .m_size = -1,
                                     .m_methods = functions};
    PyObject *module = PyModule_Create(&definition);
    if (!module)
        return NULL;
    PyModule_AddStringConstant(module, "__version__", brume_version());
    base_error =
        add_class(module, "brume.Error", "A failure, with the library's message.", PyExc_Exception, NULL);
    input_error = add_class(module, "brume.InputError", "An argument or a file is wrong, or past a limit.",
                            base_error, PyExc_ValueError);
    file_error = add_class(module, "brume.FileError", "A file cannot be read.", base_error, PyExc_OSError);
    add_class(module, "brume.SceneWarning", "A fault in a scene that does not stop the work.",
              PyExc_UserWarning, NULL);
    if (PyErr_Occurred())
        Py_CLEAR(module);
    return module;
}
