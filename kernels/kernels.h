/* The hot loops. Each file here is compiled once for each instruction set, and exports one table of
 * functions, its family. Kernels know plain arrays and small structs, and never allocate. */
#pragma once

#include "kernels/air/tables.h"
#include "kernels/composite/tables.h"
#include "kernels/fog/tables.h"
#include "kernels/indirect/tables.h"
#include "kernels/output/tables.h"
#include "kernels/photo/tables.h"
#include "kernels/raster/tables.h"
#include "kernels/shade/tables.h"
#include "kernels/shadow/tables.h"
#include "kernels/sky/tables.h"

/* Table `name` is `struct name_kernels`, declared in name.h and defined in name.c. */
/* clang-format off */
#define KERNEL_TABLES(X) \
    SKY_TABLES(X) \
    RASTER_TABLES(X) \
    SHADOW_TABLES(X) \
    SHADE_TABLES(X) \
    COMPOSITE_TABLES(X) \
    INDIRECT_TABLES(X) \
    OUTPUT_TABLES(X) \
    AIR_TABLES(X) \
    FOG_TABLES(X) \
    PHOTO_TABLES(X) \
    /* one a line */
/* clang-format on */

typedef struct kernel_set {
    int lanes;
#define X(name) const struct name##_kernels *name;
    KERNEL_TABLES(X)
#undef X
} kernel_set;

extern const kernel_set kernel_set_portable, kernel_set_avx2, kernel_set_avx512, kernel_set_neon;

/* In a kernel's file, `const fog_kernels FOR_ISA(fog_kernels) = {...}` defines this build's table. */
#define FOR_ISA(name) FOR_ISA_EXPAND(name, KERNEL_ISA)
#define FOR_ISA_EXPAND(name, isa) FOR_ISA_JOIN(name, isa)
#define FOR_ISA_JOIN(name, isa) name##_##isa

#ifdef KERNEL_ISA
#define X(name) extern const struct name##_kernels FOR_ISA(name##_kernels);
KERNEL_TABLES(X)
#undef X
#endif
