test_sources += files(
  'air_test.c',
  'clearance_test.c',
  'joint_test.c',
  'penumbra_test.c',
  'service.c',
  'shadow_test.c',
)
