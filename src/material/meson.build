library_sources += files(
  'material.c',
  'texture.c',
)
