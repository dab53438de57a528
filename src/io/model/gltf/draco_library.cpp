#include "io/model/gltf/draco_library.h"

#include <cstdio>
#include <draco/compression/decode.h>
#include <memory>
#include <new>

struct draco_geometry {
    std::unique_ptr<draco::PointCloud> points;
    const draco::Mesh *mesh = nullptr; /* the same object, if it has faces */
};

static draco::Status decode(const uint8_t *bytes, size_t size, draco_geometry *geometry) {
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char *>(bytes), size);
    DRACO_ASSIGN_OR_RETURN(const draco::EncodedGeometryType type,
                           draco::Decoder::GetEncodedGeometryType(&buffer))
    DRACO_ASSIGN_OR_RETURN(geometry->points, draco::Decoder().DecodePointCloudFromBuffer(&buffer))
    if (type == draco::TRIANGULAR_MESH)
        geometry->mesh = static_cast<const draco::Mesh *>(geometry->points.get());
    return draco::OkStatus();
}

draco_geometry *draco_open(const uint8_t *bytes, size_t size, draco_outcome *outcome) {
    *outcome = {};
    try {
        auto geometry = std::make_unique<draco_geometry>();
        const draco::Status status = decode(bytes, size, geometry.get());
        if (status.ok()) {
            outcome->vertex_count = geometry->points->num_points();
            outcome->triangle_count = geometry->mesh ? geometry->mesh->num_faces() : 0;
            return geometry.release();
        }
        outcome->too_new = status.code() == draco::Status::UNKNOWN_VERSION;
        snprintf(outcome->reason, sizeof outcome->reason, "%s", status.error_msg());
    } catch (const std::bad_alloc &) {
        outcome->out_of_memory = true;
    } catch (const std::exception &cause) {
        snprintf(outcome->reason, sizeof outcome->reason, "%s", cause.what());
    }
    return nullptr;
}

void draco_close(draco_geometry *geometry) {
    delete geometry;
}

void draco_read_triangles(const draco_geometry *geometry, uint32_t *indices) {
    for (draco::FaceIndex face(0); face < geometry->mesh->num_faces(); ++face)
        for (const draco::PointIndex &corner : geometry->mesh->face(face))
            *indices++ = corner.value();
}

bool draco_read_attribute(draco_geometry *geometry, uint32_t id, size_t components, float *values,
                          bool *integers) {
    const int32_t index = geometry->points->GetAttributeIdByUniqueId(id);
    draco::PointAttribute *attribute = index < 0 ? nullptr : geometry->points->attribute(index);
    if (!attribute || attribute->num_components() < components)
        return false;
    attribute->set_normalized(false); /* encoders forget this flag, so the accessor's decides */
    *integers = draco::IsDataTypeIntegral(attribute->data_type());
    for (draco::PointIndex point(0); point < geometry->points->num_points(); ++point, values += components) {
        const draco::AttributeValueIndex value = attribute->mapped_index(point);
        if (value.value() >= attribute->size() ||
            !attribute->ConvertValue(value, static_cast<int8_t>(components), values))
            return false;
    }
    return true;
}
