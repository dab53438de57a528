#include "kernels/kernels.h"

#define X(name) .name = &FOR_ISA(name##_kernels),
const kernel_set FOR_ISA(kernel_set) = {.lanes = KERNEL_LANES, KERNEL_TABLES(X)};
