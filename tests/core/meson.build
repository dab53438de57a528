test_sources += files(
  'context_test.c',
  'cpu_count_test.c',
  'numeric_test.c',
)
