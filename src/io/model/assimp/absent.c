/* Takes the place of the rest of this folder in a build without Assimp. */
#include "io/model/assimp/assimp.h"

void assimp_read(draft *work, file_bytes file) {
    (void)file;
    DRAFT_FAIL(work, BRUME_ERROR_UNSUPPORTED, "reading %s files needs " ASSIMP_MISSING,
               brume_model_file_format(work->result->format)->name);
}
