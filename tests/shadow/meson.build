test_sources += files(
  'shadow_test.c',
)
