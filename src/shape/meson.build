io_sources += files(
  'builder.c',
  'conifer.c',
  'grain.c',
  'grass.c',
  'grid.c',
  'noise.c',
  'relief.c',
  'rock.c',
  'scatter.c',
  'shape.c',
  'spruce.c',
  'terrain.c',
)
