test_sources += files(
  'accuracy_test.c',
  'cases_test.c',
  'leak_test.c',
  'march.c',
  'motion_test.c',
  'rays_test.c',
  'sameness_test.c',
  'scenes.c',
)
