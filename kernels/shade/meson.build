kernel_sources += files(
  'lamps.c',
  'light.c',
  'material_run.c',
  'record.c',
  'surface.c',
  'texture.c',
  'tint.c',
  'waves.c',
)
