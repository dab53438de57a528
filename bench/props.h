/* What the valley is dressed with. */
#pragma once

#include <brume/brume.h>

/* Grey, at three scales. */
brume_texture *create_speckles(void);

/* A fir of five cones, 10 m tall. */
brume_mesh *create_tree(uint32_t segments);
