library_sources += files(
  'material.c',
  'mipmap.c',
  'texture.c',
)
