test_sources += files(
  'camera_test.c',
  'fixture.c',
  'light_test.c',
  'objects_test.c',
  'override_test.c',
  'poses_test.c',
  'reference_test.c',
  'reuse_test.c',
  'syntax_test.c',
  'view_test.c',
)
fuzz_targets += ['colmap', 'nerf']
