cli_sources = files(
  'fog.c',
  'fog_folders.c',
  'fog_match.c',
  'fog_pair.c',
  'info.c',
  'job.c',
  'main.c',
  'options.c',
  'progress.c',
  'report.c',
  'stats.c',
  'paths.c',
)
