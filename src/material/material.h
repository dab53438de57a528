/* From the caller's materials to the kernels'. */
#pragma once

#include "kernels/shade/material.h"

#include <brume/scene.h>

brume_status material_check(const brume_material *material, brume_error *error);

/* Converts the materials, merging those that differ in colour alone, since a vector of pixels is shaded once
 * for each material in it. `numbers` receives each one's place in `converted`. False without memory. */
bool materials_convert(const brume_material *materials, size_t count, material_data *converted,
                       uint32_t *numbers);

/* The alpha of its colour, for its instances. Glass has less, by about what it lets through, so that it casts
 * as much shadow and hides nothing. Under pbr, shading then finds what each pixel lets through. */
float material_opacity(const brume_material *material);

/* The cheapest way to draw the material on a mesh whose vertex alpha is at least `least_alpha`. */
alpha_mode material_alpha_mode(const brume_material *material, float least_alpha);
