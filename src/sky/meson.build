library_sources += files(
  'average.c',
  'bake.c',
  'cubemap.c',
  'export.c',
  'import.c',
  'layout.c',
  'light.c',
  'procedural.c',
  'sky.c',
  'sun.c',
  'tree.c',
)
