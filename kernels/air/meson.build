kernel_sources += files(
  'epipolar.c',
  'follow.c',
  'froxels.c',
  'halo.c',
  'halo_plane.c',
  'march.c',
  'medium.c',
  'outline.c',
  'path.c',
)
