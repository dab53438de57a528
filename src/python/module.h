/* brume._core: the C API with Python's calling convention. The package beside it has the checks and the
 * conveniences, and _core.pyi the signatures. */
#pragma once

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <brume/io.h>

/* Does a call without the GIL. */
#define UNLOCKED(statement)                                                                                  \
    do {                                                                                                     \
        PyThreadState *saved = PyEval_SaveThread();                                                          \
        statement;                                                                                           \
        PyEval_RestoreThread(saved);                                                                         \
    } while (0)

/* Raises the error, if there is one. False also when a callback has raised something. */
bool succeeded(brume_status status, const brume_error *error);

/* Issues a SceneWarning that points at the package's caller. It needs no GIL, and ignores `user`. */
void warn_python(void *user, const char *message);

/* Converters for "O&". */
int to_context(PyObject *capsule, void *context);
int to_document(PyObject *capsule, void *document);

/* documents.c */
PyObject *create_context(PyObject *module, PyObject *threads);
PyObject *create_mesh(PyObject *module, PyObject *arguments);
PyObject *open_document(PyObject *module, PyObject *arguments);
PyObject *amend_document(PyObject *module, PyObject *arguments);
PyObject *summarize_document(PyObject *module, PyObject *capsule);
PyObject *draw_variation(PyObject *module, PyObject *arguments);

/* pictures.c */
PyObject *render_frame(PyObject *module, PyObject *arguments);
PyObject *fog_picture(PyObject *module, PyObject *arguments);
PyObject *unpack_depth(PyObject *module, PyObject *arguments);
PyObject *read_photo(PyObject *module, PyObject *arguments);
