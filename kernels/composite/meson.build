kernel_sources += files(
  'composite.c',
  'layer.c',
)
