library_sources += files(
  'lighting.c',
  'shader.c',
)
