kernel_sources += files(
  'film.c',
  'pixels.c',
)
