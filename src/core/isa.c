#include "core/isa.h"

#include "core/memory.h"

const char *brume_isa_name(brume_isa isa) {
    static const char *const names[] = {"best", "portable", "avx2", "avx512", "neon"};
    return (size_t)isa < COUNT_OF(names) ? names[isa] : NULL;
}

#define CPU_HAS(feature) __builtin_cpu_supports(feature)
#define CPU_HAS_AVX2 (CPU_HAS("avx2") && CPU_HAS("fma") && CPU_HAS("bmi") && CPU_HAS("bmi2"))
#define CPU_HAS_AVX512                                                                                       \
    (CPU_HAS_AVX2 && CPU_HAS("avx512f") && CPU_HAS("avx512bw") && CPU_HAS("avx512dq") && CPU_HAS("avx512vl"))

const kernel_set *isa_kernels(brume_isa isa) {
    switch (isa) {
#ifdef HAVE_AVX512
    case BRUME_ISA_AVX512: return CPU_HAS_AVX512 ? &kernel_set_avx512 : NULL;
#endif
#ifdef HAVE_AVX2
    case BRUME_ISA_AVX2: return CPU_HAS_AVX2 ? &kernel_set_avx2 : NULL;
#endif
#ifdef HAVE_NEON
    case BRUME_ISA_NEON: return &kernel_set_neon;
#endif
#ifdef HAVE_PORTABLE
    case BRUME_ISA_PORTABLE: return &kernel_set_portable;
#endif
    default: return NULL;
    }
}

brume_isa isa_best(void) {
    static const brume_isa fastest_first[] = {BRUME_ISA_AVX512, BRUME_ISA_AVX2, BRUME_ISA_NEON};
    for (size_t i = 0; i < COUNT_OF(fastest_first); i++)
        if (isa_kernels(fastest_first[i]))
            return fastest_first[i];
    return BRUME_ISA_PORTABLE;
}

bool brume_isa_available(brume_isa isa) {
    return isa_kernels(isa == BRUME_ISA_BEST ? isa_best() : isa) != NULL;
}
