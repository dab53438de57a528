library_sources += files(
  'illumination.c',
  'lighting.c',
  'shader.c',
)
