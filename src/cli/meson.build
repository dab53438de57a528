cli_sources = files(
  'info.c',
  'job.c',
  'main.c',
  'options.c',
  'progress.c',
  'report.c',
  'stats.c',
  'paths.c',
)
