test_sources += files(
  'animation_test.c',
  'assimp_test.c',
  'extensions_test.c',
  'fixture.c',
  'geometry_test.c',
  'loading_test.c',
  'material_test.c',
  'mtl_test.c',
  'nodes_test.c',
  'obj_test.c',
  'ply_test.c',
  'refusal_test.c',
  'stl_test.c',
  'threemf_test.c',
)
fuzz_targets += ['obj', 'mtl', 'ply', 'stl']
if features['3mf']
  fuzz_targets += 'threemf'
endif
