test_sources += files(
  'refusal_test.c',
  'sameness_test.c',
  'studio.c',
)
