/* The passes that render.c lists, and what they share. Each returns false when memory runs out, and does
 * nothing when the request does not call for it. */
#pragma once

#include "output/film.h"
#include "render/crew.h"

/* What a context keeps from frame to frame: memory, and nothing that is read before it is written again. */
typedef struct renderer {
    request request;
    crew crew;
    frame frame;
    frame_inputs inputs;

    brume_sky *default_sky; /* made when a view first needs it, like the floor */
    floor_shadow *floor;
    occlusion occlusion, mirror_occlusion;
    mirror mirrors[BRUME_MAX_MIRRORS];
    float sky_lines[BRUME_MAX_PASSES][3];
    film film;
    bloom bloom;
} renderer;

/* indirect.c: each fills in its part of `inputs`. */
bool draw_floor(renderer *r);
bool plan_occlusion(renderer *r);
bool draw_occlusion(renderer *r, const shot *s);
bool draw_mirrors(renderer *r, const shot *s);

/* picture.c */
bool start_film(renderer *r);
bool draw_picture(renderer *r, const shot *s);
bool develop_film(renderer *r);

/* Whether draw_picture writes the target's depth too. */
bool picture_has_depth(const request *r);

/* truth.c: depth, ids and normals. */
bool draw_truth(renderer *r);
