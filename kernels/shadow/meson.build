kernel_sources += files(
  'page.c',
  'panes.c',
  'pcf.c',
  'pcss.c',
  'projection.c',
  'quiet.c',
  'sweep.c',
  'window.c',
)
