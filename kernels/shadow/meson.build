kernel_sources += files(
  'page.c',
  'pcf.c',
  'pcss.c',
  'projection.c',
  'quiet.c',
  'sweep.c',
  'window.c',
)
