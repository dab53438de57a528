kernel_sources += files(
  'floor.c',
  'horizon.c',
  'mirror.c',
  'occlusion.c',
  'survey.c',
)
