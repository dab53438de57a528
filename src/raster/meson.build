library_sources += files(
  'clip.c',
  'draws.c',
  'impostors.c',
  'portrait.c',
  'rasterizer.c',
)
