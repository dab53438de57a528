#include "output/output.h"

#include "core/error.h"
#include "core/numeric.h"

#include <math.h>

#define MAX_EXPOSURE 64

brume_status display_resolve(const brume_view *view, display_settings *display, brume_error *error) {
    if (!(fabsf(view->exposure) <= MAX_EXPOSURE))
        return FAIL_INVALID(error, "image.exposure is %g, but must be within %d stops of 0", view->exposure,
                            MAX_EXPOSURE);
    if ((unsigned)view->tonemap > BRUME_TONEMAP_AGX)
        return FAIL_INVALID(error, "image.tonemap %d is not a tone map", (int)view->tonemap);
    *display = (display_settings){(float)power(2, view->exposure), view->tonemap, view->dither};
    return BRUME_OK;
}

void output_color(const tile_output *to, const display_settings *display, const tile_layer *layer,
                  bool with_alpha, const brume_image *image) {
    const brume_image window = window_at(image, to->x, to->y);
    const brume_image draft = window_draft(&window, to->spare);
    to->kernels->pixels->store(display, layer->color, with_alpha ? layer->alpha : NULL, &draft);
    window_commit(to->kernels, &draft, &window);
}

void output_plane(const tile_output *to, const float *plane, const brume_image *image) {
    const brume_image window = window_at(image, to->x, to->y);
    const brume_image draft = window_draft(&window, to->spare);
    to->kernels->pixels->store_plane(plane, &draft);
    window_commit(to->kernels, &draft, &window);
}
