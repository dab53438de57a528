test_sources = files(
  'support/scratch.c',
  'core/numeric_test.c',
)

test('unit', executable('unit', test_sources, dependencies: [internal_dependency, dependency('criterion')]),
  timeout: 600)
