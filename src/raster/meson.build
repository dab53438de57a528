library_sources += files(
  'bins.c',
  'clip.c',
  'rasterizer.c',
)
