# Helpers with no state and no public symbol. Both libraries take a copy.
support_sources = files(
  'core/error.c',
  'core/image_check.c',
  'core/memory.c',
  'core/numeric.c',
)

library_sources = files(
  'core/context.c',
  'core/cpu_count.c',
  'core/image.c',
  'core/isa.c',
  'core/pool.c',
  'core/sort.c',
)

foreach folder : ['material', 'scene', 'sky', 'raster', 'shadow', 'shade', 'fog', 'output', 'fog_pass', 'render']
  subdir(folder)
endforeach

io_sources = []
subdir('shape')
subdir('io')
subdir('cli')

# Each source is compiled once, into one of these archives. All that is linked or installed is made of them.
part_options = {'include_directories': includes, 'gnu_symbol_visibility': 'hidden'}
support_part = static_library('support', support_sources,
  c_args: strict_warnings, dependencies: core_dependencies, kwargs: part_options)
core_part = static_library('core', library_sources,
  c_args: strict_warnings, dependencies: core_dependencies, kwargs: part_options)
io_part = static_library('io', io_sources,
  c_args: strict_warnings + feature_macros + (get_option('fuzz') ? ['-fsanitize=fuzzer-no-link'] : []),
  dependencies: core_dependencies + io_dependencies, kwargs: part_options)

# Both libraries with their hidden symbols in reach, for the tests and benchmarks.
internal_dependency = declare_dependency(link_with: [io_part, core_part, support_part, kernel_libraries],
  compile_args: feature_macros,
  include_directories: includes,
  dependencies: core_dependencies + io_dependencies)

# A static library is one object whose hidden symbols are made local, so none can clash with a user's.
objcopy = find_program('objcopy')
sealed_objects = {}
foreach name, parts : {'brume': [core_part] + kernel_libraries, 'brume-io': [io_part]}
  joined = custom_target(input: parts + support_part, output: name + '-joined.o',
    command: [cc.cmd_array(), '-r', '-nostdlib', '-o', '@OUTPUT@', '-Wl,--force-group-allocation',
              '-Wl,--whole-archive', '@INPUT@'])
  sealed = custom_target(input: joined, output: name + '.o',
    command: [objcopy, '--localize-hidden', '@INPUT@', '@OUTPUT@'])
  sealed_objects += {name: sealed}
endforeach

static_core = static_library('brume', sealed_objects['brume'], dependencies: core_dependencies, install: true)
static_io = static_library('brume-io', sealed_objects['brume-io'],
  link_with: static_core, dependencies: io_dependencies, install: true)

shared_options = {'version': meson.project_version(), 'soversion': 0, 'install': true}
shared_core = shared_library('brume', link_whole: [core_part, support_part, kernel_libraries],
  dependencies: core_dependencies, kwargs: shared_options)
shared_io = shared_library('brume-io', link_whole: [io_part, support_part], link_with: shared_core,
  dependencies: core_dependencies + io_dependencies, install_rpath: '$ORIGIN', kwargs: shared_options)

pkgconfig = import('pkgconfig')
pkgconfig.generate(shared_core, description: 'Renders 3D scenes and fog on the CPU',
  libraries_private: core_libraries)
pkgconfig.generate(shared_io, description: 'Scene files, models and images for Brume', requires: shared_core,
  libraries_private: io_dependencies)

is_static = get_option('default_library') == 'static'
public_headers = include_directories('../include')
meson.override_dependency('brume', declare_dependency(include_directories: public_headers,
  link_with: is_static ? static_core : shared_core))
meson.override_dependency('brume-io', declare_dependency(include_directories: public_headers,
  link_with: is_static ? [static_io, static_core] : [shared_io, shared_core]))
