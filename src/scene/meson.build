library_sources += files(
  'camera.c',
  'mesh.c',
  'outermost.c',
  'partition.c',
  'scene.c',
)
