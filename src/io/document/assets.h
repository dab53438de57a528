/* The models, shapes, terrains and textures that objects name. */
#pragma once

#include "io/document/settings.h"
#include "io/document/store.h"

/* Loads all that the objects and their members name, and fills in their last fields. */
brume_status assets_load(asset_store *store, scene_settings *settings, brume_error *error);
