project('brume', 'c',
  version: '0.1.0',
  meson_version: '>=0.63',
  default_options: ['c_std=c17', 'buildtype=release', 'warning_level=2'])

cc = meson.get_compiler('c')

# Fused multiply-adds are spelled out where they are wanted: left to the compiler, they differ by CPU.
add_project_arguments('-ffp-contract=off', '-fno-math-errno', '-D_GNU_SOURCE',
  '-DBRUME_VERSION="@0@"'.format(meson.project_version()), language: ['c', 'cpp'])
strict_warnings = ['-Wconversion', '-Wshadow', '-Wmissing-prototypes', '-Wstrict-prototypes', '-Wvla']
# Enums name our constants, and in C those are plain ints.
strict_warnings += cc.get_supported_arguments('-Wno-enum-float-conversion')

if get_option('fuzz')
  add_project_arguments('-fsanitize=address,undefined', '-fno-sanitize-recover=all', language: ['c', 'cpp'])
  add_project_link_arguments('-fsanitize=address,undefined', language: ['c', 'cpp'])
endif

includes = include_directories('include', 'src', '.')

cc.has_header('simde/simde-common.h', required: true)
core_libraries = [dependency('threads'), cc.find_library('m')]
core_dependencies = core_libraries + dependency('cglm', include_type: 'system').partial_dependency(
  compile_args: true, includes: true)

subdir('kernels')
subdir('src')
if get_option('wheel')
  subdir_done()
endif

subdir('src/package')
install_subdir('include/brume', install_dir: get_option('includedir'))
install_subdir('docs', install_dir: get_option('datadir') / 'doc/brume', strip_directory: true,
  exclude_files: 'make-man-page')
if not get_option('io')
  subdir_done()
endif

# Linked statically, so that it runs from any prefix, and to the sealed libraries, so that it has only the API.
program = executable('brume', cli_sources,
  c_args: strict_warnings,
  include_directories: includes,
  link_with: [static_io, static_core, support_part],
  dependencies: core_dependencies + io_dependencies,
  install: true)

if meson.can_run_host_binaries()
  custom_target(output: 'brume.1', command: [find_program('docs/make-man-page'), program], capture: true,
    install: true, install_dir: get_option('mandir') / 'man1')
endif
install_subdir('scenes', install_dir: get_option('datadir') / 'brume', exclude_files: 'render-gallery')

criterion = dependency('criterion', required: get_option('tests').disable_auto_if(meson.is_subproject()))
if criterion.found()
  subdir('tests')
endif
if get_option('bench')
  subdir('bench')
endif
