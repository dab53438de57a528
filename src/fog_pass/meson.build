library_sources += files(
  'check.c',
  'dense.c',
  'edges.c',
  'guide.c',
  'holes.c',
  'packing.c',
  'pass.c',
  'resample.c',
  'sparse_sky.c',
  'tile.c',
)
