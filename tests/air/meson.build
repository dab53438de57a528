test_sources += files(
  'accuracy_test.c',
  'march.c',
  'scenes.c',
)
