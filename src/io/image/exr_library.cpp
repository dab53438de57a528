#include "io/image/exr_library.h"

extern "C" {
#include "core/error.h"
}

#include <ImfChannelList.h>
#include <ImfDeepScanLineInputPart.h>
#include <ImfDeepScanLineOutputPart.h>
#include <ImfDeepTiledInputPart.h>
#include <ImfDeepTiledOutputPart.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfMultiPartOutputFile.h>
#include <ImfOutputPart.h>
#include <ImfPartType.h>
#include <ImfTiledInputPart.h>
#include <ImfTiledOutputPart.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <vector>

namespace {

using Imath::Box2i;

class memory_input final : public Imf::IStream {
  public:
    explicit memory_input(const exr_pixels &pixels)
        : IStream("image"), bytes(pixels.file), size(pixels.file_size) {}

    bool read(char *to, int count) override {
        if (count < 0 || at > size || static_cast<uint64_t>(count) > size - at) {
            overran = true;
            throw Iex::InputExc("It ends early.");
        }
        std::copy_n(bytes + at, count, to);
        at += static_cast<uint64_t>(count);
        return at < size;
    }
    uint64_t tellg() override { return at; }
    void seekg(uint64_t position) override { at = position; }

    /* OpenEXR 3.4 swallows that exception in some files, and leaves their pixels unread. */
    template <typename work> void require_whole(work run) {
        overran = false; /* a header is read with bytes to spare */
        run();
        if (overran)
            throw Iex::InputExc("It ends early.");
    }

  private:
    const uint8_t *bytes;
    uint64_t size, at = 0;
    bool overran = false;
};

class memory_output final : public Imf::OStream {
  public:
    memory_output(exr_sink *to, void *with) : OStream("image"), sink(to), user(with) {}

    void write(const char *bytes, int count) override {
        if (!sink(user, bytes, static_cast<size_t>(count), at))
            throw std::bad_alloc();
        at += static_cast<uint64_t>(count);
    }
    uint64_t tellp() override { return at; }
    void seekp(uint64_t position) override { at = position; }

  private:
    exr_sink *sink;
    void *user;
    uint64_t at = 0;
};

size_t width(const Box2i &box) {
    return static_cast<size_t>(int64_t{box.max.x} - box.min.x + 1);
}

size_t area(const Box2i &box) {
    return width(box) * static_cast<size_t>(int64_t{box.max.y} - box.min.y + 1);
}

size_t index_in(const Box2i &box, int x, int y) {
    return static_cast<size_t>(y - box.min.y) * width(box) + static_cast<size_t>(x - box.min.x);
}

Imf::Slice slice(Imf::PixelType type, const void *first, const Box2i &box, size_t step) {
    return Imf::Slice::Make(type, first, box, step, step * width(box));
}

void read_part(Imf::MultiPartInputFile &file, int index, const Imf::FrameBuffer &slices) {
    Imf::InputPart part(file, index);
    part.setFrameBuffer(slices);
    part.readPixels(part.header().dataWindow().min.y, part.header().dataWindow().max.y);
}

void read_pixels(const exr_pixels &pixels) {
    memory_input stream(pixels);
    Imf::MultiPartInputFile file(stream, 0);
    const Box2i data = file.header(pixels.part).dataWindow(),
                display = file.header(pixels.part).displayWindow();
    const bool overhangs = !display.intersects(data.min) || !display.intersects(data.max);
    const auto count = static_cast<size_t>(pixels.count);
    std::vector<float> whole(overhangs ? area(data) * count : 0);
    float *first = overhangs ? whole.data() : pixels.values;
    Imf::FrameBuffer slices;
    for (size_t c = 0; c < count; c++)
        slices.insert(pixels.names[c],
                      slice(Imf::FLOAT, first + c, overhangs ? data : display, count * sizeof(float)));
    stream.require_whole([&] { read_part(file, pixels.part, slices); });
    if (!overhangs || !display.intersects(data))
        return;
    const int left = std::max(data.min.x, display.min.x), right = std::min(data.max.x, display.max.x);
    for (int y = std::max(data.min.y, display.min.y); y <= std::min(data.max.y, display.max.y); y++)
        std::copy_n(&whole[index_in(data, left, y) * count], static_cast<size_t>(right - left + 1) * count,
                    pixels.values + index_in(display, left, y) * count);
}

/* Scan lines over both windows, with the new channels as floats. A second lossy compression would change the
 * other channels. */
Imf::Header header_for(const exr_pixels &pixels, const Imf::Header &old) {
    Imf::Header header; /* a copy's erase() would leak */
    for (auto attribute = old.begin(); attribute != old.end(); ++attribute) {
        const std::string name = attribute.name();
        if (name != "tiles" && name != "chunkCount")
            header.insert(name, attribute.attribute());
    }
    header.dataWindow().extendBy(header.displayWindow());
    if (area(header.dataWindow()) / 4 > size_t{BRUME_MAX_IMAGE_SIZE} * BRUME_MAX_IMAGE_SIZE)
        throw std::length_error("its data window is far from its display window");
    if (header.compression() >= Imf::PXR24_COMPRESSION)
        header.compression() = Imf::ZIP_COMPRESSION;
    header.lineOrder() = Imf::INCREASING_Y;
    header.setType(Imf::SCANLINEIMAGE);
    for (int c = 0; c < pixels.count; c++)
        header.channels().insert(pixels.names[c], Imf::Channel(Imf::FLOAT));
    return header;
}

void replace_part(const exr_pixels &pixels, Imf::MultiPartInputFile &from, Imf::MultiPartOutputFile &to) {
    const Imf::Header &header = to.header(pixels.part);
    const Box2i data = header.dataWindow(), display = header.displayWindow();
    std::vector<std::vector<char>> planes;
    Imf::FrameBuffer slices;
    for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel) {
        const Imf::PixelType type = channel.channel().type;
        const size_t size = type == Imf::HALF ? 2 : 4;
        planes.emplace_back(area(data) * size);
        slices.insert(channel.name(), slice(type, planes.back().data(), data, size));
    }
    read_part(from, pixels.part, slices);
    for (int c = 0; c < pixels.count; c++) {
        const Imf::Slice &plane = slices[pixels.names[c]];
        const float *value = pixels.values + c;
        for (ptrdiff_t y = display.min.y; y <= display.max.y; y++)
            for (ptrdiff_t x = display.min.x; x <= display.max.x; x++, value += pixels.count)
                std::memcpy(plane.base + y * static_cast<ptrdiff_t>(plane.yStride) +
                                x * ptrdiff_t{sizeof *value},
                            value, sizeof *value);
    }
    Imf::OutputPart part(to, pixels.part);
    part.setFrameBuffer(slices);
    part.writePixels(data.max.y - data.min.y + 1);
}

template <typename input, typename output>
void copy_as(Imf::MultiPartInputFile &from, Imf::MultiPartOutputFile &to, int index) {
    input part(from, index);
    output(to, index).copyPixels(part);
}

void copy_part(Imf::MultiPartInputFile &from, Imf::MultiPartOutputFile &to, int index) {
    const std::string &type = from.header(index).type();
    if (type == Imf::DEEPSCANLINE)
        copy_as<Imf::DeepScanLineInputPart, Imf::DeepScanLineOutputPart>(from, to, index);
    else if (type == Imf::DEEPTILE)
        copy_as<Imf::DeepTiledInputPart, Imf::DeepTiledOutputPart>(from, to, index);
    else if (type == Imf::TILEDIMAGE)
        copy_as<Imf::TiledInputPart, Imf::TiledOutputPart>(from, to, index);
    else
        copy_as<Imf::InputPart, Imf::OutputPart>(from, to, index);
}

void replace_pixels(const exr_pixels &pixels, exr_sink *sink, void *user) {
    memory_input input(pixels);
    Imf::MultiPartInputFile from(input, 0);
    std::vector<Imf::Header> headers;
    headers.reserve(static_cast<size_t>(from.parts()));
    for (int i = 0; i < from.parts(); i++)
        headers.push_back(i == pixels.part ? header_for(pixels, from.header(i)) : from.header(i));
    memory_output output(sink, user);
    Imf::MultiPartOutputFile to(output, headers.data(), from.parts(), false, 0);
    for (int i = 0; i < from.parts(); i++)
        if (i == pixels.part)
            input.require_whole([&] { replace_part(pixels, from, to); });
        else
            copy_part(from, to, i);
}

template <typename work> brume_status guarded(brume_error *error, work run) {
    try {
        run();
        return BRUME_OK;
    } catch (const std::bad_alloc &) {
        return FAIL_MEMORY(error);
    } catch (const std::exception &fault) {
        return FAIL_INVALID(error, "the EXR is truncated or corrupt: %s", fault.what());
    }
}

} // namespace

brume_status exr_library_read(const exr_pixels *pixels, brume_error *error) {
    return guarded(error, [&] { read_pixels(*pixels); });
}

brume_status exr_library_replace(const exr_pixels *pixels, exr_sink *sink, void *user, brume_error *error) {
    return guarded(error, [&] { replace_pixels(*pixels, sink, user); });
}
