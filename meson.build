project('brume', 'c',
  version: '0.1.0',
  meson_version: '>=0.61',
  default_options: ['c_std=c17', 'buildtype=release', 'warning_level=2'])

cc = meson.get_compiler('c')

# Fused multiply-adds are spelled out where they are wanted: left to the compiler, they differ by CPU.
add_project_arguments('-ffp-contract=off', '-fno-math-errno', '-D_GNU_SOURCE',
  '-DBRUME_VERSION="@0@"'.format(meson.project_version()), language: 'c')

includes = include_directories('include', 'src', '.')
core_dependencies = [
  dependency('threads'),
  cc.find_library('m'),
  dependency('cglm').partial_dependency(compile_args: true, includes: true),
]

subdir('kernels')
subdir('src')
subdir('tests')
