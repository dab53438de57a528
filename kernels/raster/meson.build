kernel_sources += files(
  'blend.c',
  'coverage.c',
  'cull.c',
  'opacity.c',
  'raster.c',
)
