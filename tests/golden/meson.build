test_sources += files(
  'corner_test.c',
  'floor_test.c',
  'golden_test.c',
)
