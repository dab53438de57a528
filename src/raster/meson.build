library_sources += files(
  'ceiling.c',
  'clip.c',
  'draws.c',
  'impostors.c',
  'portrait.c',
  'rasterizer.c',
)
