#ifdef HAVE_EXR

#include "io/image/exr.h"

#include "core/numeric.h"

#include <stdio.h>

static void keep_first_message(exr_const_context_t file, exr_result_t code, const char *message) {
    (void)code;
    void *user = NULL;
    exr_messages *messages = file && exr_get_user_data(file, &user) == EXR_ERR_SUCCESS ? user : NULL;
    if (messages && !messages->first[0])
        snprintf(messages->first, sizeof messages->first, "%s", message);
}

exr_context_initializer_t exr_quiet_settings(exr_messages *messages) {
    exr_context_initializer_t settings = EXR_DEFAULT_CONTEXT_INITIALIZER;
    settings.error_handler_fn = keep_first_message;
    settings.user_data = messages;
    return settings;
}

brume_status exr_check(exr_result_t result, const exr_messages *messages, brume_error *error) {
    if (result == EXR_ERR_SUCCESS)
        return BRUME_OK;
    if (result == EXR_ERR_OUT_OF_MEMORY)
        return FAIL_MEMORY(error);
    return FAIL_INVALID(error, "the EXR is truncated or corrupt: %s",
                        messages->first[0] ? messages->first : exr_get_default_error_message(result));
}

bool exr_store_bytes(void *user, const void *bytes, size_t size, size_t offset) {
    byte_list *file = user;
    const size_t end = MAX(offset + size, file->count);
    if (!LIST_RESERVE(file, end - file->count))
        return false;
    memcpy(file->items + offset, bytes, size);
    file->count = end;
    return true;
}

#endif
