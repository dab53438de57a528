/* Takes the place of the rest of this folder in a build without its libraries. */
#include "io/model/3mf/3mf.h"
#include "io/model/features.h"

void threemf_read(draft *work, file_bytes file) {
    (void)file;
    DRAFT_FAIL(work, BRUME_ERROR_UNSUPPORTED, "reading 3MF files needs " THREEMF_MISSING);
}
