cli_sources += files(
  'fog.c',
  'fog_folders.c',
  'fog_match.c',
  'fog_names.c',
  'fog_options.c',
  'fog_pair.c',
  'fog_record.c',
)
