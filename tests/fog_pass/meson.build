test_sources += files(
  'bytes_test.c',
  'cases_test.c',
  'command_test.c',
  'data_set_test.c',
  'depth_test.c',
  'edges_test.c',
  'fixture.c',
  'lit_test.c',
  'pass_test.c',
)
