kernel_sources += files(
  'projection.c',
  'shadow.c',
)
