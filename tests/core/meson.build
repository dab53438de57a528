test_sources += files(
  'cpu_count_test.c',
  'numeric_test.c',
)
