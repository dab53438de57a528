kernel_sources += files(
  'shadow.c',
)
