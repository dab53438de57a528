test_sources += files(
  'accuracy_test.c',
  'cases_test.c',
  'output_test.c',
  'picture.c',
  'reference.c',
  'volume_test.c',
)
