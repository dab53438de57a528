/* Takes the place of the rest of this folder in a build without Assimp. */
#include "io/model/assimp/assimp.h"

void assimp_read(draft *work, file_bytes file) {
    (void)file;
    DRAFT_FAIL(work, BRUME_ERROR_UNSUPPORTED, "reading %s files needs " ASSIMP_MISSING,
               path_extension(work->path));
}

const stream *draco_decode(draft *work, const draco_request *request) {
    (void)request;
    DRAFT_FAIL(work, BRUME_ERROR_UNSUPPORTED, "Draco compression needs " ASSIMP_MISSING);
    return NULL;
}
