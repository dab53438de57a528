test_sources = files(
  'support/box_model.c',
  'support/command.c',
  'support/scratch.c',
  'support/image_checks.c',
  'cli/fog_test.c',
  'io/exr_test.c',
  'io/file_test.c',
  'io/float_image_test.c',
  'io/image_file_test.c',
  'io/npy_test.c',
  'io/png_test.c',
  'core/cpu_count_test.c',
  'core/numeric_test.c',
  'cases/fog_pass_test.c',
  'cli/render_test.c',
  'cli/scenes_test.c',
  'document/fixture.c',
  'document/camera_test.c',
  'document/objects_test.c',
  'document/override_test.c',
  'document/reference_test.c',
  'document/syntax_test.c',
  'document/view_test.c',
  'fog/accuracy_test.c',
  'fog/output_test.c',
  'fog/pass_test.c',
  'fog/picture.c',
  'fog/reference.c',
  'fog/volume_test.c',
  'cli/bake_test.c',
  'sky/fixture.c',
  'sky/bake_test.c',
  'sky/layout_test.c',
  'sky/light_test.c',
  'sky/paint_test.c',
)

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
