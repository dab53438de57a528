test_sources += files(
  'animation_test.c',
  'assimp_test.c',
  'fixture.c',
  'geometry_test.c',
  'material_test.c',
  'nodes_test.c',
  'refusal_test.c',
)
