/* A chunk holds eleven counts, rules that give each channel its scheme, and four compressed sections. */
#ifdef HAVE_EXR

#include "io/image/dwa.h"

#include <stdlib.h>

typedef struct dwa_header {
    uint64_t version, plain_size;
    uint64_t section_sizes[4];
    uint64_t runs_size, run_bytes; /* before and after the runs are expanded */
    uint64_t ac_count, dc_count, ac_is_zlib;
} dwa_header;

enum {
    PLAIN_SECTION,
    AC_SECTION,
    DC_SECTION,
    RUNS_SECTION,
};

typedef enum dwa_scheme {
    SCHEME_PLAIN,
    SCHEME_COSINE,
    SCHEME_RUNS,
} dwa_scheme;

typedef struct dwa_channel {
    const exr_coding_channel_info_t *info;
    size_t layer_length; /* of its name, up to the last dot */
    dwa_scheme scheme;
    int color; /* 0 to 2 for red, green and blue, or -1 */
    bool wanted, grouped;
    uint8_t *first_row;
} dwa_channel;

typedef struct dwa_chunk {
    dwa_header header;
    cursor sections[4];
    dwa_channel *channels;
    int channel_count;
    int32_t width, height;
    size_t stride;
} dwa_chunk;

/* A rule is the end of a name, a byte of settings, and a pixel type. The last that fits wins. */
static void classify(dwa_channel *channel, cursor rules) {
    const char *name = channel->info->channel_name, *dot = strrchr(name, '.'), *ending = dot ? dot + 1 : name;
    channel->layer_length = dot ? (size_t)(dot - name) : 0;
    channel->color = -1;
    for (cursor rule; cursor_take_until(&rules, '\0', &rule) && cursor_left(&rules) >= 2; rules.at += 2) {
        const uint8_t settings = rules.at[0];
        if (rules.at[1] == channel->info->data_type &&
            (settings & 1 ? strcasecmp : strcmp)(ending, (const char *)rule.at) == 0) {
            channel->scheme = settings >> 2 & 3;
            channel->color = (settings >> 4) - 1;
        }
    }
}

static bool take_bytes(cursor *bytes, uint64_t size, cursor *taken) {
    if (size > cursor_left(bytes))
        return false;
    *taken = (cursor){bytes->at, bytes->at + size};
    bytes->at += size;
    return true;
}

static bool read_layout(const exr_decode_pipeline_t *from, dwa_chunk *chunk) {
    cursor bytes = {from->packed_buffer, (const uint8_t *)from->packed_buffer + from->chunk.packed_size};
    cursor header, rules;
    if (!take_bytes(&bytes, sizeof chunk->header + 2, &header))
        return false;
    memcpy(&chunk->header, header.at, sizeof chunk->header);
    bool valid =
        chunk->header.version == 2 && take_bytes(&bytes, load_integer(header.end - 2, 2, false) - 2, &rules);
    for (int i = 0; i < 4; i++)
        valid = valid && take_bytes(&bytes, chunk->header.section_sizes[i], &chunk->sections[i]);
    for (int i = 0; i < chunk->channel_count && valid; i++) {
        dwa_channel *channel = &chunk->channels[i];
        channel->info = &from->channels[i];
        channel->first_row = (uint8_t *)from->unpacked_buffer + chunk->stride;
        chunk->stride += (size_t)chunk->width * (size_t)channel->info->bytes_per_element;
        classify(channel, rules);
        valid = channel->scheme <= SCHEME_RUNS &&
                chunk->stride * (size_t)chunk->height <= from->chunk.unpacked_size;
    }
    return valid;
}

static bool is_wanted(const dwa_chunk *chunk, dwa_scheme scheme) {
    for (int i = 0; i < chunk->channel_count; i++)
        if (chunk->channels[i].scheme == scheme && chunk->channels[i].wanted)
            return true;
    return false;
}

/* A signed count: below 0, that many literal bytes; else one byte, that many times and once more. */
static bool expand_runs(cursor runs, uint8_t *bytes, size_t size) {
    for (cursor stored; size > 0;) {
        if (!cursor_left(&runs))
            return false;
        const bool is_literal = *runs.at >= 128;
        const size_t count = is_literal ? 256U - *runs.at++ : 1U + *runs.at++;
        if (count > size || !take_bytes(&runs, is_literal ? count : 1, &stored))
            return false;
        for (size_t i = 0; i < count; i++)
            *bytes++ = stored.at[is_literal ? i : 0];
        size -= count;
    }
    return true;
}

/* Channels follow each other whole. Those with runs are also split into a plane for each byte of a sample. */
static size_t spread_channels(const dwa_chunk *chunk, dwa_scheme scheme, const uint8_t *bytes) {
    const size_t width = (size_t)chunk->width, area = width * (size_t)chunk->height;
    size_t used = 0;
    for (const dwa_channel *channel = chunk->channels; channel < chunk->channels + chunk->channel_count;
         channel++) {
        if (channel->scheme != scheme)
            continue;
        const size_t size = (size_t)channel->info->bytes_per_element;
        for (size_t y = 0; bytes && channel->wanted && y < (size_t)chunk->height; y++) {
            uint8_t *row = channel->first_row + y * chunk->stride;
            if (scheme == SCHEME_PLAIN)
                memcpy(row, bytes + used + y * width * size, width * size);
            else
                for (size_t b = 0; b < size; b++)
                    for (size_t x = 0; x < width; x++)
                        row[x * size + b] = bytes[used + b * area + y * width + x];
        }
        used += area * size;
    }
    return used;
}

static exr_result_t decode_lossless(const dwa_chunk *chunk, dwa_scheme scheme) {
    const size_t size = spread_channels(chunk, scheme, NULL);
    const size_t runs_size = scheme == SCHEME_RUNS ? chunk->header.runs_size : 0;
    if (runs_size > 2 * size)
        return EXR_ERR_CORRUPT_CHUNK;
    uint8_t *bytes = allocate(size + runs_size, 1);
    if (!bytes)
        return EXR_ERR_OUT_OF_MEMORY;
    exr_result_t result = scheme == SCHEME_RUNS
                              ? exr_inflate(chunk->sections[RUNS_SECTION], bytes + size, runs_size)
                              : exr_inflate(chunk->sections[PLAIN_SECTION], bytes, size);
    if (result == EXR_ERR_SUCCESS && scheme == SCHEME_RUNS &&
        !expand_runs((cursor){bytes + size, bytes + size + runs_size}, bytes, size))
        result = EXR_ERR_CORRUPT_CHUNK;
    if (result == EXR_ERR_SUCCESS)
        spread_channels(chunk, scheme, bytes);
    free(bytes);
    return result;
}

/* Red, green and blue of the layer that `member` is in, if all three are there and still to be decoded. */
static bool find_triple(const dwa_chunk *chunk, const dwa_channel *member, dwa_channel *triple[3]) {
    triple[0] = triple[1] = triple[2] = NULL;
    for (dwa_channel *other = chunk->channels; other < chunk->channels + chunk->channel_count; other++)
        if (other->scheme == SCHEME_COSINE && !other->grouped && other->color >= 0 && other->color < 3 &&
            other->layer_length == member->layer_length &&
            memcmp(other->info->channel_name, member->info->channel_name, member->layer_length) == 0)
            triple[other->color] = other;
    return triple[0] && triple[1] && triple[2];
}

static bool decode_group(const dwa_chunk *chunk, dwa_channel *const *members, int count,
                         dwa_coefficients *coefficients, uint16_t *linear) {
    dwa_group group = {count, chunk->width, chunk->height, .stride = chunk->stride,
                       .is_perceptual = count == 3 || !members[0]->info->p_linear};
    bool wanted = false;
    for (int c = 0; c < count; c++) {
        members[c]->grouped = true;
        wanted = wanted || members[c]->wanted;
        group.rows[c] = members[c]->first_row;
        group.is_float[c] = members[c]->info->bytes_per_element == sizeof(float);
    }
    if (!wanted)
        group.rows[0] = NULL;
    return dwa_decode_group(&group, coefficients, linear);
}

/* Triples come first, that with no layer before the others, and then the channels that are left. */
static bool decode_groups(const dwa_chunk *chunk, dwa_coefficients coefficients, uint16_t *linear) {
    for (int pass = 0; pass < 3; pass++)
        for (dwa_channel *channel = chunk->channels; channel < chunk->channels + chunk->channel_count;
             channel++) {
            dwa_channel *members[3] = {channel};
            if (channel->scheme != SCHEME_COSINE || channel->grouped ||
                (pass == 0 && channel->layer_length) || (pass < 2 && !find_triple(chunk, channel, members)))
                continue;
            if (!decode_group(chunk, members, pass < 2 ? 3 : 1, &coefficients, linear))
                return false;
        }
    return true;
}

static exr_result_t decode_cosines(const dwa_chunk *chunk, uint16_t *linear) {
    const size_t ac_count = chunk->header.ac_count, dc_count = chunk->header.dc_count;
    const size_t most =
        (size_t)(chunk->width + 7) * (size_t)(chunk->height + 7) * (size_t)chunk->channel_count;
    if (ac_count > most || dc_count > most)
        return EXR_ERR_CORRUPT_CHUNK;
    uint16_t *ac = allocate(ac_count + dc_count, sizeof *ac);
    if (!ac)
        return EXR_ERR_OUT_OF_MEMORY;
    uint16_t *dc = ac + ac_count;
    exr_result_t result = chunk->header.ac_is_zlib
                              ? exr_inflate(chunk->sections[AC_SECTION], ac, ac_count * sizeof *ac)
                              : dwa_unpack_huffman(chunk->sections[AC_SECTION], ac, ac_count);
    if (result == EXR_ERR_SUCCESS)
        result = exr_unzip(chunk->sections[DC_SECTION], dc, dc_count * sizeof *dc);
    if (result == EXR_ERR_SUCCESS &&
        !decode_groups(chunk, (dwa_coefficients){dc, dc + dc_count, ac, dc}, linear))
        result = EXR_ERR_CORRUPT_CHUNK;
    free(ac);
    return result;
}

exr_result_t dwa_decompress(exr_decode_pipeline_t *from, const exr_selection *selection, uint16_t *linear) {
    dwa_chunk chunk = {.channels = allocate_zeroed((size_t)from->channel_count, sizeof *chunk.channels),
                       .channel_count = from->channel_count,
                       .width = from->chunk.width,
                       .height = from->chunk.height};
    if (!chunk.channels)
        return EXR_ERR_OUT_OF_MEMORY;
    for (int c = 0; c < selection->count; c++)
        chunk.channels[selection->channels[c]].wanted = true;
    exr_result_t result = read_layout(from, &chunk) ? EXR_ERR_SUCCESS : EXR_ERR_CORRUPT_CHUNK;
    for (dwa_scheme scheme = SCHEME_PLAIN; scheme <= SCHEME_RUNS && result == EXR_ERR_SUCCESS; scheme++)
        if (is_wanted(&chunk, scheme))
            result =
                scheme == SCHEME_COSINE ? decode_cosines(&chunk, linear) : decode_lossless(&chunk, scheme);
    free(chunk.channels);
    return result;
}

#endif
