/* From a view to the fog that holds where its camera is. */
#pragma once

#include <brume/view.h>

/* Checks the view's fog and volumes, and applies the volumes. */
brume_status fog_settings_resolve(const brume_view *view, brume_fog *fog, brume_error *error);
