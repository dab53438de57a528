/* What a fog pass does to one tile of a caller's images. */
#pragma once

#include "fog/stage.h"
#include "fog_pass/edges.h"
#include "kernels/fog/depth.h"
#include "output/output.h"

/* What all tiles share. */
typedef struct pass_job {
    const kernel_set *kernels;
    brume_fog_pass pass;
    depth_reader reader;
    fog_stage stage;
    display_settings display;
    float decoded[256]; /* the linear value of each 8-bit code */
    bool in_bytes;      /* fog_pass/bytes.h writes the colours, and tiles only the other outputs */
} pass_job;

/* One thread's memory. */
typedef struct pass_worker {
    tile_layer layer;
    tile_layer other;        /* the second surface of the pixels on an edge */
    tile_layer black, white; /* what the fog makes of those colours */
    window_buffer spare;
    edge_room edges;
    fog_tile *tile;
    int32_t x, y; /* of the top left pixel of the tile to work on */
} pass_worker;

/* The sums of a weighted mean of colours. */
typedef struct color_mean {
    double sum[3], weight[3];
} color_mean;

color_mean color_mean_of(const color_sums *sums);
void color_mean_add(color_mean *all, const color_mean *part);

typedef enum tile_result {
    TILE_DONE,
    TILE_HAS_HOLES, /* and nothing was written */
    TILE_OUT_OF_MEMORY,
} tile_result;

bool pass_can_stay_in_bytes(const pass_job *job);

/* Writes the tile's part of each output, and gives its part of the airlight if the pass asks for that. */
tile_result pass_fog_tile(const pass_job *job, pass_worker *worker, bool stop_at_holes, color_mean *airlight);

/* Of the tile's sky pixels. */
color_mean pass_sum_sky(const pass_job *job, pass_worker *worker);
