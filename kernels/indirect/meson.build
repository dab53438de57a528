kernel_sources += files(
  'floor.c',
  'mirror.c',
  'occlusion.c',
)
