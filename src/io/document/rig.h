/* What moves a document's camera: its keys, a path, a model, or automatic framing. */
#pragma once

#include "io/document/framing.h"
#include "io/document/layout.h"

typedef enum rig_kind {
    RIG_FIXED,
    RIG_PATH,
    RIG_MODEL,
    RIG_FRAMED,
} rig_kind;

typedef struct camera_rig {
    rig_kind kind;
    subject shown;      /* for RIG_FRAMED and the studio; otherwise empty */
    bool is_borrowed;   /* its outline is the earlier rig's */
    bool leaves_ground; /* it is what stands on a wide ground, if there is one */
} camera_rig;

/* `first` is the layout at time 0. `earlier`, if not NULL, is a rig for that same layout, which outlives this
 * one. Release the rig even after a failure. */
brume_status rig_create(brume_context *context, const scene_settings *settings, const layout *first,
                        const camera_rig *earlier, camera_rig *rig, brume_error *error);
void rig_release(camera_rig *rig);

/* Sets the view's camera for the moment of `now`. Under automatic framing, also turns the default light. */
void rig_aim(const camera_rig *rig, const scene_settings *settings, const layout *now, double time,
             int32_t width, int32_t height, brume_view *view);
