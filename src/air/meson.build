library_sources += files(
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
