kernel_sources += files(
  'depth.c',
  'fog.c',
  'fog_bytes.c',
  'fog_packed.c',
  'haze.c',
)
