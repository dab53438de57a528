/* A document's sky, and the cubemaps that its fog takes colour from. */
#pragma once

#include "io/document/settings.h"
#include "io/document/store.h"

/* Fills in the view's sky and its fog's cubemaps, which the store owns. Any of them may stay NULL. */
brume_status backdrop_load(asset_store *store, const scene_settings *settings, brume_view *view,
                           brume_error *error);
