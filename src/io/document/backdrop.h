/* A document's sky, and the cubemaps that its fog takes colour from. */
#pragma once

#include "io/document/assets.h"

/* Any of these may be NULL. */
typedef struct backdrop {
    brume_sky *sky;
    brume_cubemap *haze, *distance_haze;
    bool is_hdr; /* the sky is an image in a format that goes past white */
} backdrop;

/* Release the backdrop even after a failure. */
brume_status backdrop_load(asset_store *store, const scene_settings *settings, backdrop *made,
                           brume_error *error);
void backdrop_release(backdrop *made);
