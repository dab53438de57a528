test_sources += files(
  '../programs/exercise.c',
  'core_test.c',
  'coverage_test.c',
  'io_test.c',
  'walk.c',
)
