test_sources += files(
  'foliage_test.c',
  'refusal_test.c',
  'texture_test.c',
)
