# Helpers with no state and no public symbol. Both libraries take a copy.
support_sources = files(
  'core/error.c',
  'core/memory.c',
  'core/numeric.c',
)

library_sources = files(
  'core/context.c',
  'core/cpu_count.c',
  'core/image.c',
  'core/isa.c',
  'core/pool.c',
  'fog/defaults.c',
  'scene/camera.c',
)

subdir('io')
subdir('cli')

internal = static_library('brume-internal', support_sources, library_sources, io_sources,
  include_directories: includes,
  dependencies: core_dependencies + io_dependencies,
  link_with: kernel_libraries,
  gnu_symbol_visibility: 'hidden')
internal_dependency = declare_dependency(link_with: internal,
  include_directories: includes,
  dependencies: core_dependencies + io_dependencies)
