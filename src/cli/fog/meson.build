cli_sources += files(
  'fog.c',
  'fog_folders.c',
  'fog_match.c',
  'fog_pair.c',
)
