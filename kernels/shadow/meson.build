kernel_sources += files(
  'page.c',
  'pcf.c',
  'pcss.c',
  'projection.c',
  'window.c',
)
