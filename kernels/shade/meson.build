kernel_sources += files(
  'light.c',
  'record.c',
  'surface.c',
  'texture.c',
)
