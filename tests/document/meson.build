test_sources += files(
  'camera_test.c',
  'fixture.c',
  'objects_test.c',
  'override_test.c',
  'reference_test.c',
  'syntax_test.c',
  'view_test.c',
)
