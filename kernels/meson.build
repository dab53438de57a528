kernel_sources = files('kernels.c', 'simd/lane_orders.c')
foreach folder : ['sky', 'raster', 'shadow', 'indirect', 'shade', 'composite', 'output', 'air', 'fog', 'photo']
  subdir(folder)
endforeach

instruction_sets = {'portable': ['-DKERNEL_LANES=4', '-DSIMDE_NO_NATIVE']}
if host_machine.cpu_family() == 'x86_64'
  # Left to itself, the compiler packs scalars into vectors through memory, and stalls on reading them back.
  avx2 = ['-mavx2', '-mfma', '-mbmi', '-mbmi2', '-fno-tree-slp-vectorize']
  # GCC 12 would rebuild integer constants from general registers inside loops, not load them.
  if cc.get_id() == 'gcc'
    avx2 += '-mtune-ctrl=^inter_unit_moves_to_vec'
  endif
  instruction_sets += {
    'avx2': ['-DKERNEL_LANES=8'] + avx2,
    'avx512': ['-DKERNEL_LANES=16', '-mavx512f', '-mavx512bw', '-mavx512dq', '-mavx512vl'] + avx2,
  }
elif host_machine.cpu_family() == 'aarch64'
  instruction_sets += {'neon': ['-DKERNEL_LANES=4']}
endif

quick_build = get_option('optimization') in ['0', 'g', '1'] ? ['-DKERNEL_QUICK_BUILD'] : []
kernel_libraries = []
kernel_macros = []
foreach name, arguments : instruction_sets
  if name not in get_option('isas')
    continue
  endif
  kernel_macros += '-DHAVE_' + name.to_upper()
  kernel_libraries += static_library('kernels-' + name, kernel_sources,
    c_args: ['-DKERNEL_ISA=' + name] + arguments + quick_build + strict_warnings,
    include_directories: includes,
    gnu_symbol_visibility: 'hidden')
endforeach
assert(kernel_macros != [], '-Disas names no instruction set of this architecture.')
