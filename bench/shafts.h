/* The exact picture of sun shafts in an even medium, among boxes. */
#pragma once

#include "bench/measure.h"

typedef struct shaft_error {
    double rms;           /* in codes, over all channels */
    double percentile_99; /* of each pixel's worst channel */
} shaft_error;

/* Each instance must be the unit box, scaled and moved. `picture` is packed RGBA8. */
shaft_error shafts_measure(const workload *work, const clear_picture *clear, const brume_image *picture);
