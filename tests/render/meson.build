test_sources += files(
  'bloom_test.c',
  'display_test.c',
  'floor_test.c',
  'mirror_test.c',
  'occlusion_test.c',
  'passes_test.c',
  'refusal_test.c',
  'sameness_test.c',
  'studio.c',
  'truth_test.c',
)
