library_sources += files(
  'clip.c',
  'draws.c',
  'rasterizer.c',
)
