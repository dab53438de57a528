library_sources += files(
  'alpha_map.c',
  'bvh.c',
  'camera.c',
  'mesh.c',
  'mesh_check.c',
  'meshlet.c',
  'mirrors.c',
  'outermost.c',
  'partition.c',
  'scene.c',
)
