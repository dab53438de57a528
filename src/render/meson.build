library_sources += files(
  'painter.c',
  'render.c',
  'view.c',
)
