test_sources += files(
  'shape_test.c',
  'terrain_test.c',
)
