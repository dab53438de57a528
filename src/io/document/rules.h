/* Each record's defaults, and the rules that join several of its keys. For record_type's two callbacks. */
#pragma once

#include "io/document/settings.h"

void start_scene(void *record);
void start_lamp(void *record);
void start_body(void *record);
void start_volume(void *record);
void start_object(void *record);
void start_scatter(void *record);

brume_status finish_scene(void *record, brume_error *error);
brume_status finish_lamp(void *record, brume_error *error);
brume_status finish_body(void *record, brume_error *error);
brume_status finish_volume(void *record, brume_error *error);
brume_status finish_object(void *record, brume_error *error);
brume_status finish_scatter(void *record, brume_error *error);
