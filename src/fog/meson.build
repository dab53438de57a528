library_sources += files(
  'defaults.c',
  'model.c',
  'settings.c',
  'stage.c',
)
