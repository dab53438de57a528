cli_sources += files(
  'bench.c',
  'bench_scene.c',
  'bench_timer.c',
  'bench_workloads.c',
)
