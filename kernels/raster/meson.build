kernel_sources += files(
  'alpha_setup.c',
  'blend.c',
  'box_query.c',
  'coverage.c',
  'cull.c',
  'hiz.c',
  'opacity.c',
  'polygon.c',
  'raster.c',
  'setup.c',
  'shadow_mask.c',
  'squares.c',
)
