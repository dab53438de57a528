library_sources += files(
  'holes.c',
  'pass.c',
)
