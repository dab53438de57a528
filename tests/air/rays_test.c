/* The kernels that keep lists of rays, beside plain loops. */
#include "core/context.h"
#include "kernels/air/follow.h"
#include "tests/render/studio.h"

enum {
    RAYS = 101
};

static void on_each_isa(void check(const kernel_set *kernels, studio *dice)) {
    studio dice = studio_open(1, 1);
    for (dice.options.isa = BRUME_ISA_PORTABLE; brume_isa_name(dice.options.isa); dice.options.isa++) {
        brume_context *context = NULL;
        if (!brume_isa_available(dice.options.isa))
            continue;
        cr_assert_eq(brume_context_create(&dice.options, &context, NULL), BRUME_OK);
        check(context->kernels, &dice);
        brume_context_destroy(context);
    }
    studio_close(&dice);
}

/* Each ray has one lit cell in the second chunk, which every third has in one of its rows alone. */
static void check_dropping(const kernel_set *kernels, studio *dice) {
    lit_cells lit = {0};
    int32_t pixels[LATTICE_RAYS] = {0}, cells[LATTICE_RAYS] = {0}, dark[RAYS][2], dark_count = 0;
    for (int i = 0; i < RAYS; i++) {
        const int cell = (int)studio_random(dice, 0, CHUNK_CELLS);
        lit[cell / RUN_CELLS][0][i] = 1U << cell % RUN_CELLS;
        lit[cell / RUN_CELLS][1][i] = i % 3 ? 1U << cell % RUN_CELLS : 0;
        pixels[i] = dark[dark_count][0] = 1000 + i;
        cells[i] = dark[dark_count][1] = i % 2 ? CHUNK_CELLS + cell + i / 2 % 2 : 4 * i;
        dark_count += i % 3 == 0 || cells[i] <= CHUNK_CELLS + cell;
    }
    cr_assert_eq(kernels->follow->drop_lit(lit, 1, pixels, cells, RAYS), dark_count);
    for (int i = 0; i < dark_count; i++)
        cr_assert(pixels[i] == dark[i][0] && cells[i] == dark[i][1], "ray %d", i);
}

Test(air_rays, those_that_meet_light_before_their_end_leave_the_list) {
    on_each_isa(check_dropping);
}

static void check_range(const kernel_set *kernels, studio *dice) {
    const epipolar_rows rows = {.axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                                .first_angle = -2,
                                .rows_per_angle = 100,
                                .row_count = 416,
                                .key_scale = 1,
                                .margin = 0.1F,
                                .cells_per_octave = CHUNK_CELLS};
    const medium air = {.rays = {.forward = {0, 0, 1}, .per_x = {1, 0, 0}, .per_y = {0, 1, 0}}};
    float x[LATTICE_RAYS], y[LATTICE_RAYS];
    for (int count = 1; count < RAYS; count += 9) {
        for (int i = 0; i < LATTICE_RAYS; i++) {
            x[i] = (float)studio_random(dice, -1, 1);
            y[i] = (float)studio_random(dice, -1, 1);
        }
        epipolar_rays rays;
        kernels->epipolar->aim(&rows, &air, x, y, count, &rays);
        epipolar_range r = {INT32_MAX, INT32_MIN, INT32_MAX, INT32_MIN, INT32_MAX, INT32_MIN};
        for (int i = 0; i < count; i++)
            r = (epipolar_range){MIN(r.first_row, rays.row[i]),      MAX(r.last_row, rays.row[i] + 1),
                                 MIN(r.first_cell, rays.cell[i]),    MAX(r.last_cell, rays.cell[i]),
                                 MIN(r.least_code, rays.code[1][i]), MAX(r.greatest_code, rays.code[0][i])};
        cr_assert_arr_eq(&rays.range, &r, sizeof r, "of %d", count);
    }
}

Test(air_rays, their_range_holds_both_rows_of_each_and_no_more) {
    on_each_isa(check_range);
}
