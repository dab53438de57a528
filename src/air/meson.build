library_sources += files(
  'close_up.c',
  'grade.c',
  'halos.c',
  'rows.c',
  'settings.c',
  'shafts.c',
  'shares.c',
  'slicing.c',
  'stage.c',
  'tile.c',
)
