/* The calls that read and fill arrays. */
#include "python/module.h"

#include "core/memory.h"

/* An array, held while the GIL is released. None is an absent image. */
typedef struct picture {
    Py_buffer buffer;
    brume_image image;
} picture;

static bool describe(const Py_buffer *array, brume_image *image) {
    static const struct {
        char type;
        Py_ssize_t channels;
        brume_format format;
    } formats[] = {{'B', 3, BRUME_FORMAT_RGB8},       {'B', 4, BRUME_FORMAT_RGBA8},
                   {'f', 1, BRUME_FORMAT_FLOAT},      {'f', 3, BRUME_FORMAT_RGB_FLOAT},
                   {'f', 4, BRUME_FORMAT_RGBA_FLOAT}, {'I', 1, BRUME_FORMAT_UINT32}};
    if (array->ndim != 2 && array->ndim != 3)
        return false;
    const Py_ssize_t channels = array->ndim == 3 ? array->shape[2] : 1;
    const char *type = array->format + strspn(array->format, "@=<");
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (formats[i].type == *type && formats[i].channels == channels) {
            *image = brume_image_packed(array->buf, (int32_t)Py_MIN(array->shape[1], INT32_MAX),
                                        (int32_t)Py_MIN(array->shape[0], INT32_MAX), formats[i].format);
            if (image->height > 1)
                image->stride = array->strides[0];
            return true;
        }
    }
    return false;
}

/* For an array whose rows are packed. If a later argument fails, Python calls it again with no object. */
static int convert(PyObject *array, picture *to, int flags) {
    if (!array) {
        PyBuffer_Release(&to->buffer);
        return 0;
    }
    *to = (picture){0};
    if (array == Py_None)
        return 1;
    if (PyObject_GetBuffer(array, &to->buffer, flags) != 0)
        return 0;
    if (describe(&to->buffer, &to->image))
        return Py_CLEANUP_SUPPORTED;
    PyBuffer_Release(&to->buffer);
    PyErr_SetString(PyExc_ValueError, "the array's channels are not those of any pixel format");
    return 0;
}

static int to_input(PyObject *array, void *to) {
    return convert(array, to, PyBUF_RECORDS_RO);
}

static int to_output(PyObject *array, void *to) {
    return convert(array, to, PyBUF_RECORDS);
}

static bool finish(brume_status status, const brume_error *error, picture *const *pictures) {
    for (; *pictures; pictures++)
        PyBuffer_Release(&(*pictures)->buffer);
    return succeeded(status, error);
}

/* Lets Ctrl-C end a frame of many passes. */
static bool is_undisturbed(void *Py_UNUSED(user), int32_t Py_UNUSED(done), int32_t Py_UNUSED(passes)) {
    const PyGILState_STATE state = PyGILState_Ensure();
    const bool undisturbed = !PyErr_Occurred() && PyErr_CheckSignals() == 0;
    PyGILState_Release(state);
    return undisturbed;
}

static brume_status render(brume_context *context, const brume_document *document, int32_t index,
                           const brume_target *target, brume_error *error) {
    const brume_document_summary summary = brume_document_summarize(document);
    brume_frame frame;
    brume_status status =
        brume_document_frame(context, document, index, summary.width, summary.height, &frame, error);
    if (status == BRUME_OK)
        status = brume_render(context, frame.scene, &frame.view, target, error);
    brume_frame_release(&frame);
    return status;
}

PyObject *render_frame(PyObject *Py_UNUSED(module), PyObject *arguments) {
    brume_context *context;
    const brume_document *document;
    int32_t index;
    picture color, depth, ids, normals;
    if (!PyArg_ParseTuple(arguments, "O&O&iO&O&O&O&", to_context, &context, to_document, &document, &index,
                          to_output, &color, to_output, &depth, to_output, &ids, to_output, &normals))
        return NULL;
    brume_output outputs[2];
    brume_target target = brume_target_defaults();
    target.color = color.image;
    target.depth = depth.image;
    target.outputs = outputs;
    if (ids.image.pixels)
        outputs[target.output_count++] = (brume_output){.type = BRUME_OUTPUT_IDS, .image = ids.image};
    if (normals.image.pixels)
        outputs[target.output_count++] = (brume_output){.type = BRUME_OUTPUT_NORMALS, .image = normals.image};
    target.progress = is_undisturbed;
    brume_error error;
    brume_status status;
    UNLOCKED(status = render(context, document, index, &target, &error));
    return finish(status, &error, (picture *[]){&color, &depth, &ids, &normals, NULL}) ? Py_BuildValue("")
                                                                                       : NULL;
}

static brume_status fog(brume_context *context, const brume_document *document, int32_t index,
                        brume_fog_pass *pass, brume_error *error) {
    const brume_view view = brume_document_view(document, index, pass->color.width, pass->color.height);
    const brume_fog *parts = &view.fog;
    if (!parts->distance.enabled && !parts->height.enabled && !parts->atmosphere.enabled &&
        !view.volume_count)
        warn_python(NULL, "no fog is set; give a scene such as {'fog': {'atmosphere': {'visibility': 150}}}");
    pass->lights = brume_document_lights(document, &pass->light_count);
    return brume_fog_image(context, &view, pass, error);
}

PyObject *fog_picture(PyObject *Py_UNUSED(module), PyObject *arguments) {
    brume_context *context;
    const brume_document *document;
    int32_t index;
    picture color, depth, output, shares;
    int wants_airlight;
    brume_fog_pass pass = brume_fog_pass_defaults();
    if (!PyArg_ParseTuple(arguments, "O&O&iO&O&O&O&pifii(ff)", to_context, &context, to_document, &document,
                          &index, to_input, &color, to_input, &depth, to_output, &output, to_output, &shares,
                          &wants_airlight, &pass.depth_kind, &pass.depth_scale, &pass.zero, &pass.edges,
                          &pass.depth_range[0], &pass.depth_range[1]))
        return NULL;
    float airlight[3] = {0};
    pass.color = color.image;
    pass.depth = depth.image;
    pass.output = output.image;
    pass.transmittance = shares.image;
    pass.airlight = wants_airlight ? airlight : NULL;
    brume_error error;
    brume_status status;
    UNLOCKED(status = fog(context, document, index, &pass, &error));
    if (!finish(status, &error, (picture *[]){&color, &depth, &output, &shares, NULL}))
        return NULL;
    return Py_BuildValue("fff", airlight[0], airlight[1], airlight[2]);
}

PyObject *unpack_depth(PyObject *Py_UNUSED(module), PyObject *arguments) {
    picture packed, depth;
    brume_depth_packing packing;
    if (!PyArg_ParseTuple(arguments, "O&iO&", to_input, &packed, &packing, to_output, &depth))
        return NULL;
    brume_error error;
    brume_status status;
    UNLOCKED(status = brume_depth_unpack(&packed.image, packing, &depth.image, &error));
    return finish(status, &error, (picture *[]){&packed, &depth, NULL}) ? Py_BuildValue("") : NULL;
}

/* A copy of a packed image, as (bytes, (height, width), bytes in a pixel). */
static PyObject *copy_image(const brume_image *image) {
    return Py_BuildValue("N(ii)n",
                         PyByteArray_FromStringAndSize(image->pixels, image->stride * image->height),
                         image->height, image->width, (Py_ssize_t)brume_format_size(image->format));
}

PyObject *read_photo(PyObject *Py_UNUSED(module), PyObject *arguments) {
    brume_photo_options options = brume_photo_defaults();
    int ignore_exif;
    if (!PyArg_ParseTuple(arguments, "yyip", &options.color_path, &options.depth_path, &options.depth_packing,
                          &ignore_exif))
        return NULL;
    options.ignore_exif = ignore_exif;
    options.warn = warn_python;
    brume_photo photo;
    brume_error error;
    brume_status status;
    UNLOCKED(status = brume_photo_read(&options, &photo, &error));
    PyObject *result = NULL;
    if (succeeded(status, &error))
        result = Py_BuildValue("NNi", copy_image(&photo.color), copy_image(&photo.depth), photo.depth_bits);
    brume_photo_release(&photo);
    return result;
}
