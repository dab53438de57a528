/* Prints a hash of what the core library renders, fogs and bakes, to hold one build beside another. */
#include "tests/programs/exercise.h"

#include <err.h>
#include <inttypes.h>
#include <stdio.h>

int main(void) {
    sample_world world;
    exercise run = {.world = &world, .hash = HASH_START};
    brume_error error;
    if (brume_context_create(NULL, &run.context, &error) ||
        sample_world_create(run.context, &world, &error) || exercise_core(&run, &error))
        errx(1, "%s", error.message);
    printf("%016" PRIx64 " with %s\n", run.hash, brume_isa_name(brume_context_isa(run.context)));
    sample_world_release(&world);
    brume_context_destroy(run.context);
    return 0;
}
