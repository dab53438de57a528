#include "sky/layout.h"

#include "core/error.h"
#include "core/image.h"
#include "core/memory.h"

#define AT(x, y)                                                                                             \
    { .column = (x), .row = (y) }

static const sky_layout layouts[] = {
    {2, 1, .equirectangular = true},
    {6, 1, .faces = {AT(0, 0), AT(1, 0), AT(2, 0), AT(3, 0), AT(4, 0), AT(5, 0)}},
    {1, 6, .faces = {AT(0, 0), AT(0, 1), AT(0, 2), AT(0, 3), AT(0, 4), AT(0, 5)}},
    {4, 3, .faces = {AT(2, 1), AT(0, 1), AT(1, 0), AT(1, 2), AT(1, 1), AT(3, 1)}},
    {3, 4, .faces = {AT(2, 1), AT(0, 1), AT(1, 0), AT(1, 2), AT(1, 1), {1, 3, .upside_down = true}}},
};

brume_status layout_find(const brume_image *image, const char *name, const sky_layout **layout,
                         brume_error *error) {
    TRY(image_check_color(image, name, error));
    for (*layout = layouts; *layout < layouts + COUNT_OF(layouts); ++*layout)
        if (image->width * (*layout)->rows == image->height * (*layout)->columns)
            return BRUME_OK;
    return FAIL_INVALID(error,
                        "%s: %dx%d is no known layout: the aspect ratio must be 2:1 (equirectangular), "
                        "6:1 or 1:6 (a strip), or 4:3 or 3:4 (a cross)",
                        name, image->width, image->height);
}
