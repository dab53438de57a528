#pragma once

#include "io/document/rig.h"

/* The part of a document that an amended one borrows, unless its overrides change the objects or the lamps.
 */
typedef struct staging {
    const asset_store *store; /* that holds its models */
    layout first;             /* at time 0, and at all times when nothing moves */
} staging;

struct brume_document {
    arena memory;                   /* holds the nodes and the settings' lists */
    brume_document_options options; /* those that an amended document inherits */
    const brume_document *base;     /* of an amended one */
    scene_settings settings;
    asset_store store;
    const staging *staged; /* `own_staging`, or the base's */
    staging own_staging;
    camera_rig rig;
    brume_view view;    /* complete but for its camera and time */
    unsigned slips;     /* that it was warned of */
    brume_light *lamps; /* those of lights.lamps */
};

/* Reads and checks the scene file and the overrides, and opens no other file. */
brume_status settings_read(arena *memory, const brume_document_options *options, scene_settings *settings,
                           brume_error *error);

/* The same for overrides on top of `base`. Unless they change what is staged, its objects are not read again,
 * and the two share them. */
brume_status settings_amend(arena *memory, const scene_settings *base, const brume_document_options *options,
                            scene_settings *settings, bool *shares_objects, brume_error *error);
