test_sources += files(
  'cases_test.c',
  'command_test.c',
  'pass_test.c',
)
