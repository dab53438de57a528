/* Lamps' light on a batch of surfaces. A batch is a small part of a tile, so few lamps reach it. */
#pragma once

#include "kernels/shade/light.h"

enum {
    MOST_LAMPS = 1024
};

/* The ball that each lamp lights, from the camera, and a cone that is a little wider than its own. The planes
 * are padded with balls that hold nothing. */
typedef struct lamp_bounds {
    alignas(64) float center[3][MOST_LAMPS];
    float squared_radius[MOST_LAMPS];
    float axis[3][MOST_LAMPS], cosine[MOST_LAMPS], sine[MOST_LAMPS];
    int count;
} lamp_bounds;

/* Lamps by number, in rising order. */
typedef struct lamp_list {
    int32_t numbers[MOST_LAMPS + WIDEST_VECTOR];
    int count;
} lamp_list;

typedef struct lamps_kernels {
    /* Fills in `position`, clears `lamp_light`, and lists the lamps that may reach the batch. */
    void (*find)(const lighting *light, const lamp_bounds *bounds, const surface_batch *batch,
                 incident_light *in, lamp_list *found);

    /* Has the sign of `sun_facing`, and is 0 outside the lamp's cone and range. False if it is 0 everywhere.
     */
    bool (*face)(const lamp *l, const surface_batch *batch, const incident_light *in, float *facing);

    /* Adds to `lamp_light`. `unshadowed` is NULL for a lamp without shadows. */
    void (*add)(const lamp *l, const float *unshadowed, const surface_batch *batch, incident_light *in);
} lamps_kernels;
