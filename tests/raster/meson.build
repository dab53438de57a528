test_sources += files(
  'blend_test.c',
  'visibility_test.c',
)
