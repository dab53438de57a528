test_sources += files(
  'bake_test.c',
  'fixture.c',
  'layout_test.c',
  'light_test.c',
  'paint_test.c',
  'sun_test.c',
)
