# Each folder adds to these. Fuzzer NAME is fuzz/NAME.c, with its seeds in fuzz/seeds/NAME.
test_sources = []
fuzz_targets = ['scene', 'gltf', 'npy', 'pfm', 'hdr', 'exr']
foreach folder : ['support', 'core', 'sky', 'material', 'raster', 'shadow', 'shade', 'air', 'fog', 'fog_pass',
                  'render', 'shape', 'io', 'model', 'document', 'cli', 'api', 'golden', 'release']
  subdir(folder)
endforeach

test_paths = [
  '-DBRUME_PROGRAM="@0@"'.format(meson.project_build_root() / 'brume'),
  '-DBRUME_SOURCE_ROOT="@0@"'.format(meson.project_source_root()),
]

unit = executable('unit', test_sources,
  c_args: test_paths,
  dependencies: [internal_dependency, criterion],
  link_depends: program)
test('unit', unit, timeout: 600)

subdir('programs')
if get_option('fuzz')
  subdir('fuzz')
endif
