io_sources += files(
  'conifer.c',
  'grain.c',
  'grid.c',
  'noise.c',
  'relief.c',
  'scatter.c',
  'shape.c',
  'terrain.c',
)
