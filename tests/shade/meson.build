test_sources += files(
  'light_test.c',
)
