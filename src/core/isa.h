/* Which build of the kernels this CPU can run. */
#pragma once

#include "kernels/kernels.h"

#include <brume/base.h>

brume_isa isa_best(void);

/* NULL when the CPU or the build lacks the instruction set. */
const kernel_set *isa_kernels(brume_isa isa);
