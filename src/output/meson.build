library_sources += files(
  'output.c',
  'window.c',
)
