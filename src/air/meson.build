library_sources += files(
  'halos.c',
  'rows.c',
  'settings.c',
  'shafts.c',
  'shares.c',
  'slicing.c',
  'stage.c',
  'tile.c',
)
