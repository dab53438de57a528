cli_sources = files(
  'paths.c',
)
