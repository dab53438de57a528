cli_sources = files(
  'bake.c',
  'frame_name.c',
  'info.c',
  'job.c',
  'main.c',
  'options.c',
  'paths.c',
  'progress.c',
  'render.c',
  'report.c',
  'sequence.c',
  'stats.c',
)
subdir('bench')
subdir('fog')
