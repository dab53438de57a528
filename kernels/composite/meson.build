kernel_sources += files(
  'layer.c',
)
