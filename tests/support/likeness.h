/* Holding a picture beside one that is stored. */
#pragma once

typedef struct tolerance {
    int codes;     /* a pixel strays when one of its channels is further off than this */
    double strays; /* the share of pixels that may */
    double mean;   /* of the difference's size, in codes */
} tolerance;

/* Both are 8-bit files. */
void expect_alike(const char *path, const char *stored_path, tolerance allowed);

/* Renders STEM.yaml at 160x90, and holds it beside STEM.png. The stem starts from the tests' folder. */
void expect_scene_alike(const char *stem, tolerance allowed);
