library_sources += files(
  'bytes.c',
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
