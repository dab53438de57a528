library_sources += files(
  'bloom.c',
  'film.c',
  'output.c',
  'window.c',
)
