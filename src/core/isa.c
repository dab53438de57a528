#include "core/isa.h"

#include "core/memory.h"

const char *brume_isa_name(brume_isa isa) {
    static const char *const names[] = {"best", "portable", "avx2", "avx512", "neon"};
    return (size_t)isa < COUNT_OF(names) ? names[isa] : NULL;
}

const kernel_set *isa_kernels(brume_isa isa) {
#if defined(__x86_64__)
    const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                      __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
    const bool avx512 = avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
    if (isa == BRUME_ISA_AVX512 && avx512)
        return &kernel_set_avx512;
    if (isa == BRUME_ISA_AVX2 && avx2)
        return &kernel_set_avx2;
#elif defined(__aarch64__)
    if (isa == BRUME_ISA_NEON)
        return &kernel_set_neon;
#endif
    return isa == BRUME_ISA_PORTABLE ? &kernel_set_portable : NULL;
}

brume_isa isa_best(void) {
    static const brume_isa fastest_first[] = {BRUME_ISA_AVX512, BRUME_ISA_AVX2, BRUME_ISA_NEON};
    for (size_t i = 0; i < COUNT_OF(fastest_first); i++)
        if (isa_kernels(fastest_first[i]))
            return fastest_first[i];
    return BRUME_ISA_PORTABLE;
}

bool brume_isa_available(brume_isa isa) {
    return isa == BRUME_ISA_BEST || isa_kernels(isa);
}
