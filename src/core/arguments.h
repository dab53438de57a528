/* What a public function checks before it trusts its arguments. */
#pragma once

#include "core/error.h"

/* Returns an error that names the argument, if it is NULL. For functions that have nothing to release. */
#define REQUIRE(pointer, error)                                                                              \
    do {                                                                                                     \
        if (!(pointer))                                                                                      \
            return FAIL_INVALID(error, "%s: %s is NULL", __func__, #pointer);                                \
    } while (0)

/* A later version keeps its new settings in `reserved`, and this one must not ignore them. Gives a status:
 * `TRY(CHECK_RESERVED(&view->sun, "sun", error))`. */
#define CHECK_RESERVED(settings, name, error)                                                                \
    check_reserved((settings)->reserved, sizeof(settings)->reserved, name, error)

static inline brume_status check_reserved(const void *reserved, size_t size, const char *name,
                                          brume_error *error) {
    unsigned char any = 0;
    for (size_t i = 0; i < size; i++)
        any |= ((const unsigned char *)reserved)[i];
    if (!any)
        return BRUME_OK;
    return FAIL(error, BRUME_ERROR_UNSUPPORTED,
                "%s: `reserved` is not zero; start from the defaults function, or use a newer Brume", name);
}
