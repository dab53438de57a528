test_sources += files(
  'exr_test.c',
  'file_test.c',
  'float_image_test.c',
  'image_file_test.c',
  'npy_test.c',
  'png_test.c',
)
