kernel_sources += files(
  'depth.c',
  'fog.c',
  'fog_bytes.c',
  'haze.c',
)
