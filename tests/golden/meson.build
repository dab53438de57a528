test_sources += files(
  'floor_test.c',
  'golden_test.c',
)
