library_sources += files(
  'crew.c',
  'frame.c',
  'indirect.c',
  'painter.c',
  'picture.c',
  'render.c',
  'request.c',
  'shot.c',
  'truth.c',
  'view.c',
)
