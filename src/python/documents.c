/* The library's objects, each in a capsule. A capsule's context is whatever must outlive it. */
#include "python/module.h"

#include "core/memory.h"

static const char CONTEXT[] = "brume.context", MESH[] = "brume.mesh", DOCUMENT[] = "brume.document";

static void destroy(void *pointer, const char *kind) {
    if (kind == CONTEXT)
        brume_context_destroy(pointer);
    else if (kind == MESH)
        brume_mesh_destroy(pointer);
    else
        brume_document_destroy(pointer);
}

static void destroy_capsule(PyObject *capsule) {
    const char *kind = PyCapsule_GetName(capsule);
    destroy(PyCapsule_GetPointer(capsule, kind), kind);
    Py_XDECREF((PyObject *)PyCapsule_GetContext(capsule));
}

/* The outcome of a create function. `borrowed` may be NULL. */
static PyObject *wrap(brume_status status, const brume_error *error, void *made, const char *kind,
                      PyObject *borrowed) {
    PyObject *capsule = succeeded(status, error) ? PyCapsule_New(made, kind, destroy_capsule) : NULL;
    if (!capsule) {
        destroy(made, kind);
        return NULL;
    }
    Py_XINCREF(borrowed);
    PyCapsule_SetContext(capsule, borrowed);
    return capsule;
}

int to_context(PyObject *capsule, void *context) {
    return (*(brume_context **)context = PyCapsule_GetPointer(capsule, CONTEXT)) != NULL;
}

int to_document(PyObject *capsule, void *document) {
    return (*(const brume_document **)document = PyCapsule_GetPointer(capsule, DOCUMENT)) != NULL;
}

static int to_mesh(PyObject *capsule, void *mesh) {
    return (*(const brume_mesh **)mesh = PyCapsule_GetPointer(capsule, MESH)) != NULL;
}

PyObject *create_context(PyObject *Py_UNUSED(module), PyObject *threads) {
    brume_context_options options = brume_context_defaults();
    if (threads != Py_None && !PyArg_Parse(threads, "i", &options.threads))
        return NULL;
    brume_context *context = NULL;
    brume_error error;
    const brume_status status = brume_context_create(&options, &context, &error);
    return wrap(status, &error, context, CONTEXT, NULL);
}

static brume_attribute attribute(const Py_buffer *table) {
    return (brume_attribute){table->buf, table->buf ? (size_t)table->strides[0] : 0};
}

/* Mesh.__init__ has checked the tables' types and sizes. */
static PyObject *mesh_from(const Py_buffer *positions, const Py_buffer *faces, const Py_buffer *normals,
                           const Py_buffer *colors, const Py_buffer *uvs) {
    brume_mesh_options options = brume_mesh_defaults();
    options.vertex_count = positions->shape ? (size_t)positions->shape[0] : 0;
    options.triangle_count = faces->shape ? (size_t)faces->shape[0] : options.vertex_count / 3;
    options.indices = faces->buf;
    options.positions = attribute(positions);
    options.normals = attribute(normals);
    options.colors = attribute(colors);
    options.uvs[0] = attribute(uvs);
    brume_mesh *mesh = NULL;
    brume_error error;
    brume_status status;
    UNLOCKED(status = brume_mesh_create(&options, &mesh, &error));
    return wrap(status, &error, mesh, MESH, NULL);
}

PyObject *create_mesh(PyObject *Py_UNUSED(module), PyObject *arguments) {
    Py_buffer tables[5] = {0};
    bool usable = true;
    for (size_t i = 0; usable && i < COUNT_OF(tables); i++) {
        PyObject *array = PyTuple_GetItem(arguments, (Py_ssize_t)i);
        usable = array == Py_None || (array && PyObject_GetBuffer(array, &tables[i], PyBUF_STRIDES) == 0);
    }
    PyObject *mesh = usable ? mesh_from(&tables[0], &tables[1], &tables[2], &tables[3], &tables[4]) : NULL;
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        PyBuffer_Release(&tables[i]);
    return mesh;
}

/* These two borrow from the tuple. Release each list with PyMem_Free, whether an error is set or not. */
static const char **list_texts(PyObject *tuple) {
    const char **texts = PyMem_Calloc((size_t)PyTuple_GET_SIZE(tuple), sizeof *texts);
    if (!texts)
        PyErr_NoMemory();
    for (Py_ssize_t i = 0; texts && !PyErr_Occurred() && i < PyTuple_GET_SIZE(tuple); i++)
        PyArg_Parse(PyTuple_GET_ITEM(tuple, i), "s", &texts[i]);
    return texts;
}

static brume_named_mesh *list_meshes(PyObject *tuple) {
    brume_named_mesh *meshes = PyMem_Calloc((size_t)PyTuple_GET_SIZE(tuple), sizeof *meshes);
    if (!meshes)
        PyErr_NoMemory();
    for (Py_ssize_t i = 0; meshes && !PyErr_Occurred() && i < PyTuple_GET_SIZE(tuple); i++)
        PyArg_Parse(PyTuple_GET_ITEM(tuple, i), "(sO&)", &meshes[i].name, to_mesh, &meshes[i].mesh);
    return meshes;
}

PyObject *open_document(PyObject *Py_UNUSED(module), PyObject *arguments) {
    brume_document_options options = brume_document_defaults();
    brume_context *context;
    PyObject *path, *overrides, *meshes, *previous;
    int allow_outside_paths;
    if (!PyArg_ParseTuple(arguments, "O&OzO!O!Oiip", to_context, &context, &path, &options.text,
                          &PyTuple_Type, &overrides, &PyTuple_Type, &meshes, &previous, &options.purpose,
                          &options.input, &allow_outside_paths) ||
        (path != Py_None && !PyArg_Parse(path, "y", &options.path)) ||
        (previous != Py_None && !to_document(previous, &options.previous)))
        return NULL;
    options.allow_outside_paths = allow_outside_paths;
    options.studio = true;
    options.warn = warn_python;
    options.overrides = list_texts(overrides);
    options.override_count = (size_t)PyTuple_GET_SIZE(overrides);
    options.meshes = list_meshes(meshes);
    options.mesh_count = (size_t)PyTuple_GET_SIZE(meshes);
    brume_document *document = NULL;
    brume_error error;
    brume_status status = BRUME_OK;
    if (!PyErr_Occurred())
        UNLOCKED(status = brume_document_open(context, &options, &document, &error));
    PyMem_Free((void *)options.overrides);
    PyMem_Free((void *)options.meshes);
    return wrap(status, &error, document, DOCUMENT, meshes);
}

PyObject *amend_document(PyObject *Py_UNUSED(module), PyObject *arguments) {
    brume_context *context;
    const brume_document *base;
    PyObject *overrides;
    if (!PyArg_ParseTuple(arguments, "O&O&O!", to_context, &context, to_document, &base, &PyTuple_Type,
                          &overrides))
        return NULL;
    const char **texts = list_texts(overrides);
    const size_t count = (size_t)PyTuple_GET_SIZE(overrides);
    brume_document *document = NULL;
    brume_error error;
    brume_status status = BRUME_OK;
    if (!PyErr_Occurred())
        UNLOCKED(status = brume_document_amend(context, base, texts, count, &document, &error));
    PyMem_Free(texts);
    return wrap(status, &error, document, DOCUMENT, PyTuple_GET_ITEM(arguments, 1));
}

PyObject *summarize_document(PyObject *Py_UNUSED(module), PyObject *capsule) {
    const brume_document *document;
    if (!to_document(capsule, &document))
        return NULL;
    const brume_document_summary summary = brume_document_summarize(document);
    const brume_view view = brume_document_view(document, 0, summary.width, summary.height);
    return Py_BuildValue("iiiN", summary.width, summary.height, summary.frame_count,
                         PyBool_FromLong(view.transparent));
}

PyObject *draw_variation(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const char *variation, *name;
    unsigned long long seed;
    int32_t copy;
    char *override = NULL;
    brume_error error;
    if (!PyArg_ParseTuple(arguments, "sKyi", &variation, &seed, &name, &copy) ||
        !succeeded(brume_vary(variation, seed, name, copy, &override, &error), &error))
        return NULL;
    PyObject *text = PyUnicode_FromString(override);
    free(override);
    return text;
}
