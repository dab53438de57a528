test_sources += files(
  'box_model.c',
  'command.c',
  'image_checks.c',
  'likeness.c',
  'scratch.c',
)
