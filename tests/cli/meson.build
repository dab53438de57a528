test_sources += files(
  'bake_test.c',
  'bench_test.c',
  'ground_truth_test.c',
  'render_test.c',
  'scenes_test.c',
  'service_test.c',
)
