library_sources += files(
  'clearance.c',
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
