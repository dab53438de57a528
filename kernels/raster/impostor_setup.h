/* Finding where impostors lie on the screen. For kernels/raster/impostor.c. */
#pragma once

#include "kernels/kernels.h"
#include "kernels/raster/impostor.h"

unsigned FOR_ISA(aim_impostors)(const visibility *tile, const float (*matrix)[4], const bvh_node *leaf,
                                const impostor_subjects *subjects, unsigned lanes, impostor_batch *batch);
void FOR_ISA(place_impostors)(const visibility *tile, impostor_batch *batch, unsigned lanes);
