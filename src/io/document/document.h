#pragma once

#include "io/document/backdrop.h"
#include "io/document/rig.h"

struct brume_document {
    arena memory; /* holds the nodes and the settings' lists */
    scene_settings settings;
    asset_store store;
    backdrop backdrop;
    layout first; /* at time 0, and at all times when nothing moves */
    camera_rig rig;
    brume_view view; /* complete but for its camera */
};

/* Reads and checks the scene file and the overrides, and opens no other file. */
brume_status settings_read(arena *memory, const brume_document_options *options, scene_settings *settings,
                           brume_error *error);
