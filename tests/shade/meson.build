test_sources += files(
  'lamp_test.c',
  'layers_test.c',
  'light_test.c',
  'reference.c',
  'water_test.c',
)
