kernel_sources += files(
  '../simd/lane_orders.c',
  'epipolar.c',
  'froxels.c',
  'halo.c',
  'halo_plane.c',
  'march.c',
  'medium.c',
)
