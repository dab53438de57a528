test_sources += files(
  'texture_test.c',
)
