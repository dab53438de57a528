kernel_sources += files(
  'sky.c',
  'sphere.c',
)
