test_sources += files(
  'blend_test.c',
  'impostor_test.c',
  'leaves_test.c',
  'mesh_test.c',
  'scale_test.c',
  'visibility_test.c',
)
